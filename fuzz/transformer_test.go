package fuzz

import (
	"maps"
	"math"
	"slices"
	"testing"

	"sindexer/internal/semantic/subword"
	"sindexer/internal/semantic/transformer"
	"sindexer/internal/semantic/transformer/transformertest"
	"sindexer/storage"
)

// Any BPE tokenizer is either refused or gives ids of its vocabulary, of which a limit keeps the first.
func FuzzBPE(f *testing.F) {
	f.Add(transformertest.BPE("a b", "Ġ ab", "ab ab"), []byte("it's  abab ab\n\te\u0301 <end>\xff"))
	f.Fuzz(func(t *testing.T, description, text []byte) {
		settings, literals, merges, err := subword.CompileBPE(description)
		if err != nil {
			return
		}
		tokenizer := subword.NewBPE(settings, literals, merges)
		ids := tokenizer.Append(nil, text, math.MaxInt)
		if slices.ContainsFunc(ids, func(id uint32) bool { return int(id) >= settings.Tokens }) {
			t.Fatalf("%v in a vocabulary of %d", ids, settings.Tokens)
		}
		if half := tokenizer.Append(nil, text, len(ids)/2); !slices.Equal(half, ids[:len(ids)/2]) {
			t.Fatalf("first %v, then %v", ids, half)
		}
	})
}

// A transformer with any one file replaced is either refused or gives finite vectors.
func FuzzTransformer(f *testing.F) {
	models := map[bool]transformertest.Model{false: transformertest.New("bert"), true: transformertest.New("modernbert")}
	for modern, model := range models {
		f.Add(modern, "config.json", model.Files["config.json"], "a b c")
		f.Add(modern, "tokenizer.json", model.Files["tokenizer.json"], "")
		f.Add(modern, "sentence_bert_config.json", []byte(`{"max_seq_length": 4}`), "a b c")
		f.Add(modern, "1_Pooling/config.json", []byte(`{"pooling_mode": "mean"}`), "a")
	}
	f.Fuzz(func(t *testing.T, modern bool, path string, data []byte, text string) {
		files := maps.Clone(models[modern].Files)
		files[path] = data
		content, err := transformer.Compile("fuzz", func(path string) bool { return files[path] != nil },
			func(path string) ([]byte, error) { return files[path], nil })
		if err != nil {
			return
		}
		model, err := transformer.Open(storage.InMemory(content))
		if err != nil {
			t.Fatal(err)
		}
		vector, err := model.EmbedQuery(t.Context(), text)
		if err != nil || slices.ContainsFunc(vector, func(x float32) bool { return math.IsNaN(float64(x)) || x*x > 1.001 }) {
			t.Fatalf("got %v, %v", vector, err)
		}
	})
}
