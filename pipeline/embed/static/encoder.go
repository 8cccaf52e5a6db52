package static

import (
	"encoding/binary"
	"math"
	"slices"
	"unicode/utf8"

	"sindexer/pipeline/embed/static/wordpiece"
)

// encoder is one goroutine's buffers for one model. It does not point to the model, which would keep it mapped.
type encoder struct {
	tokenizer *wordpiece.Tokenizer
	ids       []uint32
	// counts has a zero for each token between two texts.
	counts []uint32
	terms  []term
}

func newEncoder(m *Model) *encoder {
	return &encoder{tokenizer: wordpiece.New(m.Tokenizer, m.vocabulary), counts: make([]uint32, m.Tokenizer.Tokens)}
}

// tokenize returns the ids of text, unknown words included. Like model2vec, it cuts the text to the length that the
// most tokens would typically have, and then cuts the tokens.
func (e *encoder) tokenize(m *Model, text []byte) []uint32 {
	e.ids = e.tokenizer.Append(e.ids[:0], firstChars(text, m.MaxTokens*m.Tokenizer.MedianChars), m.MaxTokens)
	return e.ids
}

func firstChars(text []byte, chars int) []byte {
	end := 0
	for ; chars > 0 && len(text)-end > chars; chars-- {
		_, width := utf8.DecodeRune(text[end:])
		end += width
	}
	if chars > 0 {
		return text
	}
	return text[:end]
}

// embed writes the vector of text over the zeros of a padded row.
func (e *encoder) embed(m *Model, vector []float32, text []byte) {
	tokens := e.gather(m, e.tokenize(m, text))
	if tokens == 0 {
		return
	}
	sumRows(m.Type, vector, e.terms)
	divisor := float64(tokens)
	if m.Normalize {
		divisor = length(vector)
	}
	if divisor > minLength {
		factor := float32(1 / divisor)
		for i := range vector {
			vector[i] *= factor
		}
	}
}

// minLength keeps the inverse of a length within a float32.
const minLength = 1e-32

// gather makes a term of each distinct known token, and returns how many tokens the terms stand for. Code repeats
// itself, so this spares most of the rows. It overwrites ids.
func (e *encoder) gather(m *Model, ids []uint32) (tokens int) {
	counts, distinct := e.counts, 0
	for _, id := range ids {
		ids[distinct] = id
		distinct += int((counts[id] - 1) >> 31) // 1 for a new token, without a branch
		counts[id]++
	}
	terms, stride := slices.Grow(e.terms[:0], distinct), m.columns()*m.Type.Size()
	for _, id := range ids[:distinct] {
		count, row := counts[id], id
		if counts[id] = 0; id == m.Tokenizer.Unknown {
			continue
		}
		tokens += int(count)
		factor := float32(count)
		if len(m.mapping) > 0 {
			row = binary.LittleEndian.Uint32(m.mapping[4*id:])
		}
		if len(m.factors) > 0 {
			factor *= math.Float32frombits(binary.LittleEndian.Uint32(m.factors[4*id:]))
		}
		terms = append(terms, term{m.rows.Bytes(int(row)*stride, stride), factor})
	}
	e.terms = terms
	return tokens
}

// length returns the Euclidean length of a padded row.
func length(vector []float32) float64 {
	var a, b, c, d float64
	for ; len(vector) >= 4; vector = vector[4:] {
		a += float64(vector[0]) * float64(vector[0])
		b += float64(vector[1]) * float64(vector[1])
		c += float64(vector[2]) * float64(vector[2])
		d += float64(vector[3]) * float64(vector[3])
	}
	return math.Sqrt(a + b + c + d)
}
