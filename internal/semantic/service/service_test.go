package service

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// mock is a service whose vector for a text is the text's length.
type mock struct {
	mu     sync.Mutex
	bodies []string
}

// newMock returns a client of a mock. fault may give the status and the body of another answer.
func newMock(t *testing.T, config Config, fault func(inputs []string) (int, string)) (*Client, *mock) {
	m := new(mock)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		m.mu.Lock()
		defer m.mu.Unlock()
		body, _ := io.ReadAll(r.Body)
		m.bodies = append(m.bodies, r.URL.Path+" "+string(body))
		var request struct{ Input []string }
		_ = json.Unmarshal(body, &request)
		if status, text := fault(request.Input); status != 0 {
			w.Header().Set("Retry-After", "0")
			http.Error(w, text, status)
			return
		}
		var data []map[string]any
		for i, input := range slices.Backward(request.Input) {
			data = append(data, map[string]any{"index": i, "embedding": []int{len(input)}})
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"data": data})
	}))
	t.Cleanup(server.Close)
	config.URL = server.URL + config.URL
	client, err := New(config)
	if err != nil {
		t.Fatal(err)
	}
	return client, m
}

func (m *mock) requests() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.bodies
}

func sound([]string) (int, string) { return 0, "" }

func embed(ctx context.Context, client *Client, chunks ...string) string {
	var texts [][]byte
	for _, chunk := range chunks {
		texts = append(texts, []byte(chunk))
	}
	return fmt.Sprint(client.EmbedChunks(ctx, texts))
}

func TestRequestsHoldOnlyWhatAllProvidersTake(t *testing.T) {
	client, m := newMock(t, Config{Model: "m", QueryPrefix: "q: ", PassagePrefix: "p: ", Dimensions: 1}, sound)
	got := embed(t.Context(), client, "a", "bb") + fmt.Sprint(client.EmbedQuery(t.Context(), "ccc"))
	want := []string{`/v1/embeddings {"input":["p: bb","p: a"],"model":"m"}`, `/v1/embeddings {"input":["q: ccc"],"model":"m"}`}
	if got != "[[4] [5]] <nil>[6] <nil>" || !slices.Equal(m.requests(), want) {
		t.Errorf("got %s from %q", got, m.requests())
	}
}

func TestPathBelow(t *testing.T) {
	for address, want := range map[string]string{
		"http://v1.example": "v1/embeddings", "http://h/": "v1/embeddings", "http://h/vllm": "v1/embeddings",
		"http://h/v1": "embeddings", "http://h/v1/?a=b": "embeddings", "http://h/v1beta/openai": "embeddings",
		"http://h/v1/embeddings": "", "http://h/deployments/d/embeddings?api-version=1": "",
		"http://h/openai/deployments/d?api-version=1": "embeddings", "https://r.openai.azure.com/openai/v1/": "embeddings",
		"https://r.openai.azure.com": "openai/v1/embeddings", "https://r.openai.azure.com/openai": "v1/embeddings",
		"https://r.openai.azure.com/?api-version=1": "openai/deployments/m/embeddings",
	} {
		if got := pathBelow(address, "m"); got != want {
			t.Errorf("%s gave %q, want %q", address, got, want)
		}
	}
}

// Stored vectors and Milvus collections are named by these values.
func TestFingerprintsStayTheSame(t *testing.T) {
	for _, c := range []struct{ url, model, prefix, want string }{
		{"http://a", "m", "", "c4204fc12a10"}, {"http://b", "m", "", "c4204fc12a10"}, {"http://a", "m", "p: ", "d0c180f32fb5"},
		{"http://a", "", "", "123d4afab495"}, {"http://user:key@a?key=1", "", "", "123d4afab495"}, {"http://b", "", "", "ae4ed872a4d2"},
		{"http://a/v1", "", "", "123d4afab495"}, {"http://a/v1/embeddings", "", "", "123d4afab495"},
	} {
		client := Client{config: Config{Model: c.model, PassagePrefix: c.prefix}}
		if client.config.URL = c.url; client.Fingerprint() != c.want {
			t.Errorf("%+v gave %s", c, client.Fingerprint())
		}
	}
}

func TestRateLimitsHoldPassagesBackButNotQueries(t *testing.T) {
	chunk := strings.Repeat("x", 400)
	for _, c := range []struct {
		config Config
		sent   int
	}{
		{Config{RequestsPerMinute: 1}, 1}, {Config{TokensPerMinute: 200}, 2}, {Config{TokensPerMinute: 10}, 1},
		{Config{RequestsPerMinute: Unlimited, TokensPerMinute: Unlimited}, 3},
	} {
		client, m := newMock(t, c.config, sound)
		ctx, stop := context.WithTimeout(t.Context(), 10*time.Second) // a longer wait fails at once
		for range 3 {
			embed(ctx, client, chunk)
		}
		if _, err := client.EmbedQuery(ctx, "q"); err != nil || len(m.requests()) != c.sent+1 {
			t.Errorf("%+v made %d requests, %v", c.config, len(m.requests()), err)
		}
		stop()
	}
}

func TestRefusalsAreIsolated(t *testing.T) {
	long := strings.Repeat("é", 1001)
	for status, message := range map[int]string{400: "", 413: "", 422: "", 500: "input is too large to process"} {
		client, _ := newMock(t, Config{}, func(inputs []string) (int, string) {
			if len(inputs) > 2 || slices.ContainsFunc(inputs, func(input string) bool { return input == "bad" || len(input) > 600 }) {
				return status, message
			}
			return 0, ""
		})
		got := embed(t.Context(), client, "a", "bad", "bb", long, "cccc") + fmt.Sprint(client.EmbedQuery(t.Context(), long))
		if got != "[[1] [] [2] [500] [4]] <nil>[500] <nil>" {
			t.Errorf("%d gave %s", status, got)
		}
	}
}

func TestAServiceThatBreaksRefusesNothingForGood(t *testing.T) {
	broken := false
	client, _ := newMock(t, Config{}, func(inputs []string) (int, string) {
		if broken = broken || slices.Equal(inputs, []string{"a"}); broken || len(inputs) > 1 {
			return http.StatusBadRequest, "the model is gone"
		}
		return 0, ""
	})
	got, err := client.EmbedChunks(t.Context(), [][]byte{[]byte("a"), []byte("bb")})
	if got[0] != nil || !slices.Equal(got[1], []float32{2}) || !strings.Contains(fmt.Sprint(err), "is gone") {
		t.Errorf("got %#v, %v; want only the vector that was paid for, and the cause", got, err)
	}
}
