package scan

import (
	"context"
	"encoding/binary"
	"math/bits"
	"slices"
	"sync"

	"sindexer/internal/files/source"
	"sindexer/internal/index/segment"
)

// Grams holds, for each indexed file, a Bloom filter of its short sequences of bytes. It sees what the index's words do
// not: punctuation, case and runs of three letters. At a fourteenth of the text it is too large to store, so a process
// that scans again and again fills it in the background. The zero value works, and nil holds nothing.
type Grams struct {
	mu        sync.Mutex
	bySegment map[*segment.Segment][]gramFilter
	bytes     int
	filling   bool
}

// maxGramBytes bounds the filters of one root. Further files go without.
const maxGramBytes = 256 << 20

// gramFilter has a power of two of words, or none if nothing is known.
type gramFilter []uint64

var isAlphanumeric = func() (table [256]uint32) {
	for c := range table {
		table[c] = uint32(bit('0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'))
	}
	return table
}()

// gramOf hashes the first three of four bytes if those are letters or digits, and otherwise all four.
func gramOf(four uint32) (hash uint64, isShort bool) {
	short := isAlphanumeric[byte(four)] & isAlphanumeric[byte(four>>8)] & isAlphanumeric[byte(four>>16)]
	return uint64(four&^(short*0xff000000)) * 0x9e3779b97f4a7c15 >> 32, short != 0
}

// eachGram calls visit with the hash of each sequence that lies wholly in a text.
func eachGram(text []byte, visit func(hash uint64)) {
	for ; len(text) >= 4; text = text[1:] {
		hash, _ := gramOf(binary.LittleEndian.Uint32(text))
		visit(hash)
	}
	if len(text) == 3 {
		if hash, isShort := gramOf(uint32(text[0]) | uint32(text[1])<<8 | uint32(text[2])<<16); isShort {
			visit(hash)
		}
	}
}

// fill returns the filter of a text, in the memory of f.
func (f gramFilter) fill(text []byte) gramFilter {
	const bytesPerWord, mostWords = 64, 1 << 14
	size := min(1<<bits.Len(uint(len(text)/bytesPerWord)), mostWords)
	f = append(f[:0], make([]uint64, size)...)
	last := uint64(size - 1)
	eachGram(text, func(hash uint64) { f[hash>>6&last] |= 1 << (hash & 63) })
	return segment.FoldFilter(f)
}

func (f gramFilter) hasAll(hashes []uint64) bool {
	for _, hash := range hashes {
		if f[hash>>6&uint64(len(f)-1)]&(1<<(hash&63)) == 0 {
			return false
		}
	}
	return true
}

// gramNeeds has for each clause, and each of its literals, the hashes of its sequences.
type gramNeeds [][][]uint64

func (n Needs) grams() (needs gramNeeds) {
	for _, c := range n {
		either := make([][]uint64, len(c))
		for i, l := range c {
			if !l.Folded {
				eachGram([]byte(l.Text), func(hash uint64) { either[i] = append(either[i], hash) })
			}
		}
		needs = append(needs, either)
	}
	return needs
}

func (f gramFilter) rulesOut(needs gramNeeds) bool {
	return len(f) > 0 && slices.ContainsFunc(needs, func(either [][]uint64) bool { return !slices.ContainsFunc(either, f.hasAll) })
}

// of returns the filters of each segment's files, or nil for a segment that has none yet.
func (g *Grams) of(segments []*segment.Segment) [][]gramFilter {
	filters := make([][]gramFilter, len(segments))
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
		g.bySegment = map[*segment.Segment][]gramFilter{}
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

func filtersOf(ctx context.Context, files []segment.File, reader *source.Reader) []gramFilter {
	filters := make([]gramFilter, len(files))
	var scratch gramFilter
	for i := 0; i < len(files) && ctx.Err() == nil; i++ {
		file, read := &files[i], reader.Read
		if file.Extracted || file.Skip != "" && !file.Summarized {
			continue
		} else if file.Verbatim {
			read = reader.ReadVerbatim
		}
		if text, err := read(file.Path); err == nil && text.Hash == file.Hash {
			scratch = scratch.fill(text.Bytes)
			filters[i] = slices.Clone(scratch)
		}
	}
	return filters
}

func sizeOf(filters []gramFilter) (bytes int) {
	for _, f := range filters {
		bytes += 8 * len(f)
	}
	return bytes
}
