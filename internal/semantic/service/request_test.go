package service

import (
	"strings"
	"testing"
)

func TestRepliesAreChecked(t *testing.T) {
	for _, c := range []struct {
		status     int
		body, want string
		requests   int
	}{
		{200, `{"data":[{"embedding":[1]},{"embedding":[2]}]}`, "[[1] [2]] <nil>", 1},
		{200, `{"data":[{"index":0,"embedding":[1]},{"index":0,"embedding":[2]}]}`, "numbered once", 1},
		{200, `{"data":[{"index":1,"embedding":[1]},{"index":2,"embedding":[2]}]}`, "numbered once", 1},
		{200, `{"data":[{"embedding":[1]},{"embedding":[2,3]}]}`, "differ in length", 1},
		{200, `{"data":[{"embedding":[1,2]},{"embedding":[2,3]}]}`, "EMBEDDING_DIMENSION is 1", 1},
		{200, `{"data":[{"embedding":[1]}]}`, "1 vectors for 2 texts", 1},
		{200, `{"data":[{"embedding":[1e99]},{"embedding":[1]}]}`, "not a list", 1},
		{200, `{"error":{"message":"no model is loaded"}}`, "no model is loaded", 1},
		{404, `{"error":{"message":"pull it, secret"}}`, `"pull it, [key]"; check EMBEDDING_URL`, 1},
		{404, `{"error":"plain"}`, "plain", 1},
		{400, `{"message":"old vLLM"}`, `"old vLLM"`, 2},
		{422, `{"detail":"Voyage"}`, `"Voyage"`, 2},
		{401, `{"error":{"message":"secre*** is wrong"}}`, "EMBEDDING_API_KEY", 1},
		{429, `{"error":{"code":"insufficient_quota"}}`, "insufficient_quota", 1},
		{501, "start it with --embeddings", "--embeddings", 1},
	} {
		config := Config{Dimensions: 1}
		config.Key = "secret"
		client, m := newMock(t, config, func([]string) (int, string) { return c.status, c.body })
		got := embed(t.Context(), client, "a", "b")
		if !strings.Contains(got, c.want) || strings.Contains(got, "secre") || len(m.requests()) != c.requests {
			t.Errorf("%d %s gave %s after %d requests", c.status, c.body, got, len(m.requests()))
		}
	}
}
