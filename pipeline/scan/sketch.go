package scan

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"sync"

	"sindexer/pipeline/source"
	"sindexer/pipeline/walk"
)

// Sketches holds a Bloom filter of the six-byte sequences of each file that is too large for the index, so that a
// running server reads such a file only for a pattern that may be in it. The zero value works, and nil holds nothing.
type Sketches struct {
	byPath sync.Map
}

type sketch struct {
	stamp uint64
	// verbatimSize is the file's size if its bytes are its text, and otherwise 0.
	verbatimSize int
	bits         []uint64 // a power of two of them; none for a file without text
}

const gramBytes = 6

// bit returns where a sketch records the sequence that starts eight loaded bytes. Case is ignored.
func (s *sketch) bit(eight uint64) uint64 {
	return (eight | 0x2020202020202020) << (64 - 8*gramBytes) * 0x9e3779b97f4a7c15 >> (bits.LeadingZeros64(uint64(64*len(s.bits)-1)) & 63)
}

// eachBit calls visit with the bit of each sequence in text.
func (s *sketch) eachBit(text []byte, visit func(bit uint64)) {
	for ; len(text) >= 8; text = text[1:] {
		visit(s.bit(binary.LittleEndian.Uint64(text)))
	}
	for ; len(text) >= gramBytes; text = text[1:] {
		var padded [8]byte
		copy(padded[:], text)
		visit(s.bit(binary.LittleEndian.Uint64(padded[:])))
	}
}

func (c *Sketches) keep(t *Target, read source.Text) {
	if c == nil || t.stamp == 0 || c.current(t.File.Path, t.stamp) != nil {
		return
	}
	s, text := &sketch{stamp: t.stamp}, read.Bytes
	if read.Verbatim {
		s.verbatimSize = len(text)
	}
	if len(text) > 0 {
		const bytesPerWord, mostWords = 512, 1 << 17
		s.bits = make([]uint64, min(1<<bits.Len(uint(len(text)/bytesPerWord)), mostWords))
		s.eachBit(text, func(bit uint64) { s.bits[bit>>6] |= 1 << (bit & 63) })
	}
	c.byPath.Store(t.File.Path, s)
}

// keepOnly forgets the files that are gone or no longer too large.
func (c *Sketches) keepOnly(files []walk.Skip) {
	if c == nil {
		return
	}
	wanted := make(map[any]bool, len(files))
	for _, file := range files {
		wanted[file.Path] = true
	}
	for path := range c.byPath.Range {
		if !wanted[path] {
			c.byPath.Delete(path)
		}
	}
}

func (c *Sketches) current(path string, stamp uint64) *sketch {
	if value, ok := c.byPath.Load(path); ok && value.(*sketch).stamp == stamp {
		return value.(*sketch)
	}
	return nil
}

func (c *Sketches) verbatimSize(t *Target) int {
	if c != nil && t.stamp != 0 {
		if s := c.current(t.File.Path, t.stamp); s != nil {
			return s.verbatimSize
		}
	}
	return 0
}

// rulesOut reports whether a file is known to have no match.
func (c *Sketches) rulesOut(file walk.Skip, p *Pattern) bool {
	if c == nil {
		return false
	}
	s := c.current(file.Path, file.Stamp)
	return s != nil && (s.bits == nil || slices.ContainsFunc(p.clauses, func(c clause) bool { return !slices.ContainsFunc(c, s.mayHold) }))
}

func (s *sketch) mayHold(l literal) bool {
	if l.folded { // some letters have other cases beyond ASCII
		return true
	}
	all := true
	s.eachBit([]byte(l.text), func(bit uint64) { all = all && s.bits[bit>>6]&(1<<(bit&63)) != 0 })
	return all
}
