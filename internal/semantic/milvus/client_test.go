package milvus

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"sindexer/internal/semantic/milvus/milvustest"
	"sindexer/internal/semantic/remote"
)

func TestRepliesAreJudgedByTheirCode(t *testing.T) {
	for _, c := range []struct {
		status     int
		body, want string
		calls      int
	}{
		{200, `{"code":0,"data":["a"]}`, "[a] <nil>", 1},
		{200, `{"code":200,"data":["a"]}`, "[a] <nil>", 1},
		{200, `{"code":102,"message":"too many collections, user:secret"}`, `code 102 "too many collections, [key]"`, 1},
		{200, `{"code":1807,"message":"slow down"}`, "slow down", 6},
		{200, `{"code":1800,"message":"not authenticated"}`, "MILVUS_TOKEN", 1},
		{401, `{"code":1800,"message":"secret is wrong"}`, "MILVUS_TOKEN", 1},
		{200, `{"status":"ok"}`, "MILVUS_URL", 1},
		{404, "404 page not found", "MILVUS_URL", 1},
		{502, "<html>", "HTTP 502", 6},
	} {
		server := milvustest.New(t)
		server.Fail(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "0")
			http.Error(w, c.body, c.status)
		})
		client, err := New(remote.Endpoint{URL: server.URL, Key: "user:secret"})
		must(t, err)
		got, calls := fmt.Sprint(client.Collections(t.Context())), server.TakeCalls()["collections/list"]
		if !strings.Contains(got, c.want) || strings.Contains(got, "secret") || calls != c.calls {
			t.Errorf("%d %s gave %s after %d calls", c.status, c.body, got, calls)
		}
	}
}
