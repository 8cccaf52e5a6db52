// Package embed turns text into vectors, with a model in this process (static, transformer) or a service (service).
package embed

import "context"

// Remedy says what to do about a local model that cannot be read.
const Remedy = "install it again with 'sindexer model pull' or 'sindexer model use'"

// Model maps texts to vectors whose cosine says how alike they are. It is safe for concurrent use.
type Model interface {
	// Name is what a person calls the model.
	Name() string
	// Fingerprint is 12 hexadecimal digits that differ between models whose vectors cannot be compared.
	// It names stored vectors, so it must be the same in every release.
	Fingerprint() string
	// Batch says how many chunks one call should have, and how many calls may usefully run at once.
	Batch() (chunks, concurrency int)
	// EmbedChunks returns a vector for each text, all of one length. The vector of a text that the model
	// refuses is empty. With an error may come some of the vectors, and nil in the place of the others.
	EmbedChunks(ctx context.Context, texts [][]byte) ([][]float32, error)
	// EmbedQuery returns the vector of a query.
	EmbedQuery(ctx context.Context, text string) ([]float32, error)
}
