package bm25

import (
	"math/bits"
	"sync"
)

// windowChunks keeps a window's scores in the processor's first cache.
const windowChunks = 4096

// window scores a run of a segment's chunks. It starts at a multiple of 64.
type window struct {
	segment         *Segment
	start, end      int
	lengths, owners []byte

	// These two are all zero between uses.
	scores  [windowChunks]uint32
	touched [windowChunks / 64]uint64

	candidates [windowChunks]candidate
	marks      [windowChunks]byte
}

var windows = sync.Pool{New: func() any { return new(window) }}

// candidate is a chunk, by its offset in the window, with its score so far.
type candidate struct{ offset, score uint32 }

// cursor is a clause's place in one segment.
type cursor struct {
	*container
	impacts       *Impacts
	weight, bound uint32
	title         bool
	// next is a posting that does not lie after the first one still to be read.
	next int
}

// accumulate adds a clause to the score of every chunk that it occurs in.
func (w *window) accumulate(c *cursor) {
	table, weight, lengths, marks := &c.impacts.table, c.weight, w.lengths, c.marks
	add := func(offset int, mark byte) {
		w.scores[offset%windowChunks] += weight * uint32(table[lengths[offset]%lengthClasses][mark])
	}
	touch := func(offset int) { w.touched[uint(offset)%windowChunks/64] |= 1 << (offset & 63) }
	switch {
	case c.title:
		last := uint16At(w.owners, len(lengths)-1)
		c.next, _ = c.seek(c.next, uint16At(w.owners, 0))
		for i := c.next; i < len(marks) && uint16At(c.ids, i) <= last; i++ {
			first, end := w.segment.ChunksOf(uint16At(c.ids, i))
			for offset := max(first-w.start, 0); offset < min(end, w.end)-w.start; offset++ {
				add(offset, marks[i])
				touch(offset)
			}
		}
	case c.dense:
		i := c.next
		for at := range bitmapWords(len(lengths)) {
			word := c.word(w.start/64 + at)
			for w.touched[at] |= word; word != 0; word &= word - 1 {
				add(at<<6|bits.TrailingZeros64(word), marks[i])
				i++
			}
		}
		c.next = i
	default:
		i, ids, start := c.next, c.ids, w.start
		for ; i < len(marks); i++ {
			offset := uint16At(ids, i) - start
			if uint(offset) >= uint(len(lengths)) {
				break
			}
			add(offset, marks[i])
			touch(offset)
		}
		c.next = i
	}
}

// gather returns the chunks that have at least a score, and clears the scores.
func (w *window) gather(least uint32) []candidate {
	n := 0
	for i, word := range w.touched[:bitmapWords(len(w.lengths))] {
		for ; word != 0; word &= word - 1 {
			offset := uint32(i<<6|bits.TrailingZeros64(word)) % windowChunks
			score := w.scores[offset]
			w.scores[offset], w.candidates[n] = 0, candidate{offset, score}
			n += reaches(score, least)
		}
	}
	clear(w.touched[:])
	return w.candidates[:n]
}

// reaches is 1 or 0. Counting with it avoids a branch that could not be predicted.
func reaches(score, least uint32) int { return int((uint64(least) - 1 - uint64(score)) >> 63) }

// probe adds a clause to the candidates' scores, and keeps those that then have at least a score.
func (w *window) probe(c *cursor, candidates []candidate, least uint32) []candidate {
	table, n := &c.impacts.table, 0
	keep := func(p candidate, mark byte) {
		p.score += c.weight * uint32(table[w.lengths[p.offset]%lengthClasses][mark])
		candidates[n] = p
		n += reaches(p.score, least)
	}
	if c.dense {
		for _, p := range candidates {
			keep(p, c.denseMark(w.start+int(p.offset)))
		}
		return candidates[:n]
	}
	idOf := func(p candidate) int {
		if c.title {
			return uint16At(w.owners, int(p.offset))
		}
		return w.start + int(p.offset)
	}
	first, last := idOf(candidates[0]), idOf(candidates[len(candidates)-1])
	c.next, _ = c.seek(c.next, first)
	// Laying out a few postings for each candidate costs less than a search for it.
	const postingsPerSearch = 8
	if end, _ := c.seek(c.next, last+1); end-c.next <= postingsPerSearch*len(candidates) && last-first < windowChunks {
		clear(w.marks[:last-first+1])
		for i := c.next; i < end; i++ {
			w.marks[uint(uint16At(c.ids, i)-first)%windowChunks] = c.marks[i]
		}
		for _, p := range candidates {
			keep(p, w.marks[uint(idOf(p)-first)%windowChunks])
		}
		return candidates[:n]
	}
	for _, p := range candidates {
		mark, found := byte(0), false
		if c.next, found = c.seek(c.next, idOf(p)); found {
			mark = c.marks[c.next]
		}
		keep(p, mark)
	}
	return candidates[:n]
}
