// Package transformer runs BERT and ModernBERT encoders as sentence-transformers does, with matrices of eight bits.
//
// [Compile] checks a model once and lays it out for use in place, so [Open] reads only a small header.
package transformer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"sindexer/internal/semantic/embed"
	"sindexer/storage"
)

// batchSize keeps a call to a fraction of a second, since a larger batch is no faster.
const batchSize = 8

// Model is an embed.Model that runs in this process. Each call works on its own goroutine alone, so the caller sets
// the number of threads by how many calls it makes at once. A text's vector does not depend on the texts beside it.
type Model struct {
	header   *header
	parts    []storage.Section
	encoders sync.Pool
}

// Open returns the model in a file of what [Compile] returned. It takes over the caller's reference to the file, and
// releases it once nothing can reach the model.
func Open(file *storage.File) (*Model, error) {
	m := &Model{header: new(header), parts: file.Sections()}
	if err := storage.Guard(func() error {
		if len(m.parts) != sections || json.Unmarshal(m.parts[headerSection].All(), m.header) != nil ||
			m.header.Version != formatVersion {
			return errors.New("it was installed by another version of sindexer")
		}
		return nil
	}); err != nil {
		file.Release()
		return nil, err
	}
	runtime.AddCleanup(m, (*storage.File).Release, file)
	return m, nil
}

// Name returns the name that the model was compiled under.
func (m *Model) Name() string { return m.header.Name }

// Fingerprint returns a hash of the tokenizer, the tensors and the settings that change a chunk's vector.
func (m *Model) Fingerprint() string { return m.header.Fingerprint }

// Batch asks for one call at a time on each core.
func (m *Model) Batch() (chunks, concurrency int) { return batchSize, runtime.GOMAXPROCS(0) }

// EmbedChunks returns a vector of length 1 for each text. When cancelled it stops within a few milliseconds, and
// returns the vectors that it has finished.
func (m *Model) EmbedChunks(ctx context.Context, texts [][]byte) ([][]float32, error) {
	vectors := make([][]float32, len(texts))
	return vectors, m.encode(func(e *encoder) (err error) {
		for i := 0; i < len(texts) && err == nil; i++ {
			vectors[i], err = e.embed(ctx, e.tokenize(e.ChunkPrompt, texts[i]))
		}
		return err
	})
}

// EmbedQuery returns the vector of a query.
func (m *Model) EmbedQuery(ctx context.Context, text string) (vector []float32, err error) {
	err = m.encode(func(e *encoder) (err error) {
		vector, err = e.embed(ctx, e.tokenize(e.QueryPrompt, []byte(text)))
		return err
	})
	return vector, err
}

// Tokens returns the ids of the tokens that the network sees of a chunk.
func (m *Model) Tokens(text []byte) (ids []uint32, err error) {
	err = m.encode(func(e *encoder) error {
		ids = slices.Clone(e.tokenize(e.ChunkPrompt, text))
		return nil
	})
	return ids, err
}

// encode lends work an encoder. One that met damage is left half way, and not used again.
func (m *Model) encode(work func(*encoder) error) (err error) {
	damage := storage.Guard(func() error {
		e, ok := m.encoders.Get().(*encoder)
		if !ok {
			e = newEncoder(m.header, m.parts)
		}
		err = work(e)
		m.encoders.Put(e)
		return nil
	})
	runtime.KeepAlive(m)
	if damage != nil {
		return fmt.Errorf("the local model cannot be read (%w); %s", damage, embed.Remedy)
	}
	return err
}
