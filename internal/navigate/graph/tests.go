package graph

import (
	"bytes"
	"cmp"
	"slices"

	"sindexer/bm25"
	"sindexer/internal/files/role"
	"sindexer/internal/index/segment"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/symbol"
)

// HoldsTestBlocks reports whether a file is one in which [lang.TestBlocks] are looked for. The languages without a
// grammar define such tests by their own patterns.
func HoldsTestBlocks(file *segment.File) bool {
	return file.Role&role.Test != 0 && lang.Named(file.Language).HasGrammar()
}

// OpenWithTests is [Graph.Open] for a reader: the file's definitions include its test blocks.
func (g *Graph) OpenWithTests(at bm25.Address) *File {
	f := g.Open(at)
	if f == nil || !HoldsTestBlocks(g.File(at)) {
		return f
	}
	return f.WithTestBlocks()
}

// WithTestBlocks returns the file with its test blocks among its definitions.
func (f *File) WithTestBlocks() *File {
	blocks := lang.TestBlocks(f.Text, f.regions())
	if len(blocks) == 0 {
		return f
	}
	with := *f
	with.Definitions = slices.Concat(f.Definitions, blocks)
	slices.SortStableFunc(with.Definitions, func(a, b symbol.Definition) int {
		return cmp.Or(cmp.Compare(a.Span.Start, b.Span.Start), cmp.Compare(b.Span.End, a.Span.End))
	})
	for i := range with.Definitions {
		d := &with.Definitions[i]
		for d.Parent = int32(i) - 1; d.Parent != symbol.NoParent && with.Definitions[d.Parent].Span.End < d.Span.End; {
			d.Parent = with.Definitions[d.Parent].Parent
		}
	}
	return &with
}

// TestsTitled returns the test blocks that have a title, by path and line.
func (g *Graph) TestsTitled(title string) (found []Entry) {
	postings := rarest(title, g.Corpus.Lookup)
	if postings == nil {
		return nil
	}
	for at := range g.Corpus.Each(postings, 0) {
		file := g.File(at)
		if !HoldsTestBlocks(file) || !g.inside(file) || g.ctx.Err() != nil || !bytes.Contains(g.texts.InOrder(at), []byte(title)) {
			continue
		}
		f, span := g.OpenWithTests(at), g.Chunk(at).Span
		for i := 0; f != nil && i < len(f.Definitions); i++ {
			if d := &f.Definitions[i]; d.Traits&symbol.Test != 0 && span.Start <= d.Name.Start && d.Name.Start < span.End && f.Name(int32(i)) == title {
				indexed := segment.Definition{Name: segment.NameHash([]byte(title)), Line: f.Line(d.Name.Start), Kind: d.Kind, Traits: d.Traits}
				found = append(found, Entry{Definition: indexed, At: at, File: file, Dialect: f.Dialect})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b Entry) int { return g.Compare(a.At, b.At) })
	return found
}
