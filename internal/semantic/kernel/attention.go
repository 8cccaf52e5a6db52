package kernel

import (
	"math"
	"slices"
)

const (
	// Lanes is how many queries attend at once. Each has a column to itself, so softmax never works across a register.
	Lanes = 32
	// KeyPadding is how many rows of any content must follow a head's keys.
	KeyPadding  = productRows
	productRows = 8
)

// Head is one head of attention over one text. Each slice has Size numbers for a token.
type Head struct {
	Queries, Keys, Values []float32
	Size, Tokens          int
	// Reach is how far a token sees to each side.
	Reach int
}

// Attention holds the buffers for attending. The zero value works.
type Attention struct {
	columns, scores []float32
	sums            [Lanes]float32
}

// Attend writes the results for the first count tokens, each stride after the one before.
func (a *Attention) Attend(out []float32, stride int, h Head, count int) {
	a.columns = slices.Grow(a.columns[:0], h.Size*Lanes)[:h.Size*Lanes]
	a.scores = slices.Grow(a.scores[:0], (h.Tokens+KeyPadding)*Lanes)
	columns, scale := a.columns, float32(math.Log2E/math.Sqrt(float64(h.Size)))
	for first := 0; first < count; first += Lanes {
		lanes := min(Lanes, count-first)
		for lane := range lanes {
			for i, x := range h.Queries[(first+lane)*h.Size:][:h.Size] {
				columns[i*Lanes+lane] = x * scale
			}
		}
		from, to := max(first-h.Reach, 0), min(first+lanes+h.Reach, h.Tokens)
		scores := a.scores[:(to-from)*Lanes]
		for key := from; key < to; key += productRows {
			fastest.product(scores[(key-from)*Lanes:][:productRows*Lanes], h.Keys[key*h.Size:][:productRows*h.Size], h.Size, 1, columns)
		}
		for key := from; key < to; key++ {
			row := scores[(key-from)*Lanes:][:lanes]
			if before := key - h.Reach - first; before > 0 {
				copy(row[:before], hidden[:])
			}
			if after := key + h.Reach + 1 - first; after < lanes {
				copy(row[after:], hidden[:])
			}
		}
		fastest.exponentials(scores, &a.sums)
		for i := 0; i < h.Size; i += productRows {
			fastest.product(columns[i*Lanes:][:productRows*Lanes], h.Values[from*h.Size+i:to*h.Size], 1, h.Size, scores)
		}
		for lane := range lanes {
			result, factor := out[(first+lane)*stride:][:h.Size], 1/a.sums[lane]
			for i := range result {
				result[i] = columns[i*Lanes+lane] * factor
			}
		}
		clear(columns) // lanes that stay unused must not grow without bound
	}
}

// hidden are the scores of keys that are out of reach.
var hidden = [Lanes]float32(slices.Repeat([]float32{-1e30}, Lanes))
