package scan

import (
	"encoding/binary"
	"math/bits"
	"sync"

	"sindexer/internal/files/walk"
)

// Sketches holds a Bloom filter of the six-byte sequences of each file that is too large for the index, so that a
// running server reads such a file only for a pattern that may be in it. The zero value works, and nil holds nothing.
type Sketches struct {
	byPath sync.Map
	// begun holds the paths that are being sketched, so that concurrent searches make one sketch of a file.
	begun sync.Map
}

type sketch struct {
	stamp uint64
	// cleanHash is the hash of the text if it has nothing to mask, and otherwise 0.
	cleanHash uint64
	bits      []uint64 // a power of two of them; none for a file without text
	// tail is the end of what has been written, with which the next sequences start.
	tail []byte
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

// Write records the next piece of the text.
func (s *sketch) Write(text []byte) (int, error) {
	set := func(bit uint64) { s.bits[bit>>6] |= 1 << (bit & 63) }
	s.tail = append(s.tail, text[:min(len(text), gramBytes)]...)
	s.eachBit(s.tail, set)
	if len(text) > gramBytes {
		s.eachBit(text, set)
		s.tail = append(s.tail[:0], text[len(text)-gramBytes:]...)
	}
	s.tail = s.tail[max(0, len(s.tail)-gramBytes):]
	return len(text), nil
}

// begin returns an empty sketch for a target's text of about a size, or nil if none is wanted. Pass it to end.
func (c *Sketches) begin(t *Target, size int64) *sketch {
	if t.stamp == 0 || c == nil || c.current(t.File.Path, t.stamp) != nil {
		return nil
	}
	if _, taken := c.begun.LoadOrStore(t.File.Path, true); taken {
		return nil
	}
	s := &sketch{stamp: t.stamp}
	if size > 0 {
		const bytesPerWord, mostWords = 512, 1 << 17
		s.bits = make([]uint64, min(1<<bits.Len64(uint64(size/bytesPerWord)), mostWords))
	}
	return s
}

// end keeps a sketch if it has seen the whole text.
func (c *Sketches) end(t *Target, s *sketch, isWhole bool) {
	if isWhole {
		c.byPath.Store(t.File.Path, s)
	}
	c.begun.Delete(t.File.Path)
}

// keep sketches a text that is held whole.
func (c *Sketches) keep(t *Target, text []byte, cleanHash uint64) {
	if s := c.begin(t, int64(len(text))); s != nil {
		_, _ = s.Write(text)
		s.cleanHash = cleanHash
		c.end(t, s, true)
	}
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

func (c *Sketches) cleanHash(t *Target) uint64 {
	if c != nil && t.stamp != 0 {
		if s := c.current(t.File.Path, t.stamp); s != nil {
			return s.cleanHash
		}
	}
	return 0
}

// rulesOut reports whether a file is known to have no match.
func (c *Sketches) rulesOut(file walk.Skip, needs Needs) bool {
	if c == nil {
		return false
	}
	s := c.current(file.Path, file.Stamp)
	return s != nil && (s.bits == nil || !needs.metBy(s.mayHold))
}

func (s *sketch) mayHold(l literal) bool {
	if l.Folded { // some letters have other cases beyond ASCII
		return true
	}
	all := true
	s.eachBit([]byte(l.Text), func(bit uint64) { all = all && s.bits[bit>>6]&(1<<(bit&63)) != 0 })
	return all
}
