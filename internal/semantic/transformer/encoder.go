package transformer

import (
	"bytes"
	"slices"
	"unsafe"

	"sindexer/internal/semantic/kernel"
	"sindexer/internal/semantic/subword"
	"sindexer/storage"
)

// blockRows is how many tokens go through a layer's matrices together. Their results then stay in the processor's cache.
const blockRows = 8 * kernel.TileRows

type norm struct{ weights, biases []float32 }

type layer struct {
	project, merge   kernel.Matrix
	afterAttention   norm
	expand, contract kernel.Matrix
	afterFeedForward norm
}

// encoder is a view of a model's weights, and one goroutine's buffers. It does not keep the model mapped.
type encoder struct {
	*header
	tokenizer interface {
		Append(ids []uint32, text []byte, limit int) []uint32
	}
	tokens, positions *storage.Section
	afterEmbedding    norm
	layers            []layer

	ids []uint32
	// These have a row for each token. sums is ModernBERT's residual stream, and states is its norm.
	states, sums, attended []float32
	// heads has the queries of each head, then the keys and then the values.
	heads [][]float32
	// angles has, by theta, the cosines and sines of each position so far.
	angles map[float64][]float32

	// These serve one block of tokens.
	rows         *kernel.Rows
	wide, narrow []float32
	attention    kernel.Attention
	// ones are the gates of a feed-forward layer that has none.
	ones []float32
}

func newEncoder(h *header, parts []storage.Section) *encoder {
	e := &encoder{
		header: h, tokens: &parts[tokensSection], positions: &parts[positionsSection],
		heads: make([][]float32, 3*h.Heads), angles: map[float64][]float32{},
		rows: kernel.NewRows(blockRows, max(h.Width, h.Inner)), ones: slices.Repeat([]float32{1}, h.Inner),
		wide: make([]float32, blockRows*max(3*h.Width, h.expanded())), narrow: make([]float32, blockRows*h.Width),
	}
	if trie := parts[trieSection].All(); h.BPE != nil {
		e.tokenizer = subword.NewBPE(*h.BPE, trie, parts[mergesSection].All())
	} else {
		e.tokenizer = subword.New(*h.WordPiece, trie)
	}
	w := weights(parts[weightsSection].All())
	e.afterEmbedding = w.norm(h.Width)
	for range h.Layers {
		e.layers = append(e.layers, layer{
			w.matrix(h.Width, 3*h.Width), w.matrix(h.Width, h.Width), w.norm(h.Width),
			w.matrix(h.Width, h.expanded()), w.matrix(h.Inner, h.Width), w.norm(h.Width),
		})
	}
	return e
}

// weights is what is left of the weights section.
type weights []byte

func (w *weights) take(length int) (data []byte) {
	data, *w = (*w)[:length], (*w)[length:]
	return data
}

func (w *weights) norm(width int) norm {
	return norm{floats(w.take(4 * width)), floats(w.take(4 * width))}
}

func (w *weights) matrix(inputs, outputs int) kernel.Matrix {
	return kernel.Matrix{Inputs: inputs, Outputs: outputs, Data: w.take(kernel.MatrixBytes(inputs, outputs))}
}

// floats uses data in place, since the supported processors are all little-endian.
func floats(data []byte) []float32 {
	return unsafe.Slice((*float32)(unsafe.Pointer(&data[0])), len(data)/4)
}

func (e *encoder) tokenize(prompt string, text []byte) []uint32 {
	if text = append([]byte(prompt), text...); e.Lowercase {
		text = bytes.ToLower(text)
	}
	e.ids = e.tokenizer.Append(append(e.ids[:0], e.Before...), text, e.MaxTokens-len(e.After))
	e.ids = append(e.ids, e.After...)
	return e.ids
}
