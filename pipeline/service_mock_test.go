package pipeline_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/cespare/xxhash/v2"

	"sindexer/pipeline"
)

// mockService is an embedding service on loopback. Its vectors are bags of words, in which "automobile" is "car".
type mockService struct {
	*httptest.Server
	mu         sync.Mutex
	chunks     []string
	keys       []string
	fault      fault
	dimensions uint64
	// turn rotates every vector, as another model of the same size would.
	turn uint64
}

// fault may answer a request in the service's place, except the one that checks the model.
type fault func(w http.ResponseWriter, r *http.Request, inputs []string) (answered bool)

func newMockService(t *testing.T) *mockService {
	s := &mockService{dimensions: 64}
	s.Server = httptest.NewServer(s)
	t.Cleanup(s.Close)
	return s
}

func serviceConfig(url, model string) pipeline.Config {
	return pipeline.Config{
		Embedding: pipeline.EmbeddingService{Endpoint: pipeline.Endpoint{URL: url}, Model: model, PassagePrefix: "passage: "},
	}
}

func (s *mockService) config(model string) pipeline.Config { return serviceConfig(s.URL, model) }

func (s *mockService) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request struct{ Input []string }
	if r.URL.Path != "/v1/embeddings" || json.NewDecoder(r.Body).Decode(&request) != nil {
		http.NotFound(w, r)
		return
	}
	s.mu.Lock()
	s.keys = append(s.keys, r.Header.Get("Authorization"))
	fault := s.fault
	s.mu.Unlock()
	isProbe := strings.Contains(request.Input[0], "still the same model")
	if fault != nil && !isProbe && fault(w, r, request.Input) {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	var data []map[string]any
	for i, input := range slices.Backward(request.Input) { // the order of a reply means nothing
		if chunk, ok := strings.CutPrefix(input, "passage: "); ok && chunk != "test" && !isProbe {
			s.chunks = append(s.chunks, chunk)
		}
		vector := make([]float32, s.dimensions)
		for word := range strings.FieldsSeq(strings.ReplaceAll(input, "automobile", "car")) {
			vector[(xxhash.Sum64String(word)+s.turn)%s.dimensions]++
		}
		data = append(data, map[string]any{"index": i, "embedding": vector})
	}
	_ = json.NewEncoder(w).Encode(map[string]any{"data": data})
}

func (s *mockService) change(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}

func (s *mockService) fail(fault fault) { s.change(func() { s.fault = fault }) }

// take returns the chunks embedded, and the keys of all requests, since the last call.
func (s *mockService) take() (chunks, keys []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	chunks, keys, s.chunks, s.keys = s.chunks, s.keys, nil, nil
	return chunks, keys
}

func (s *mockService) expectEmbedded(t *testing.T, want int) {
	t.Helper()
	if chunks, _ := s.take(); len(chunks) != want {
		t.Fatalf("embedded %d chunks, want %d: %.60q", len(chunks), want, chunks)
	}
}
