package graph

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"strings"

	"sindexer/bm25"
	"sindexer/parse"
	"sindexer/parse/symbol"
	"sindexer/pipeline/graph/imports"
	"sindexer/pipeline/segment"
)

// Entry is what the index knows of a definition.
type Entry struct {
	segment.Definition
	// At is the chunk that holds its name.
	At   bm25.Address
	File *segment.File
}

// Symbol is a definition in a parsed file.
type Symbol struct {
	*File
	Index int32
}

// Definition returns the definition itself.
func (s Symbol) Definition() *symbol.Definition { return &s.Definitions[s.Index] }

func (g *Graph) entriesAt(at bm25.Address) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		file, chunk := g.File(at), g.Chunk(at)
		for definition := range chunk.Definitions() {
			if !yield(Entry{definition, at, file}) {
				return
			}
		}
	}
}

// named returns the definitions of a plain name, the likeliest to be meant first. The list is shared.
func (g *Graph) named(name string) []Entry {
	found, ok := g.entries[name]
	if ok {
		return found
	}
	hash := segment.NameHash([]byte(name))
	add := func(at bm25.Address) {
		if !g.inside(g.File(at)) {
			return
		}
		for e := range g.entriesAt(at) {
			if e.Name == hash {
				found = append(found, e)
			}
		}
	}
	if words := bm25.Words(name); len(words) > 0 {
		for at := range g.Corpus.Each(g.Corpus.Lookup(words[0].Head()), segment.Defined) {
			add(at)
		}
	} else {
		g.eachChunk(add)
	}
	slices.SortStableFunc(found, compareEntries)
	g.entries[name] = found
	return found
}

// standing is higher for a definition that is likelier to be what a name means.
func (e *Entry) standing() (standing int) {
	for _, merit := range [...]bool{
		e.File.Category == parse.Code, e.File.Role == 0, e.Traits&symbol.Declaration == 0, e.Kind != symbol.Extension,
		e.Kind.IsType() || e.Kind.IsCallable() || e.Kind == symbol.Macro, e.Kind.IsType(), e.Traits&symbol.Exported != 0,
		e.Kind != symbol.Method,
	} {
		if standing <<= 1; merit {
			standing++
		}
	}
	return standing<<8 - strings.Count(e.File.Path, "/")
}

func compareEntries(a, b Entry) int {
	if a.File == b.File {
		return cmp.Or(b.standing()-a.standing(), a.Line-b.Line)
	}
	return cmp.Or(b.standing()-a.standing(), strings.Compare(a.File.Path, b.File.Path))
}

// SortNear puts the definitions nearest to a file or folder first, and otherwise keeps their order.
func SortNear(entries []Entry, anchor string) {
	near := func(e Entry) int {
		return max(closeness(anchor, e.File.Path), closeness(anchor+"/", e.File.Path))
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return near(b) - near(a) })
}

// Definitions returns the definitions of a name, which may be qualified, the likeliest to be meant first.
func (g *Graph) Definitions(name Name) []Entry { return g.inScope(g.named(name.Base), name.Scope) }

// inScope returns a new list of the entries that fit a qualifier best.
func (g *Graph) inScope(entries []Entry, scope string) (fitting []Entry) {
	qualifiers := wordsOf(scope)
	if len(qualifiers) == 0 {
		return slices.Clone(entries)
	}
	last := qualifiers[len(qualifiers)-1]
	owner, mentions, best := segment.OwnerHash([]byte(last)), rarest(last, g.Corpus.Lookup), 1
	for _, e := range entries {
		if e.Owner != owner && !strings.Contains(e.File.Path, last) && (mentions == nil || mentions.MarkAt(e.At) == 0) {
			continue
		}
		s, ok := g.Describe(e)
		if !ok {
			continue
		}
		if fit := s.fit(scope, qualifiers); fit > best {
			best, fitting = fit, append(fitting[:0], e)
		} else if fit == best {
			fitting = append(fitting, e)
		}
	}
	return fitting
}

