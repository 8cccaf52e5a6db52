package static

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"math"

	"sindexer/internal/semantic/subword"
	"sindexer/storage"
)

// ErrNotModel2Vec says that some files are another kind of model, or none.
var ErrNotModel2Vec = errors.New("not a Model2Vec model")

// Files are the slash-separated paths of a model's files within its folder.
type Files struct{ Config, Tokenizer, Tensors string }

// FindFiles returns the first of the layouts of model2vec and sentence-transformers whose files all exist.
func FindFiles(exists func(path string) bool) (Files, error) {
	for _, f := range []Files{
		{"config.json", "tokenizer.json", "model.safetensors"},
		{"config_sentence_transformers.json", "tokenizer.json", "model.safetensors"},
		{"config_sentence_transformers.json", "0_StaticEmbedding/tokenizer.json", "0_StaticEmbedding/model.safetensors"},
	} {
		if exists(f.Config) && exists(f.Tokenizer) && exists(f.Tensors) {
			return f, nil
		}
	}
	return Files{}, fmt.Errorf("%w: it needs config.json, tokenizer.json and model.safetensors", ErrNotModel2Vec)
}

// Compile checks a model and turns it into the content of a file for [Open]. It reads the large file last, so that
// most unsuitable models are refused before that is downloaded.
func Compile(name string, files Files, read func(path string) ([]byte, error)) (storage.Content, error) {
	c := compiler{header: header{Version: formatVersion, Name: name}, content: make(storage.Content, sections)}
	var sums [3][sha256.Size]byte
	for i, step := range []struct {
		path    string
		compile func([]byte) error
	}{{files.Config, c.config}, {files.Tokenizer, c.tokenizer}, {files.Tensors, c.tensors}} {
		data, err := read(step.path)
		if err != nil {
			return nil, err
		}
		if err := step.compile(data); err != nil {
			return nil, fmt.Errorf("%s: %w", step.path, err)
		}
		sums[i] = sha256.Sum256(data)
	}
	// Of the configuration, only what changes a vector counts.
	sum := sha256.Sum256(fmt.Appendf(nil, "model2vec %d %t %x %x", c.MaxTokens, c.Normalize, sums[1], sums[2]))
	c.Fingerprint = hex.EncodeToString(sum[:6])
	encoded, err := json.Marshal(c.header)
	c.content[headerSection] = [][]byte{encoded}
	return c.content, err
}

type compiler struct {
	header
	content storage.Content
}

func (c *compiler) config(data []byte) error {
	defaultLength := 512
	config := struct {
		Normalize bool `json:"normalize"`
		// MaxLength is null for no limit.
		MaxLength *int `json:"max_length"`
		Heads     int  `json:"num_attention_heads"`
	}{MaxLength: &defaultLength}
	if err := json.Unmarshal(data, &config); err != nil {
		return err
	}
	if config.Heads > 0 {
		return fmt.Errorf("%w but a transformer", ErrNotModel2Vec)
	}
	c.Normalize, c.MaxTokens = config.Normalize, math.MaxInt32
	if config.MaxLength != nil {
		c.MaxTokens = min(*config.MaxLength, c.MaxTokens)
	}
	if c.MaxTokens <= 0 {
		return errors.New("max_length must be positive")
	}
	return nil
}

func (c *compiler) tokenizer(data []byte) error {
	settings, table, err := subword.Compile(data)
	c.Tokenizer, c.content[tokenizerSection] = settings, [][]byte{table}
	return err
}
