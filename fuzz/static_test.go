package fuzz

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"sindexer/internal/semantic/static"
	"sindexer/internal/semantic/static/statictest"
	"sindexer/internal/semantic/subword"
	"sindexer/storage"
)

// Any tensors are either refused or give finite vectors.
func FuzzSafetensors(f *testing.F) {
	f.Add(statictest.Safetensors(
		statictest.Tensor{Name: "embeddings", Type: "F16", Shape: []int{3, 1}, Elements: []uint16{1, 0x3c00, 0x7bff}}))
	f.Add(statictest.Safetensors(
		statictest.Tensor{Name: "embeddings", Type: "I8", Shape: []int{2, 2}, Elements: []int8{1, 2, 3, 4}},
		statictest.Tensor{Name: "mapping", Type: "I32", Shape: []int{3}, Elements: []int32{0, 1, 0}},
		statictest.Tensor{Name: "weights", Type: "F32", Shape: []int{3}, Elements: []float32{1, 2, 0.5}}))
	f.Fuzz(func(t *testing.T, tensors []byte) {
		source := statictest.New("a", "b")
		source["model.safetensors"] = tensors
		files := static.Files{Config: "config.json", Tokenizer: "tokenizer.json", Tensors: "model.safetensors"}
		content, err := static.Compile("fuzz", files, func(path string) ([]byte, error) { return source[path], nil })
		if err != nil {
			return
		}
		model, err := static.Open(storage.InMemory(content))
		if err != nil {
			t.Fatal(err)
		}
		vector, err := model.EmbedQuery(t.Context(), "a b b c")
		if err != nil || len(vector) == 0 ||
			slices.ContainsFunc(vector, func(x float32) bool { return !(math.Abs(float64(x)) < 1.001) }) {
			t.Fatalf("got %v, %v", vector, err)
		}
	})
}

// Any tokenizer is either refused or gives ids of its vocabulary, and the same ones from its caches.
func FuzzTokenizer(f *testing.F) {
	plain := statictest.Tokenizer("get", "##name", "(", "e", "日")
	f.Add(plain, []byte("getName(É, 日本)\xff\x00"))
	f.Add(bytes.Replace(plain, []byte("[]"), []byte(`[{"content": "[UNK]", "lstrip": true, "rstrip": true},
		{"content": "A b", "normalized": true, "single_word": true}]`), 1), []byte("a B [UNK] get"))
	f.Fuzz(func(t *testing.T, description, text []byte) {
		settings, table, err := subword.Compile(description)
		if err != nil {
			return
		}
		tokenizer := subword.New(settings, table)
		ids := tokenizer.Append(nil, text, math.MaxInt)
		if slices.ContainsFunc(ids, func(id uint32) bool { return int(id) >= settings.Tokens }) {
			t.Fatalf("%v in a vocabulary of %d", ids, settings.Tokens)
		}
		if again := tokenizer.Append(nil, text, len(ids)/2+1); !slices.Equal(again, ids[:min(len(ids), len(ids)/2+1)]) {
			t.Fatalf("first %v, then %v", ids, again)
		}
	})
}
