package unityproject

import (
	"fmt"
	"iter"
	"sort"

	"sindexer/bm25"
	"sindexer/internal/index/segment"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/unity"
)

// Hotfixes returns the xLua hotfixes of a C# member, or of the members of a class.
func (p *Project) Hotfixes(name string) (lines []Line) {
	for at, h := range p.hotfixes(name) {
		chunk := p.Chunk(at)
		lines = append(lines, Line{
			File: at, Number: h.Line, Offset: int(chunk.Span.Start), Symbol: string(chunk.Symbol),
			Text: fmt.Sprintf("xLua hotfix of %s.%s", h.Class, h.Method),
		})
	}
	return lines
}

// hotfixes yields each with the address of its chunk.
func (p *Project) hotfixes(name string) iter.Seq2[bm25.Address, unity.Hotfix] {
	mayHoldLua := func(file *segment.File) bool { return file.Language == lang.Lua.Name || isCSharp(file) }
	return func(yield func(bm25.Address, unity.Hotfix) bool) {
		for _, at := range p.holders(mayHoldLua, "hotfix", unity.SimpleName(name)) {
			find := unity.Hotfixes
			if isCSharp(p.File(at)) {
				find = unity.EmbeddedHotfixes
			}
			for _, h := range find(p.Texts.Whole(at)) {
				if h.Replaces(name) && !yield(p.chunkOnLine(at, h.Line), h) {
					return
				}
			}
		}
	}
}

func (p *Project) chunkOnLine(at bm25.Address, line int) bm25.Address {
	s := p.Segments[at.Segment]
	first, end := s.Index.ChunksOf(at.Document)
	at.Chunk = first + sort.Search(end-first-1, func(i int) bool { return s.Chunk(first+i+1).StartLine > line })
	return at
}
