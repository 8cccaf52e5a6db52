package server

import (
	"context"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"sindexer/pipeline"
)

// teamServer is a team server on loopback.
type teamServer struct {
	t    *testing.T
	url  string
	web  *http.Client
	stop func() error
}

func teamOptions(t *testing.T, tokens string, roots ...string) TeamOptions {
	return TeamOptions{
		Options: testOptions(t), Address: "127.0.0.1:0", Roots: roots,
		TokenFile: filepath.Join(folder(t, "tokens", tokens), "tokens"),
	}
}

func startTeam(t *testing.T, opts TeamOptions, tools ...definition) *teamServer {
	ctx, cancel := context.WithCancel(t.Context())
	url, done := make(chan string), make(chan error, 1)
	opts.Listening = func(at string) { url <- at }
	go func() { done <- serveTeam(ctx, opts, tools, time.Second) }()
	s := &teamServer{t: t, web: &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}}
	select {
	case s.url = <-url:
	case err := <-done:
		t.Fatal(err)
	}
	s.stop = sync.OnceValue(func() error { cancel(); return <-done })
	t.Cleanup(func() {
		if err := s.stop(); err != nil {
			t.Error(err)
		}
	})
	return s
}

const pingMessage = `{"jsonrpc":"2.0","id":1,"method":"ping"}`

// post sends a message with more headers, given as names and values in turn.
func (s *teamServer) post(token, body string, headers ...string) (status int, reply string) {
	request := must(http.NewRequestWithContext(s.t.Context(), http.MethodPost, s.url, strings.NewReader(body)))
	headers = append([]string{
		"Content-Type", "application/json", "Accept", "application/json, text/event-stream", "Authorization", "Bearer " + token,
	}, headers...)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := s.web.Do(request)
	if err != nil {
		return 0, err.Error()
	}
	defer response.Body.Close()
	return response.StatusCode, string(must(io.ReadAll(response.Body)))
}

func (s *teamServer) expectStatus(want int, token, body string, headers ...string) {
	s.t.Helper()
	if status, reply := s.post(token, body, headers...); status != want {
		s.t.Errorf("token %q and headers %q got %d %s, want %d", token, headers, status, reply, want)
	}
}

type bearer struct {
	token string
	next  http.RoundTripper
}

func (b bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+b.token)
	return b.next.RoundTrip(r)
}

func (s *teamServer) connect(token string) client {
	return connectOver(s.t, &mcp.StreamableClientTransport{
		Endpoint: s.url, HTTPClient: &http.Client{Transport: bearer{token, s.web.Transport}},
	})
}

// plausibleArguments gives a tool what it requires, with path as its folder. It returns nil if the tool takes none.
func plausibleArguments(tool *mcp.Tool, path string) object {
	arguments := object{"query": "retries"}
	for _, name := range convert[struct{ Required []string }](tool.InputSchema).Required {
		arguments[name] = "0123456789abcdef"
	}
	if arguments["path"] == nil {
		return nil
	}
	arguments["path"] = path
	switch tool.Name {
	case "find_symbol":
		arguments["name"] = "RetryRequest"
	case "get_chunk":
		arguments["id"] = "src/retry.go:4"
	}
	return arguments
}

func TestEveryToolKeepsToTheTokensRootsAndRights(t *testing.T) {
	a, b, unserved := folder(t, sampleFiles...), folder(t, sampleFiles...), repository(t, sampleFiles...)
	s := startTeam(t, teamOptions(t, fmt.Sprintf("admin write\nreader\nguest write \"%s\" # a only\n", a), a, b), tools()...)
	admin, reader, guest := s.connect("admin"), s.connect("reader"), s.connect("guest")
	if results := succeeds[pipeline.Results](reader, "search_code", object{"path": a, "query": "retries", "also": b}); results.Count < 4 {
		t.Errorf("two roots gave %+v", results)
	}
	for name, tool := range admin.tools {
		if !tool.Annotations.ReadOnlyHint {
			reader.fails(name, plausibleArguments(tool, a), "read-only")
		}
		if plausibleArguments(tool, a) != nil {
			admin.fails(name, plausibleArguments(tool, unserved), "not a folder that is served")
			guest.fails(name, plausibleArguments(tool, b), "not a folder that is served")
		}
	}
	if _, text := guest.call("get_indexing_status", object{"path": unserved}); strings.Contains(text, b) || !strings.Contains(text, a) {
		t.Errorf("the refusal %q should name the token's roots alone", text)
	}
	if own := succeeds[CollectionsReply](guest, "list_collections", nil); own.Count != 1 || own.Collections[0].Root != a {
		t.Errorf("the guest sees %+v", own)
	}
	for _, c := range succeeds[CollectionsReply](admin, "list_collections", nil).Collections {
		name := object{"collection_name": c.Name}
		seen := succeeds[StatsReply](guest, "collection_stats", name).RowCount > 0
		if dropped := succeeds[DropReply](guest, "drop_collection", name).Success; seen != (c.Root == a) || dropped != seen {
			t.Errorf("the guest saw %s: %v, and dropped it: %v", c.Root, seen, dropped)
		}
	}
	if indexed := succeeds[IndexReply](guest, "index_codebase", object{"path": a}); indexed.FilesIndexed != 3 {
		t.Errorf("a write token got %+v", indexed)
	}
}

