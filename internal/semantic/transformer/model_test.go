package transformer

import (
	"bytes"
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	tiny "sindexer/internal/semantic/transformer/transformertest"
	"sindexer/storage"
)

func load(source tiny.Model) (*Model, error) {
	content, err := Compile("tiny", func(path string) bool { return source.Files[path] != nil },
		func(path string) ([]byte, error) { return source.Files[path], nil })
	if err != nil {
		return nil, err
	}
	return Open(storage.InMemory(content))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestVectorsEqualTheReference(t *testing.T) {
	texts := [][]byte{[]byte(strings.Repeat("a b c c b x a a ", 20)), []byte("c a b"), nil, []byte(strings.Repeat("b a c ", 9))}
	for architecture, run := range map[string]func(reference, []uint32) []float64{"bert": reference.bert, "modernbert": reference.modernBERT} {
		source := tiny.New(architecture)
		model := must(load(source))
		for i, got := range must(model.EmbedChunks(t.Context(), texts)) {
			var product, squares float64
			for j, want := range run(source.Tensors, must(model.Tokens(texts[i]))) {
				product, squares = product+want*float64(got[j]), squares+want*want
			}
			if cosine := product / math.Sqrt(squares); math.IsNaN(cosine) || math.Abs(cosine-1) > 0.001 {
				t.Errorf("%s, text %d: the cosine is %v", architecture, i, cosine)
			}
			if alone := must(must(load(source)).EmbedQuery(t.Context(), string(texts[i]))); !slices.Equal(alone, got) {
				t.Errorf("%s, text %d: the vector depends on the texts before", architecture, i)
			}
		}
	}
}

func TestPromptsAndLength(t *testing.T) {
	source := tiny.New("modernbert")
	plain := must(load(source))
	source.Files["config_sentence_transformers.json"] = []byte(`{"prompts": {"query": "q:", "passage": "p:"}}`)
	source.Files["tokenizer_config.json"] = []byte(`{"model_max_length": 4}`)
	source.Files["sentence_bert_config.json"] = []byte(`{"max_seq_length": 6, "do_lower_case": true}`)
	model := must(load(source))
	if got := must(model.Tokens([]byte("ABCD"))); !slices.Equal(got, []uint32{1, 'p', ':', 'a', 'b', 2}) {
		t.Errorf("got %v", got)
	}
	if !slices.Equal(must(model.EmbedQuery(t.Context(), "x")), must(plain.EmbedQuery(t.Context(), "q:x"))) {
		t.Error("the query has no prompt")
	}
	if model.Fingerprint() == plain.Fingerprint() {
		t.Error("the fingerprints are equal")
	}
}

// Stored vectors are named by the fingerprint.
func TestFingerprintStays(t *testing.T) {
	if got := must(load(tiny.New("modernbert"))).Fingerprint(); got != "7fe1ae20fb4f" {
		t.Errorf("got %s", got)
	}
}

func TestCancelledCallHasNoVector(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	vectors, err := must(load(tiny.New("bert"))).EmbedChunks(ctx, [][]byte{[]byte("a")})
	if !errors.Is(err, context.Canceled) || vectors[0] != nil {
		t.Errorf("got %v, %v", vectors, err)
	}
}

func TestUnsupportedModelsAreRefusedByName(t *testing.T) {
	for _, c := range []struct{ path, old, new, want string }{
		{"config.json", "modernbert", "nomic_bert", `architecture "nomic_bert"`},
		{"config.json", "{", `{"hidden_activation": "silu",`, `activation "silu"`},
		{"config.json", "{", `{"auto_map": {},`, "auto_map"},
		{"config.json", "{", `{"rope_parameters": {"full_attention": {"rope_type": "yarn"}},`, "yarn"},
		{"config.json", `"hidden_size": 64`, `"hidden_size": 48`, `size "48 by`},
		{"config.json", `size": 128`, `size": 192`, "layers.0.mlp.Wi.weight: its shape"},
		{"config.json", `layers": 3`, `layers": 4`, "layers.3.attn_norm.weight: no such tensor"},
		{"modules.json", "", `[{"path": "2_Dense", "type": "sentence_transformers.models.Dense"}]`, "Dense in 2_Dense"},
		{"1_Pooling/config.json", "cls_token", "lasttoken", `pooling "lasttoken"`},
		{"tokenizer.json", `"BPE"`, `"Unigram"`, `"Unigram"`},
		{"tokenizer.json", "[2]", "[999]", "tokens around a text"},
		{"sentence_bert_config.json", "", `{"max_seq_length": 2}`, "no room"},
	} {
		source := tiny.New("modernbert")
		source.Files[c.path] = bytes.Replace(source.Files[c.path], []byte(c.old), []byte(c.new), 1)
		if _, err := load(source); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}
