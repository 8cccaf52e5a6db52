package transformer

import (
	"sindexer/internal/semantic/safetensors"
	"sindexer/internal/semantic/subword"
)

// The sections of a compiled model, ordered so that each is aligned for its use. Numbers are little-endian.
const (
	// weightsSection has the embeddings' norm, and then for each layer the fields of [layer] in their order. A norm is
	// its weights and then its biases in float32, and a matrix is as package kernel packs it.
	weightsSection = iota
	// tokensSection has the embedding of each token, in the type that it came in.
	tokensSection
	// positionsSection has BERT's embedding of each position plus that of the first token type, in float32.
	positionsSection
	// trieSection and mergesSection are the tables of package subword.
	trieSection
	mergesSection
	// headerSection is a header in JSON.
	headerSection
	sections
)

// formatVersion changes whenever the sections do.
const formatVersion = 1

type header struct {
	Version           int
	Name, Fingerprint string
	shape
	textRules
	TokenType safetensors.Type
	// One of the two tokenizers is set.
	WordPiece *subword.Settings
	BPE       *subword.BPESettings
}

// shape is the network without its weights.
type shape struct {
	// Modern is ModernBERT: rotary positions, a gated feed-forward layer, and sums that bypass the norms.
	Modern              bool
	Width, Inner, Heads int
	Epsilon             float32
	Layers              []layerShape
}

type layerShape struct {
	// Reach is how far a token sees to each side.
	Reach int
	// Theta is the base of the rotary positions' wavelengths.
	Theta float64
}

// expanded returns how many numbers the first half of the feed-forward layer gives.
func (s *shape) expanded() int {
	if s.Modern {
		return 2 * s.Inner
	}
	return s.Inner
}

// textRules say how a text becomes tokens, and their states one vector.
type textRules struct {
	QueryPrompt, ChunkPrompt string
	Lowercase                bool
	// MaxTokens includes Before and After, the tokens around every text.
	MaxTokens     int
	Before, After []uint32
	// Mean pools all tokens. Otherwise the first stands for the text.
	Mean bool
}
