package bm25

import (
	"bytes"
	"math/bits"
)

// Fits reports whether the header agrees with the size of the source and with a number of documents.
func (s *Segment) Fits(size, documents int) bool {
	return s.documents == documents && s.documents <= MaxDocuments && s.chunks <= MaxChunks && s.postings <= size
}

// IsSound reads all of a segment, and reports whether it is well formed. Like any reader it may panic if it is not.
func (s *Segment) IsSound() bool {
	for chunk := range s.chunks {
		document := s.DocumentOf(chunk)
		if first, end := s.ChunksOf(document); document >= s.documents || chunk < first || chunk >= end {
			return false
		}
	}
	var previous []byte
	for block := range s.blocks {
		for e := s.entries(block); e.next(); previous = append(previous[:0], e.term()...) {
			limit := s.chunks
			if e.isTitle() {
				limit = s.documents
			}
			if postings := e.postings(); bytes.Compare(previous, e.term()) >= 0 || !postings.isSound(limit) ||
				e.documents < 1 || e.documents > e.count {
				return false
			}
		}
	}
	return true
}

// isSound reports whether the postings rise and stay below a limit.
func (c *container) isSound(limit int) bool {
	if c.dense {
		count := 0
		for i := range len(c.ids) / bitmapStride {
			if uint16At(c.ids[bitmapStride*i+8:], 0) != count {
				return false
			}
			count += bits.OnesCount64(c.word(i))
		}
		if count != len(c.marks) {
			return false
		}
	}
	last := -1
	for id := range c.all {
		if id <= last {
			return false
		}
		last = id
	}
	return last < limit
}
