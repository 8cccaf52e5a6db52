package service

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"sindexer/internal/semantic/remote"
)

func TestRoles(t *testing.T) {
	for model, want := range map[string][2]string{
		"voyage-code-3":             {`"input_type":"document"`, `"input_type":"query"`},
		"jina-code-embeddings-0.5b": {`"task":"nl2code.passage"`, `"task":"nl2code.query"`},
		"jina-embeddings-v3":        {`"task":"retrieval.passage"`, `"task":"retrieval.query"`},
	} {
		var fingerprints []string
		for _, on := range []bool{true, false} {
			client, m := newMock(t, Config{Model: model, Roles: on}, sound)
			embed(t.Context(), client, "a")
			_, err := client.EmbedQuery(t.Context(), "q")
			if got := m.requests(); err != nil || strings.Contains(got[0], want[0]) != on || strings.Contains(got[1], want[1]) != on {
				t.Errorf("%s with roles %v sent %q, %v", model, on, got, err)
			}
			fingerprints = append(fingerprints, client.Fingerprint())
		}
		if fingerprints[0] == fingerprints[1] {
			t.Errorf("%s mixes vectors made with and without roles", model)
		}
	}
	if with, without := (&Client{config: Config{Model: "m", Roles: true}}), (&Client{config: Config{Model: "m"}}); with.Fingerprint() != without.Fingerprint() {
		t.Error("roles change the fingerprint of a model that has none")
	}
}

func TestAzureGetsItsHeaderAndVersion(t *testing.T) {
	seen := make(chan string, 1)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		seen <- r.URL.String() + " " + r.Header.Get("Api-Key") + "|" + r.Header.Get("Authorization")
	}))
	defer server.Close()
	for key, want := range map[string]string{"plain": "plain|", "eyJ.a.b": "|Bearer eyJ.a.b"} {
		address := remote.Storable(server.URL + "/openai/deployments/d?code=secret&api-version=2024-10-21")
		client, _ := New(Config{Endpoint: remote.Endpoint{URL: address, Key: key}})
		_, _ = client.EmbedQuery(t.Context(), "q")
		if got := <-seen; got != "/openai/deployments/d/embeddings?api-version=2024-10-21 "+want {
			t.Errorf("got %s", got)
		}
	}
}

func TestATextThatAlwaysFailsIsNotWaitedFor(t *testing.T) {
	client, m := newMock(t, Config{}, func(inputs []string) (int, string) {
		if slices.Contains(inputs, "bad") {
			return http.StatusInternalServerError, "unsupported value: NaN"
		}
		return 0, ""
	})
	// Each of the three requests with it goes twice; two go without it, and there are two probes.
	if got := embed(t.Context(), client, "bad", "bb", "a", "c"); got != "[[] [2] [1] [1]] <nil>" || len(m.requests()) != 10 {
		t.Errorf("got %s after %d requests", got, len(m.requests()))
	}
}
