package scan

import (
	"sync"

	"sindexer/internal/files/walk"
	"sindexer/internal/index/grams"
)

// Sketches holds a filter of the sequences in each file that is too large for the index and has no summary, so that a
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
	// Long is what the text is written to. After that only words is set, or neither for a file without text.
	*grams.Long
	words []uint64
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
		s.Long = grams.NewLong(size)
	}
	return s
}

// end keeps a sketch if it has seen the whole text.
func (c *Sketches) end(t *Target, s *sketch, isWhole bool) {
	if s.Long != nil {
		s.words, s.Long = s.Words(), nil
	}
	if isWhole {
		c.byPath.Store(t.File.Path, s)
	}
	c.begun.Delete(t.File.Path)
}

// keep sketches a text that is held whole.
func (c *Sketches) keep(t *Target, text []byte, cleanHash uint64) {
	if s := c.begin(t, int64(len(text))); s != nil {
		if len(text) > 0 {
			_, _ = s.Write(text)
		}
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

// cleanHash returns the hash of a text that is known to have nothing to mask, or 0.
func (c *Sketches) cleanHash(t *Target) uint64 {
	if t.File.Summarized && t.File.Verbatim {
		return t.File.Hash
	}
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
	return s != nil && (s.words == nil || !needs.metBy(s.mayHold))
}

func (s *sketch) mayHold(l literal) bool {
	return grams.MayContain(l.Text, len(s.words), func(i int) uint64 { return s.words[i] })
}
