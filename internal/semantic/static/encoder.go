package static

import (
	"encoding/binary"
	"math"
	"math/bits"
	"unicode/utf8"

	"sindexer/internal/semantic/subword"
)

// encoder is one goroutine's buffers for one model. It does not point to the model, which would keep it mapped.
type encoder struct {
	tokenizer *subword.Tokenizer
	ids       []uint32
	// counts has a zero for each token between two texts.
	counts []uint32
	terms  []term
}

func newEncoder(m *Model) *encoder {
	return &encoder{tokenizer: subword.New(m.Tokenizer, m.vocabulary), counts: make([]uint32, m.Tokenizer.Tokens)}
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
	tokens := e.gather(m, e.tally(e.tokenize(m, text)))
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

// tally counts the ids, and returns each one once. Code repeats itself, so this spares most of the rows.
// It overwrites ids.
func (e *encoder) tally(ids []uint32) []uint32 {
	distinct := 0
	for start := 0; start < len(ids); start += 64 {
		block := ids[start:min(start+64, len(ids))]
		for fresh := countBlock(e.counts, block); fresh != 0; fresh &= fresh - 1 {
			ids[distinct] = block[bits.TrailingZeros64(fresh)]
			distinct++
		}
	}
	return ids[:distinct]
}

// countBlock counts up to 64 ids, and returns a bit for each that had not been counted before. It takes four at a
// time, for the reason given in package subword: a load may have to wait for the addresses of all earlier stores.
func countBlock(counts, ids []uint32) (fresh uint64) {
	count := func(id uint32) uint64 {
		before := counts[id]
		counts[id] = before + 1
		return (uint64(before) - 1) >> 63
	}
	i := 0
	for ; i+4 <= len(ids); i += 4 {
		four := ids[i : i+4]
		a, b, c, d := four[0], four[1], four[2], four[3]
		fresh |= (count(a) | count(b)<<1 | count(c)<<2 | count(d)<<3) << (i % 64)
	}
	for ; i < len(ids); i++ {
		fresh |= count(ids[i]) << (i % 64)
	}
	return fresh
}

// gather makes a term of each tallied token that is known, and returns how many tokens the terms stand for.
func (e *encoder) gather(m *Model, distinct []uint32) (tokens int) {
	counts, terms, stride := e.counts, e.terms[:0], m.columns()*m.Type.Size()
	for _, id := range distinct {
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
