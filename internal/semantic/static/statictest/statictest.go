// Package statictest makes tiny Model2Vec models for tests.
package statictest

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
)

// Dimensions is the length of the vectors of [New]'s models.
const Dimensions = 48

// Model is the files of a model, by path.
type Model map[string][]byte

// New returns a model that knows some lower-case words, each with its own arbitrary vector. Texts are alike as far as
// they share those words. The nth word has the id n, after [UNK], which has 0.
func New(words ...string) Model {
	random := rand.New(rand.NewPCG(1, 2))
	rows := make([]float32, (1+len(words))*Dimensions)
	for i := range rows {
		rows[i] = float32(random.NormFloat64())
	}
	return Model{
		"config.json":       []byte(`{"normalize": true}`),
		"tokenizer.json":    Tokenizer(words...),
		"model.safetensors": Safetensors(Tensor{"embeddings", "F32", []int{1 + len(words), Dimensions}, rows}),
	}
}

// Folder writes the model to a temporary folder of that name, and returns its path.
func (m Model) Folder(tb testing.TB, name string) string {
	tb.Helper()
	dir := filepath.Join(tb.TempDir(), name)
	for path, data := range m {
		path = filepath.Join(dir, path)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			tb.Fatal(err)
		}
		if err := os.WriteFile(path, data, 0o600); err != nil {
			tb.Fatal(err)
		}
	}
	return dir
}

// Tokenizer returns the tokenizer.json of an uncased BERT tokenizer with [UNK] and the given tokens.
func Tokenizer(tokens ...string) []byte {
	ids := map[string]int{"[UNK]": 0}
	for i, token := range tokens {
		ids[token] = i + 1
	}
	return fmt.Appendf(nil, `{"added_tokens": [],
"normalizer": {"type": "BertNormalizer",
	"clean_text": true, "handle_chinese_chars": true, "strip_accents": null, "lowercase": true},
"pre_tokenizer": {"type": "BertPreTokenizer"},
"model": {"type": "WordPiece",
	"unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 100, "vocab": %s}}`,
		must(json.Marshal(ids)))
}

// Tensor is one tensor of a safetensors file.
type Tensor struct {
	Name, Type string
	Shape      []int
	// Elements is a slice of numbers of a fixed size.
	Elements any
}

// Safetensors returns a file of the tensors.
func Safetensors(tensors ...Tensor) []byte {
	entries := map[string]any{"__metadata__": map[string]string{"format": "np"}}
	var data []byte
	for _, t := range tensors {
		start := len(data)
		data = must(binary.Append(data, binary.LittleEndian, t.Elements))
		entries[t.Name] = map[string]any{"dtype": t.Type, "shape": t.Shape, "data_offsets": []int{start, len(data)}}
	}
	header := must(json.Marshal(entries))
	return append(append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header...), data...)
}

func must(data []byte, err error) []byte {
	if err != nil {
		panic(err)
	}
	return data
}
