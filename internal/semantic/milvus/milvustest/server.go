// Package milvustest gives tests a Milvus server whose requests they can count and spoil.
//
// Behind it is a fake in memory, or the real server that SINDEXER_TEST_MILVUS_URL names, with the token in
// SINDEXER_TEST_MILVUS_TOKEN. The collections that a test makes are dropped when it ends, and no others.
package milvustest

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"strings"
	"sync"
	"testing"
)

const routePrefix = "/v2/vectordb/"

// Server is a Milvus server on loopback.
type Server struct {
	URL string

	t       testing.TB
	backend http.Handler

	mu      sync.Mutex
	fault   http.HandlerFunc
	calls   map[string]int
	created []string
}

// New starts a server that lasts as long as the test.
func New(t testing.TB) *Server {
	s := &Server{t: t, backend: backend(t), calls: map[string]int{}}
	front := httptest.NewServer(http.HandlerFunc(s.serve))
	s.URL = front.URL
	t.Cleanup(func() {
		front.Close()
		for _, name := range s.created {
			s.direct("collections/drop", map[string]any{"collectionName": name})
		}
	})
	return s
}

func backend(t testing.TB) http.Handler {
	address, err := url.Parse(os.Getenv("SINDEXER_TEST_MILVUS_URL"))
	if err != nil {
		t.Fatal(err)
	}
	if address.Host == "" {
		return &fake{collections: map[string]*collection{}}
	}
	return &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(address)
		if token := os.Getenv("SINDEXER_TEST_MILVUS_TOKEN"); token != "" {
			r.Out.Header.Set("Authorization", "Bearer "+token)
		}
	}}
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // the backend refuses a broken request
	r.Body = io.NopCloser(bytes.NewReader(body))
	route := strings.TrimPrefix(r.URL.Path, routePrefix)
	var request struct{ CollectionName string }

	s.mu.Lock()
	s.calls[route]++
	if route == "collections/create" && json.Unmarshal(body, &request) == nil {
		s.created = append(s.created, request.CollectionName)
	}
	handler := s.backend
	if s.fault != nil {
		handler = s.fault
	}
	s.mu.Unlock()
	handler.ServeHTTP(w, r)
}

// Fail has a handler answer in the server's place, until it is called with nil.
func (s *Server) Fail(fault http.HandlerFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fault = fault
}

// TakeCalls returns the number of requests by route, such as "entities/search", since it was last called.
func (s *Server) TakeCalls() map[string]int {
	s.mu.Lock()
	defer s.mu.Unlock()
	calls := s.calls
	s.calls = map[string]int{}
	return calls
}

// Row is the dynamic fields of a row.
type Row struct {
	Content  string
	Metadata map[string]any
}

// Rows returns the first rows of a collection, in no order. One that does not exist has none.
func (s *Server) Rows(name string) []Row {
	s.t.Helper()
	var reply struct {
		Code int
		Data []Row
	}
	body := s.direct("entities/query", map[string]any{
		"collectionName": name, "filter": "id >= 0", "outputFields": []string{"content", "metadata"}, "limit": 1000,
	})
	if err := json.Unmarshal(body, &reply); err != nil || reply.Code != 0 && reply.Code != noCollection {
		s.t.Fatalf("the rows of %s: %s", name, body)
	}
	return reply.Data
}

// direct makes a request that is neither counted nor spoiled.
func (s *Server) direct(route string, request map[string]any) []byte {
	body, _ := json.Marshal(request) // strings and numbers always encode
	r, reply := httptest.NewRequest(http.MethodPost, routePrefix+route, bytes.NewReader(body)), httptest.NewRecorder()
	r.Header.Set("Content-Type", "application/json")
	s.backend.ServeHTTP(reply, r)
	return reply.Body.Bytes()
}

// Release unloads a collection, and drops its index if asked, which leaves it as a creation that was cut short does.
func (s *Server) Release(name string, dropIndex bool) {
	s.direct("collections/release", map[string]any{"collectionName": name})
	if dropIndex {
		s.direct("indexes/drop", map[string]any{"collectionName": name, "indexName": "vector"})
	}
}
