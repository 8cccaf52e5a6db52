package transformer

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"

	"sindexer/storage"
)

const poolingPath = "1_Pooling/config.json"

type compiler struct {
	header
	content               storage.Content
	exists                func(path string) bool
	positions, vocabulary int
}

type step struct {
	path     string
	required bool
	compile  func([]byte) error
}

// steps has the large files last, so that most unsuitable models are refused before those are downloaded.
func (c *compiler) steps() []step {
	return []step{
		{"config.json", true, c.config},
		{"modules.json", false, c.modules},
		{"config_sentence_transformers.json", false, c.prompts},
		{poolingPath, false, c.pooling},
		{"tokenizer_config.json", false, c.length("model_max_length")},
		{"sentence_bert_config.json", false, c.length("max_seq_length")},
		{"tokenizer.json", true, c.tokenizer},
		{"model.safetensors", true, c.tensors},
	}
}

// Files returns the slash-separated paths that [Compile] will read.
func Files(exists func(path string) bool) (paths []string) {
	for _, step := range new(compiler).steps() {
		if exists(step.path) {
			paths = append(paths, step.path)
		}
	}
	return paths
}

// Compile checks a model in the layout of sentence-transformers, and turns it into the content of a file for [Open].
func Compile(name string, exists func(path string) bool, read func(path string) ([]byte, error)) (storage.Content, error) {
	c := compiler{header: header{Version: formatVersion, Name: name}, content: make(storage.Content, sections), exists: exists}
	c.Mean = true
	sums := map[string][sha256.Size]byte{}
	for _, step := range c.steps() {
		if !exists(step.path) {
			if step.required {
				return nil, fmt.Errorf("the model has no %s", step.path)
			}
			continue
		}
		data, err := read(step.path)
		if err != nil {
			return nil, err
		}
		if err := step.compile(data); err != nil {
			return nil, fmt.Errorf("%s: %w", step.path, err)
		}
		sums[step.path] = sha256.Sum256(data)
	}
	// Of the configuration, only what changes a chunk's vector counts.
	hash := sha256.New()
	fmt.Fprintf(hash, "transformer %t %d %g %q %t %d %t %x %x", c.Modern, c.Heads, c.Epsilon,
		c.ChunkPrompt, c.Lowercase, c.MaxTokens, c.Mean, sums["tokenizer.json"], sums["model.safetensors"])
	for _, layer := range c.Layers {
		fmt.Fprintf(hash, " %d %g", layer.Reach, layer.Theta)
	}
	c.Fingerprint = hex.EncodeToString(hash.Sum(nil)[:6])
	encoded, err := json.Marshal(c.header)
	c.content[headerSection] = [][]byte{encoded}
	return c.content, err
}
