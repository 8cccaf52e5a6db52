// Package static runs Model2Vec models, in which the vector of a text is the mean of its tokens' vectors. Tokens and
// vectors are those of the Python package model2vec.
//
// [Compile] checks a model once and lays it out for use in place, so [Open] parses next to nothing.
package static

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

// batchSize is enough chunks to make the cost of a call vanish, and few enough for their vectors to stay in cache.
const batchSize = 64

// Model is an embed.Model that runs in this process. A text without a known token has a vector of zeros.
type Model struct {
	header
	rows                         *storage.Section
	vocabulary, mapping, factors []byte
	encoders                     sync.Pool
}

// Open returns the model in a file of what [Compile] returned. It takes over the caller's reference to the file, and
// releases it once nothing can reach the model, so a model needs no closing and is never unmapped while in use.
func Open(file *storage.File) (*Model, error) {
	m := new(Model)
	if err := storage.Guard(func() error { return m.load(file.Sections()) }); err != nil {
		file.Release()
		return nil, err
	}
	runtime.AddCleanup(m, (*storage.File).Release, file)
	return m, nil
}

func (m *Model) load(parts []storage.Section) error {
	if len(parts) != sections || json.Unmarshal(parts[headerSection].All(), &m.header) != nil ||
		m.Version != formatVersion {
		return errors.New("it was installed by another version of sindexer")
	}
	m.rows, m.vocabulary = &parts[rowsSection], parts[tokenizerSection].All()
	m.mapping, m.factors = parts[mappingSection].All(), parts[weightsSection].All()
	return nil
}

// Name returns the name that the model was compiled under.
func (m *Model) Name() string { return m.header.Name }

// Fingerprint returns a hash of the tokenizer, the tensors and the settings that change a vector.
func (m *Model) Fingerprint() string { return m.header.Fingerprint }

// Dimensions returns the length of a vector.
func (m *Model) Dimensions() int { return m.header.Dimensions }

// Batch asks for one call at a time on each core.
func (m *Model) Batch() (chunks, concurrency int) { return batchSize, runtime.GOMAXPROCS(0) }

// EmbedChunks returns a vector for each text. It works on the calling goroutine.
func (m *Model) EmbedChunks(ctx context.Context, texts [][]byte) ([][]float32, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	columns, dimensions := m.columns(), m.Dimensions()
	vectors, room := make([][]float32, len(texts)), make([]float32, len(texts)*columns)
	err := m.encode(func(e *encoder) {
		for i, text := range texts {
			vector := room[i*columns:][:columns]
			e.embed(m, vector, text)
			vectors[i] = vector[:dimensions:dimensions]
		}
	})
	if err != nil {
		return nil, err
	}
	return vectors, nil
}

// EmbedQuery returns the vector of a query, which is embedded like any other text.
func (m *Model) EmbedQuery(ctx context.Context, text string) ([]float32, error) {
	vectors, err := m.EmbedChunks(ctx, [][]byte{[]byte(text)})
	if err != nil {
		return nil, err
	}
	return vectors[0], nil
}

// Tokens returns the ids of the tokens that make up the vector of text.
func (m *Model) Tokens(text []byte) (ids []uint32, err error) {
	err = m.encode(func(e *encoder) { ids = slices.Clone(e.tokenize(m, text)) })
	return slices.DeleteFunc(ids, func(id uint32) bool { return id == m.Tokenizer.Unknown }), err
}

// encode lends work an encoder. One that met damage is left half way, and not used again.
func (m *Model) encode(work func(*encoder)) error {
	err := storage.Guard(func() error {
		e, ok := m.encoders.Get().(*encoder)
		if !ok {
			e = newEncoder(m)
		}
		work(e)
		m.encoders.Put(e)
		return nil
	})
	runtime.KeepAlive(m)
	if err != nil {
		return fmt.Errorf("the local model cannot be read (%w); %s", err, embed.Remedy)
	}
	return nil
}
