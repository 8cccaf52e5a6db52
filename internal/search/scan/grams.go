package scan

import (
	"context"
	"slices"
	"sync"

	"github.com/RoaringBitmap/roaring/v2"

	"sindexer/internal/files/source"
	"sindexer/internal/index/grams"
	"sindexer/internal/index/segment"
)

// Grams holds, for each indexed file, a Bloom filter of its short sequences of bytes. It sees what the index's words do
// not: punctuation, case and runs of three letters. It is too large to store, so a process
// that scans again and again fills it in the background. The zero value works, and nil holds nothing.
type Grams struct {
	mu        sync.Mutex
	bySegment map[*segment.Segment][]grams.Short
	bytes     int
	filling   bool
}

// maxGramBytes bounds the filters of one root. Further files go without.
const maxGramBytes = 256 << 20

// gramNeeds has for each clause, and each of its literals, the hashes of its sequences.
type gramNeeds [][][]uint64

func (n Needs) hashes() (needs gramNeeds) {
	const mostLiterals, longest = 256, 64 // each hash takes a pass over the files that are left
	literals := 0
	for _, c := range n {
		if literals+len(c) > mostLiterals {
			continue
		}
		literals += len(c)
		either := make([][]uint64, len(c))
		for i, l := range c {
			if !l.Folded {
				either[i] = grams.HashesOf(l.Text[:min(len(l.Text), longest)])
			}
		}
		needs = append(needs, either)
	}
	return needs
}

// passing returns those of so many files whose filters, if there are any, meet the needs.
func (needs gramNeeds) passing(files int, filters []grams.Short) *roaring.Bitmap {
	set := slices.Repeat([]uint64{1<<64 - 1}, files/64+1)
	set[files/64] = 1<<(files%64) - 1
	for i := 0; i < len(needs) && filters != nil; i++ {
		meeting, having := make([]uint64, len(set)), make([]uint64, len(set))
		for _, hashes := range needs[i] {
			copy(having, set)
			grams.Narrow(having, filters, hashes)
			for at, word := range having {
				meeting[at] |= word
			}
		}
		set = meeting
	}
	return roaring.FromDense(set, false)
}

// of returns the filters of each segment's files, or nil for a segment that has none yet.
func (g *Grams) of(segments []*segment.Segment) [][]grams.Short {
	filters := make([][]grams.Short, len(segments))
	if g != nil {
		g.mu.Lock()
		defer g.mu.Unlock()
		for i, s := range segments {
			filters[i] = g.bySegment[s]
		}
	}
	return filters
}

// Follow forgets all other segments, and returns the work of making the filters that these lack, or nil if there is
// none or it is under way. That work reads the files, and nothing that is mapped.
func (g *Grams) Follow(segments []*segment.Segment, reader source.Reader) (work func(context.Context)) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for s, filters := range g.bySegment {
		if !slices.Contains(segments, s) {
			delete(g.bySegment, s)
			g.bytes -= sizeOf(filters)
		}
	}
	if g.filling || len(g.bySegment) == len(segments) || g.bytes >= maxGramBytes {
		return nil
	}
	if g.filling = true; g.bySegment == nil {
		g.bySegment = map[*segment.Segment][]grams.Short{}
	}
	lacking := slices.DeleteFunc(slices.Clone(segments), func(s *segment.Segment) bool { return g.bySegment[s] != nil })
	return func(ctx context.Context) {
		reader.MaxFileSize = source.LargestCode
		for i, s := range lacking {
			filters := filtersOf(ctx, s.Files, &reader)
			g.mu.Lock()
			g.bySegment[s], g.bytes = filters, g.bytes+sizeOf(filters)
			goesOn := i+1 < len(lacking) && g.bytes < maxGramBytes && ctx.Err() == nil
			g.filling = goesOn
			if g.mu.Unlock(); !goesOn {
				return
			}
		}
	}
}

func filtersOf(ctx context.Context, files []segment.File, reader *source.Reader) []grams.Short {
	filters := make([]grams.Short, len(files))
	var scratch grams.Short
	for i := 0; i < len(files) && ctx.Err() == nil; i++ {
		file, read := &files[i], reader.Read
		if file.Extracted || file.Skip != "" && !file.Summarized {
			continue
		} else if file.Verbatim {
			read = reader.ReadVerbatim
		}
		if text, err := read(file.Path); err == nil && text.Hash == file.Hash {
			scratch = scratch.Fill(text.Bytes)
			filters[i] = slices.Clone(scratch)
		}
	}
	return filters
}

func sizeOf(filters []grams.Short) (bytes int) {
	for _, f := range filters {
		bytes += 8 * len(f)
	}
	return bytes
}