func TestTokenFileAppliesAtOnce(t *testing.T) {
	opts := teamOptions(t, "alpha\r\nbravo\r\n", folder(t))
	s := startTeam(t, opts)
	s.expectStatus(http.StatusOK, "alpha", pingMessage)
	s.expectStatus(http.StatusUnauthorized, "", pingMessage)
	s.expectStatus(http.StatusUnauthorized, "alpha", pingMessage, "Authorization", "Basic alpha")
	if err := os.WriteFile(opts.TokenFile, []byte("#alpha\nbravo\ntypo wirte\ntwice\ntwice write\nfar \""+folder(t)+"\"\nwrite swapped"), 0o600); err != nil {
		t.Fatal(err)
	}
	s.expectStatus(http.StatusOK, "bravo", pingMessage)
	for _, token := range []string{"alpha", "#alpha", "typo", "twice", "far", "write", "swapped", "brav"} {
		s.expectStatus(http.StatusUnauthorized, token, pingMessage)
	}
	if err := ServeTeam(t.Context(), opts); err == nil || !strings.Contains(err.Error(), "tokens:3") || strings.Contains(err.Error(), "wirte") {
		t.Errorf("starting with a faulty file gave %v", err)
	}
	if err := os.Remove(opts.TokenFile); err != nil {
		t.Fatal(err)
	}
	s.expectStatus(http.StatusUnauthorized, "bravo", pingMessage)
}

func TestOriginHostAndSizeAreChecked(t *testing.T) {
	opts := teamOptions(t, "t", folder(t))
	s := startTeam(t, opts)
	s.expectStatus(http.StatusOK, "t", pingMessage, "Origin", strings.TrimSuffix(s.url, endpoint))
	s.expectStatus(http.StatusForbidden, "t", pingMessage, "Origin", "https://example.com")
	s.expectStatus(http.StatusForbidden, "t", pingMessage, "Host", "example.com")
	s.expectStatus(http.StatusRequestEntityTooLarge, "t", strings.Repeat(" ", maxBodyBytes)+pingMessage)
	opts.BehindProxy = true
	startTeam(t, opts).expectStatus(http.StatusOK, "t", pingMessage, "Host", "example.com")
}

func TestOnlyLoopbackGoesWithoutTLS(t *testing.T) {
	for address, loopback := range map[string]bool{
		"127.0.0.1:1": true, "[::1]:1": true, "localhost:1": true,
		":1": false, "0.0.0.0:1": false, "[::]:1": false, "192.0.2.1:1": false, "localhost.example.com:1": false,
	} {
		if (checkExposure(address, false) == nil) != loopback || checkExposure(address, true) != nil {
			t.Errorf("%s is misjudged", address)
		}
	}
	opts := teamOptions(t, "t", folder(t))
	if opts.Address = ":1"; opts.check() == nil {
		t.Error("the options do not apply the rule")
	}
}

func TestTLS(t *testing.T) {
	donor := httptest.NewTLSServer(nil) // for its certificate, and a client that trusts it
	defer donor.Close()
	pair := donor.TLS.Certificates[0]
	both := filepath.Join(folder(t, "pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: pair.Certificate[0]}))+
		string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(pair.PrivateKey))}))), "pem")
	opts := teamOptions(t, "t", folder(t))
	opts.CertFile, opts.KeyFile = both, both
	s := startTeam(t, opts)
	s.web = donor.Client()
	if s.expectStatus(http.StatusOK, "t", pingMessage); !strings.HasPrefix(s.url, "https://") {
		t.Errorf("serving at %s", s.url)
	}
}

func TestLoadIsBoundedAndShutdownAnswersEveryCall(t *testing.T) {
	started := make(chan struct{}, maxRequests)
	s := startTeam(t, teamOptions(t, "t", folder(t)), testTool("wait", func(ctx context.Context, _ call, _ *struct{}) (plainText, error) {
		started <- struct{}{}
		<-ctx.Done()
		return "", ctx.Err()
	}))
	replies := make(chan string, maxRequests+1)
	for range maxRequests + 1 {
		go func() {
			_, reply := s.post("t", callLine(1, "wait", nil))
			replies <- reply
		}()
	}
	if first := <-replies; !strings.Contains(first, "busy") || len(started) > maxCalls {
		t.Fatalf("with %d calls running, the first reply is %s", len(started), first)
	}
	if err := s.stop(); err != nil {
		t.Fatal(err)
	}
	for range maxRequests {
		if reply := <-replies; !strings.Contains(reply, "told to stop") {
			t.Fatalf("a call got %s", reply)
		}
	}
}

func TestSearchIsNotDeferred(t *testing.T) {
	if meta := connect(t, testOptions(t)).tools["search_code"].Meta; meta["anthropic/alwaysLoad"] != true {
		t.Errorf("search_code has %v", meta)
	}
}
