package static

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"sindexer/internal/semantic/static/statictest"
	"sindexer/storage"
)

func tensor(name, elementType string, elements any, shape ...int) statictest.Tensor {
	return statictest.Tensor{Name: name, Type: elementType, Shape: shape, Elements: elements}
}

// plainRows are those of [UNK], "a", "bb" and "cc".
var plainRows = tensor("embeddings", "F32", []float32{9, 9, 1, 0, 0, 2, -4, 4}, 4, 2)

func tiny(config string, tensors ...statictest.Tensor) statictest.Model {
	return statictest.Model{
		"config.json":       []byte(config),
		"tokenizer.json":    statictest.Tokenizer("a", "bb", "cc"),
		"model.safetensors": statictest.Safetensors(tensors...),
	}
}

func load(source statictest.Model) (*Model, error) {
	files, err := FindFiles(func(path string) bool { return source[path] != nil })
	if err != nil {
		return nil, err
	}
	content, err := Compile("tiny", files, func(path string) ([]byte, error) { return source[path], nil })
	if err != nil {
		return nil, err
	}
	return Open(storage.InMemory(content))
}

func mustLoad(t *testing.T, source statictest.Model) *Model {
	t.Helper()
	model, err := load(source)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func expectVector(t *testing.T, model *Model, text string, want ...float32) {
	t.Helper()
	got, err := model.EmbedQuery(t.Context(), text)
	if err != nil || !slices.EqualFunc(got, want, func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-6 }) {
		t.Errorf("%.40q gives %v, %v, want %v", text, got, err, want)
	}
}

func TestVectorIsTheMeanOfKnownTokens(t *testing.T) {
	for _, rows := range []statictest.Tensor{
		plainRows,
		tensor("embedding.weight", "F64", []float64{9, 9, 1, 0, 0, 2, -4, 4}, 4, 2),
		tensor("embeddings", "I8", []int8{9, 9, 1, 0, 0, 2, -4, 4}, 4, 2),
		tensor("embeddings", "F16", []uint16{0x4880, 0x4880, 0x3c00, 0, 0, 0x4000, 0xc400, 0x4400}, 4, 2),
	} {
		model := mustLoad(t, tiny(`{}`, rows))
		expectVector(t, model, "a bb unknown A cc", -0.5, 1.5)
		expectVector(t, model, strings.Repeat("a ", 150)+strings.Repeat("bb ", 50), 0.75, 0.5)
		expectVector(t, model, "unknown", 0, 0)
		expectVector(t, model, "", 0, 0)
	}
}

func TestNormalizedVectors(t *testing.T) {
	model := mustLoad(t, tiny(`{"normalize": true}`, plainRows))
	expectVector(t, model, "a a a bb bb", 0.6, 0.8)
	expectVector(t, mustLoad(t, tiny(`{"normalize": true}`, tensor("embeddings", "I8", make([]int8, 4), 4, 1))), "a", 0)
}

func TestTokensShareRowsAndHaveWeights(t *testing.T) {
	model := mustLoad(t, tiny(`{}`, tensor("embeddings", "I8", []int8{1, 0, 0, 1}, 2, 2),
		tensor("mapping", "I64", []int64{0, 1, 1, 0}, 4), tensor("weights", "F64", []float64{9, 2, 0.5, 8}, 4)))
	expectVector(t, model, "a a bb cc", 2, 1.125)
}

func TestTruncation(t *testing.T) {
	model := mustLoad(t, tiny(`{"max_length": 4}`, plainRows)) // the median token has 2 characters
	for text, want := range map[string][]uint32{
		"a.a.a.a":        {1, 1}, // unknown tokens count
		"a  bb  a cc":    {1, 2, 1},
		"á  bb  á cc":    {1, 2, 1},
		"         bb cc": {},
	} {
		if got, err := model.Tokens([]byte(text)); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q gives %v, %v, want %v", text, got, err, want)
		}
	}
	long := strings.Repeat("a ", 512) + strings.Repeat("bb ", 512)
	expectVector(t, mustLoad(t, tiny(`{}`, plainRows)), long, 1, 0)
	expectVector(t, mustLoad(t, tiny(`{"max_length": null}`, plainRows)), long, 0.5, 1)
}

func TestSentenceTransformersLayout(t *testing.T) {
	flat := tiny(`{}`, plainRows)
	expectVector(t, mustLoad(t, statictest.Model{
		"config_sentence_transformers.json":   flat["config.json"],
		"0_StaticEmbedding/tokenizer.json":    flat["tokenizer.json"],
		"0_StaticEmbedding/model.safetensors": flat["model.safetensors"],
	}), "bb", 0, 2)
}

func TestUnsuitableModelsAreRefused(t *testing.T) {
	nan := float32(math.NaN())
	for want, source := range map[string]statictest.Model{
		"Model2Vec model: it needs":  {},
		"but a transformer":          tiny(`{"num_attention_heads": 12}`),
		"Model2Vec model: it has no": tiny(`{}`),
		"config.json: max_length":    tiny(`{"max_length": 0}`, plainRows),
		"not a matrix":               tiny(`{}`, tensor("embeddings", "I8", []int8{}, 4, 0)),
		"3 embeddings for 4 tokens":  tiny(`{}`, tensor("embeddings", "I8", []int8{1, 2, 3}, 3, 1)),
		"an embedding is huge":       tiny(`{}`, tensor("embeddings", "F32", []float32{1, nan, 1, 1}, 4, 1)),
		"a weight is huge":           tiny(`{}`, plainRows, tensor("weights", "F32", []float32{1, 1e30, 1, 1}, 4)),
		"1 elements for 4 tokens":    tiny(`{}`, plainRows, tensor("weights", "F32", []float32{1}, 1)),
		"mapped to row 4 of 4":       tiny(`{}`, plainRows, tensor("mapping", "I32", []int32{0, 1, 4, 0}, 4)),
	} {
		if _, err := load(source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if _, err := Open(storage.InMemory(make(storage.Content, sections))); err == nil {
		t.Error("a file without a header was opened")
	}
}

func TestFingerprintFollowsWhatChangesVectors(t *testing.T) {
	// Stored vectors are filed under the fingerprint, so this value must never change.
	const plain = "f0672ea988bb"
	if got := mustLoad(t, tiny(`{"note": "no effect"}`, plainRows)).Fingerprint(); got != plain {
		t.Errorf("got %s, want %s", got, plain)
	}
	reordered := tiny(`{}`, plainRows)
	reordered["tokenizer.json"] = statictest.Tokenizer("bb", "a", "cc")
	for i, other := range []statictest.Model{
		tiny(`{"normalize": true}`, plainRows), tiny(`{"max_length": 9}`, plainRows), reordered,
		tiny(`{}`, tensor("embeddings", "F32", make([]float32, 8), 4, 2)),
	} {
		if mustLoad(t, other).Fingerprint() == plain {
			t.Errorf("model %d has the same fingerprint", i)
		}
	}
}

func TestConcurrentBatches(t *testing.T) {
	model := mustLoad(t, tiny(`{}`, plainRows))
	var callers sync.WaitGroup
	for range 4 {
		callers.Go(func() {
			for range 200 {
				got, err := model.EmbedChunks(t.Context(), [][]byte{[]byte("a"), nil, []byte("cc cc")})
				if err != nil || !slices.Equal(slices.Concat(got...), []float32{1, 0, 0, 0, -4, 4}) {
					t.Errorf("got %v, %v", got, err)
				}
			}
		})
	}
	callers.Wait()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := model.EmbedQuery(ctx, "a"); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled call gave %v", err)
	}
}
