package graph

import (
	"bytes"
	"strings"

	"sindexer/internal/index/segment"
	"sindexer/internal/parse"
	"sindexer/internal/parse/symbol"
)

// Load returns an entry's definition in its whole file. It fails only if the file is changing.
func (g *Graph) Load(e Entry) (Symbol, bool) {
	if s, ok := g.Open(e.At).find(e); ok || e.Traits&symbol.Test == 0 {
		return s, ok
	}
	return g.OpenWithTests(e.At).find(e)
}

func (f *File) find(e Entry) (Symbol, bool) {
	if f == nil || e.Line < f.firstLine || e.Line-f.firstLine >= len(f.lineStarts) {
		return Symbol{}, false
	}
	line := f.LineSpan(f.lineStarts[e.Line-f.firstLine])
	for i := range f.Definitions {
		d := &f.Definitions[i]
		if d.Name.Start >= line.Start && d.Name.Start <= line.End && d.Kind == e.Kind && segment.NameHash(d.Name.Of(f.Text)) == e.Name {
			return Symbol{f, int32(i)}, true
		}
	}
	return Symbol{}, false
}

// Describe is Load for a caller that looks at nothing but the definition and those around it. Where it can,
// it parses only the chunks of the outermost of them.
func (g *Graph) Describe(e Entry) (Symbol, bool) {
	if e.File.Chunks == 1 || e.File.Category != parse.Code || g.cache.get(cacheKey{e.File.Path, e.File.Hash}) != nil {
		return g.Load(e)
	}
	text, chunks := g.texts.Whole(e.At), g.Segments[e.At.Segment]
	if text == nil {
		return Symbol{}, false
	}
	goesOn := func(number int) bool { // with what the chunk before has begun
		chunk, before := chunks.Chunk(number), chunks.Chunk(number-1)
		return strings.IndexByte(" \t})]", text[chunk.Span.Start]) >= 0 || len(before.Symbol) > 0 && bytes.HasPrefix(chunk.Symbol, before.Symbol) &&
			(len(chunk.Symbol) == len(before.Symbol) || chunk.Symbol[len(before.Symbol)] == '.')
	}
	first, end := chunks.Index.ChunksOf(e.At.Document)
	from, to := e.At.Chunk, e.At.Chunk+1
	for from > first && goesOn(from) {
		from--
	}
	for to < end && goesOn(to) {
		to++
	}
	if 2*(to-from) > end-first {
		return g.Load(e)
	}
	chunk := chunks.Chunk(from)
	excerpt := Parse(e.File.Path, text[chunk.Span.Start:chunks.Chunk(to-1).Span.End])
	excerpt.firstLine = chunk.StartLine
	if s, ok := excerpt.find(e); ok && s.isWholeIn(&chunk, e) {
		return s, true
	}
	return g.Load(e)
}

// isWholeIn reports whether a definition of an excerpt is as it would be in the whole file: it agrees with the index,
// and lies in nothing that starts before the excerpt's first chunk.
func (s Symbol) isWholeIn(chunk *segment.Chunk, e Entry) bool {
	d := s.Definition()
	if d.Traits != e.Traits || s.ownerHash(s.Index) != e.Owner {
		return false
	}
	outermost := s.Index
	for s.Definitions[outermost].Parent != symbol.NoParent {
		outermost = s.Definitions[outermost].Parent
	}
	name := s.Definitions[outermost].Name
	for indexed := range chunk.Definitions() {
		if indexed.Name == segment.NameHash(name.Of(s.Text)) && indexed.Line == s.Line(name.Start) {
			return indexed.Owner == s.ownerHash(outermost) && (indexed.Owner == noOwner || s.Dialect.Name == "go")
		}
	}
	return false
}

func (f *File) ownerHash(definition int32) uint16 { return hashOf(f.Owner(definition)) }

// noOwner is the Owner of a definition at the top level.
var noOwner = hashOf("")

func hashOf(owner string) uint16 { return segment.OwnerHash([]byte(owner)) }
