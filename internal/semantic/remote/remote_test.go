package remote

import (
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

func undecided(*Reply) (retry, decided bool) { return false, false }

// serve starts a server, and counts its requests.
func serve(t *testing.T, handler http.HandlerFunc) (address string, requests *atomic.Int32) {
	requests = new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		handler(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL, requests
}

func newClient(t *testing.T, endpoint Endpoint) *Client {
	t.Helper()
	client, err := NewClient(endpoint, 1, undecided)
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func echo(w http.ResponseWriter, r *http.Request) {
	_, password, _ := r.BasicAuth()
	fmt.Fprint(w, r.RequestURI, " ", r.FormValue("key"), " ", password, " ", strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
}

func TestPathsAreJoined(t *testing.T) {
	address, _ := serve(t, echo)
	for _, c := range []struct{ base, path, want string }{
		{"", "a/b", "/a/b"}, {"/", "a", "/a"}, {"/x/", "a", "/x/a"}, {"/x", "", "/x"},
		{"/x?api-version=1", "a", "/x/a?api-version=1"}, {"/org%2Fmodel", "a", "/org%2Fmodel/a"},
	} {
		reply, err := newClient(t, Endpoint{URL: address + c.base}).Post(t.Context(), c.path, nil, 0)
		if got := strings.TrimSpace(string(reply.Body)); got != c.want || err != nil {
			t.Errorf("%q and %q gave %q, %v", c.base, c.path, got, err)
		}
	}
}

func TestAKeyFileIsReadForEachRequest(t *testing.T) {
	address, requests := serve(t, echo)
	file := filepath.Join(t.TempDir(), "key")
	client := newClient(t, Endpoint{URL: address, KeyFile: file})
	if _, err := client.Post(t.Context(), "", nil, 0); err == nil || !strings.Contains(err.Error(), "key file") || requests.Load() > 0 {
		t.Errorf("without the file: %v", err)
	}
	for text, want := range map[string]string{"one\n": "one", "\uFEFFtwo\r\n": "two", "\xff\xfes\x00i\x00x\x00\r\x00\n\x00": "six"} {
		write(t, file, text)
		if reply, err := client.Post(t.Context(), "", nil, 0); !strings.HasSuffix(string(reply.Body), " "+want) {
			t.Errorf("%q gave %q, %v", text, reply.Body, err)
		}
	}
}

func TestAPrivateCA(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(echo))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	if _, err := newClient(t, Endpoint{URL: server.URL}).Post(t.Context(), "", nil, 0); err == nil || !strings.Contains(err.Error(), "certificate") {
		t.Errorf("without the CA: %v", err)
	}
	file := filepath.Join(t.TempDir(), "ca.pem")
	write(t, file, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	if reply, err := newClient(t, Endpoint{URL: server.URL, CAFile: file}).Post(t.Context(), "", nil, 0); reply.Status != http.StatusOK {
		t.Errorf("with the CA: %v", err)
	}
	for _, bad := range []string{write(t, file, "no certificate"), file + ".missing"} {
		if _, err := NewClient(Endpoint{CAFile: bad}, 1, undecided); err == nil || !strings.Contains(err.Error(), "CA file") {
			t.Errorf("%s gave %v", bad, err)
		}
	}
}

func TestARedirectIsNotFollowed(t *testing.T) {
	target, arrived := serve(t, echo)
	for _, status := range []int{301, 302, 307, 308} {
		address, _ := serve(t, http.RedirectHandler(target+"/new?key=secret", status).ServeHTTP)
		_, err := newClient(t, Endpoint{URL: address}).Post(t.Context(), "", "code", 2)
		if err == nil || !strings.Contains(err.Error(), target+`/new"`) || arrived.Load() > 0 {
			t.Errorf("%d gave %v, and %d requests arrived", status, err, arrived.Load())
		}
	}
}

func TestNoErrorHoldsAKey(t *testing.T) {
	echoing, _ := serve(t, echo)
	dropping, _ := serve(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	for _, address := range []string{echoing, dropping} {
		for _, endpoint := range []Endpoint{
			{URL: address, Key: "secret"}, {URL: address, Key: "secret\nline"}, {URL: address + "?key=secret%2B1"},
			{URL: strings.Replace(address, "//", "//user:secret@", 1)}, {URL: address + "/%zz?key=secret"},
			{URL: address, Key: "secret" + strings.Repeat("s", 300)},
		} {
			reply, err := newClient(t, endpoint).Post(t.Context(), "", nil, 0)
			if got := fmt.Sprint(err, reply.Quote(string(reply.Body)), Public(endpoint.URL)); strings.Contains(got, "secret") || strings.Contains(got, "Basic dXNl") {
				t.Errorf("%+v gave %s", endpoint, got)
			}
		}
	}
}
