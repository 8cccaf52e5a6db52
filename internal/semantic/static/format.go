package static

import (
	"sindexer/internal/semantic/safetensors"
	"sindexer/internal/semantic/subword"
)

// The sections of a compiled model, ordered so that each is aligned for its use. Numbers are little-endian.
const (
	// rowsSection is the embedding matrix, each row padded with zeros to a multiple of blockColumns.
	rowsSection = iota
	// tokenizerSection is the table of package subword.
	tokenizerSection
	// mappingSection has a uint32 row for each token. If it is empty, a token's id is its row.
	mappingSection
	// weightsSection has a float32 factor for each token, or is empty.
	weightsSection
	// headerSection is a header in JSON.
	headerSection
	sections
)

// formatVersion changes whenever the sections do.
const formatVersion = 1

type header struct {
	Version           int
	Name, Fingerprint string
	Dimensions        int
	// Type is Float32, Float16 or Int8.
	Type safetensors.Type
	// MaxTokens is how many tokens of a text count.
	MaxTokens int
	Normalize bool
	Tokenizer subword.Settings
}

// columns returns the length of a padded row.
func (h *header) columns() int {
	return (h.Dimensions + blockColumns - 1) / blockColumns * blockColumns
}