// fit says how well a qualifier describes where a definition is, or 0 if it does not. Its last part must be the
// owner, or else the file or one of the folders; the parts before that only tell namesakes apart.
func (s Symbol) fit(scope string, qualifiers []string) (fit int) {
	const byFolderAbove, byOuterScope, byModule, byOwner, byPath, byEachPart = 1, 2, 3, 4, 5, 8
	owners := wordsOf(s.Scope(s.Index) + " " + ParseName(s.Name(s.Index)).Scope)
	places, last := wordsOf(imports.Stem(s.Path)), qualifiers[len(qualifiers)-1]
	switch kind := s.Definition().Kind; {
	case s.Path == scope || strings.HasSuffix(s.Path, "/"+scope):
		return byPath + byEachPart*len(qualifiers)
	case len(owners) > 0 && owners[len(owners)-1] == last:
		fit = byOwner
	case slices.Contains(owners, last):
		fit = byOuterScope
	case !slices.Contains(places, last):
		return 0
	case !isMember(kind) && (places[len(places)-1] == last || path.Base(path.Dir(s.Path)) == last):
		fit = byModule
	default:
		fit = byFolderAbove
	}
	outer := qualifiers[:len(qualifiers)-1]
	if len(outer) > 0 && strings.HasSuffix("/"+path.Dir(s.Path), "/"+strings.Join(outer, "/")) {
		fit += byEachPart
	}
	for _, qualifier := range outer {
		if slices.Contains(owners, qualifier) || slices.Contains(places, qualifier) {
			fit += byEachPart
		}
	}
	return fit
}

func isMember(kind symbol.Kind) bool {
	return kind == symbol.Method || kind == symbol.Field || kind == symbol.Property
}

// Load returns an entry's definition in its whole file. It fails only if the file is changing.
func (g *Graph) Load(e Entry) (Symbol, bool) { return g.Open(e.At).find(e) }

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

// Describe is Load for a caller that looks at nothing but the definition and those around it. Of a large file it
// parses only two chunks, if they hold all that.
func (g *Graph) Describe(e Entry) (Symbol, bool) {
	const smallFile = 8 << 10
	_, end := g.Segments[e.At.Segment].Index.PassagesOf(e.At.Document)
	if e.File.Size <= smallFile || e.File.Category != parse.Code || g.cache.get(cacheKey{e.File.Path, e.File.Hash}) != nil {
		return g.Load(e)
	}
	text, next := g.texts.Whole(e.At), e.At
	if text == nil {
		return Symbol{}, false
	}
	next.Passage = min(next.Passage+1, end-1)
	chunk := g.Chunk(e.At)
	excerpt := Parse(e.File.Path, text[chunk.Span.Start:g.Chunk(next).Span.End])
	excerpt.firstLine = chunk.StartLine
	if s, ok := excerpt.find(e); ok && s.isWholeIn(&chunk, e) {
		return s, true
	}
	return g.Load(e)
}

// isWholeIn reports whether a definition of an excerpt is as it would be in the whole file: it agrees with the index,
// ends in the excerpt's first chunk, and lies in nothing that starts before that.
func (s Symbol) isWholeIn(chunk *segment.Chunk, e Entry) bool {
	d := s.Definition()
	if d.Traits != e.Traits || d.Span.End > chunk.Span.End-chunk.Span.Start || s.ownerHash(s.Index) != e.Owner {
		return false
	}
	outermost := s.Index
	for s.Definitions[outermost].Parent != symbol.NoParent {
		outermost = s.Definitions[outermost].Parent
	}
	name := s.Definitions[outermost].Name
	for indexed := range chunk.Definitions() {
		if indexed.Name == segment.NameHash(name.Of(s.Text)) && indexed.Line == s.Line(name.Start) {
			return indexed.Owner == s.ownerHash(outermost) && (indexed.Owner == hashOf("") || s.Dialect.Name == "go")
		}
	}
	return false
}

func (f *File) ownerHash(definition int32) uint16 { return hashOf(f.Owner(definition)) }

func hashOf(owner string) uint16 { return segment.OwnerHash([]byte(owner)) }
