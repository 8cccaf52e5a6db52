package graph

import (
	"iter"
	"path"
	"slices"
	"strings"

	"sindexer/bm25"
	"sindexer/internal/index/segment"
	"sindexer/internal/lazy"
	"sindexer/internal/navigate/modules"
	"sindexer/internal/parse"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/symbol"
)

// Entry is what the index knows of a definition.
type Entry struct {
	segment.Definition
	// At is the chunk that holds its name.
	At      bm25.Address
	File    *segment.File
	Dialect *lang.Language
	// Local says that it lies in a function, where no other file can name it.
	Local bool
	// standing is set in a list that is to be sorted; see [Entry.rated].
	standing int
}

// isOneWith reports whether two definitions of a name are overloads, parts or variants of one thing.
func (e *Entry) isOneWith(other *Entry) bool {
	return e.Owner == other.Owner && (e.File == other.File || e.Traits&other.Traits&symbol.Partial != 0 ||
		sameFolder(e.File.Path, other.File.Path) && e.Dialect.Has(lang.FolderPackages))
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
		d := lang.Named(file.Language)
		for definition := range chunk.Definitions() {
			isLocal := (chunk.Kind == symbol.Function || chunk.Kind == symbol.Method) && !isMember(definition.Kind) &&
				definition.Owner == segment.OwnerHash(chunk.Symbol) && definition.Name != segment.NameHash(chunk.Symbol)
			if !yield(Entry{definition, at, file, d, isLocal, 0}) {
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
	var term string
	if words := bm25.Words(name); len(words) > 0 {
		term = words[0].Head()
	} else {
		term = segment.OperatorTerm([]byte(name))
	}
	for at := range g.Corpus.Each(g.Corpus.Lookup(term), segment.Defined) {
		if !g.inside(g.File(at)) {
			continue
		}
		for e := range g.entriesAt(at) {
			if e.Name == hash {
				found = append(found, e.rated())
			}
		}
	}
	slices.SortStableFunc(found, compareEntries)
	g.entries[name] = found
	return found
}

// rated sets the standing, which is higher for a definition that is likelier to be what a name means.
func (e Entry) rated() Entry {
	standing := 0
	for _, merit := range [...]bool{
		e.File.Category == parse.Code, e.File.Role == 0, !e.Local, e.Traits&symbol.Declaration == 0, e.Kind != symbol.Extension,
		e.Kind.IsType() || e.Kind.IsCallable() || e.Kind == symbol.Macro, e.Kind.IsType(), e.isPublic(),
		e.Kind != symbol.Method, e.Traits&symbol.Documented != 0,
	} {
		if standing <<= 1; merit {
			standing++
		}
	}
	e.standing = standing<<8 - strings.Count(e.File.Path, "/")
	return e
}

// isPublic reports whether other files can name a definition. In C that includes all that a header holds.
func (e *Entry) isPublic() bool {
	if e.Dialect.Family != "c" || isMember(e.Kind) {
		return e.Traits&symbol.Exported != 0
	}
	return !strings.HasPrefix(path.Ext(e.File.Path), ".c") || e.Traits&symbol.Static == 0 && e.Kind != symbol.Macro
}

func compareEntries(a, b Entry) int {
	if a.standing != b.standing {
		return b.standing - a.standing
	} else if a.File == b.File {
		return a.Line - b.Line
	}
	return strings.Compare(a.File.Path, b.File.Path)
}

// SortNear puts the definitions nearest to a file or folder first, and otherwise keeps their order.
func SortNear(entries []Entry, anchor string) {
	near := func(e Entry) int {
		return max(closeness(anchor, e.File.Path), closeness(anchor+"/", e.File.Path))
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return near(b) - near(a) })
}

// Definitions returns the definitions of a name, which may be qualified, the likeliest to be meant first.
// A member that its qualifier lacks is looked for in the ancestors of that.
func (g *Graph) Definitions(name Name) []Entry {
	all, owners := g.named(name.Base), wordsOf(name.Scope)
	all = g.withSelector(all, name.Selector)
	found := g.inScope(g.inFile(all, name), name.Scope)
	if len(found) > 0 || len(owners) == 0 {
		return found
	}
	return slices.DeleteFunc(slices.Clone(all), func(e Entry) bool {
		return !isMember(e.Kind) || !slices.Contains(g.ancestorsOf(owners[len(owners)-1], e.Dialect), e.Owner)
	})
}

// inFile keeps the entries in a name's file, if it has one. There a name without a scope means no member if it can.
func (g *Graph) inFile(entries []Entry, name Name) []Entry {
	if name.File == "" {
		return entries
	}
	entries = Preferring(slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool {
		return !strings.HasSuffix("/"+e.File.Path, "/"+name.File) && !strings.HasSuffix(name.File, "/"+e.File.Path)
	}), func(e Entry) bool { return e.File.Path == g.prefix+name.File })
	return Preferring(entries, func(e Entry) bool { return name.Scope != "" || name.Base == "" || !isMember(e.Kind) })
}

// Preferring keeps the items that pass a test, or all if none does.
func Preferring[T any](items []T, passes func(T) bool) []T {
	if !slices.ContainsFunc(items, passes) {
		return items
	}
	return slices.DeleteFunc(items, func(item T) bool { return !passes(item) })
}

// inScope returns a new list of the entries that fit a qualifier best.
func (g *Graph) inScope(entries []Entry, scope string) (fitting []Entry) {
	qualifiers := wordsOf(scope)
	if len(qualifiers) == 0 {
		return slices.Clone(entries)
	}
	last := qualifiers[len(qualifiers)-1]
	owner, mentions, best := hashOf(last), rarest(last, g.Corpus.Lookup), 1
	for _, e := range entries {
		if e.Owner != owner && !hasWord(wordsOf(e.File.Path), last) && (mentions == nil || !g.holds(e.At, mentions)) {
			continue
		}
		s, ok := g.Describe(e)
		if !ok {
			continue
		}
		if fit := s.fit(qualifiers, g.namespaceOf(e.At)); fit > best {
			best, fitting = fit, append(fitting[:0], e)
		} else if fit == best {
			fitting = append(fitting, e)
		}
	}
	return fitting
}

// holds reports whether a chunk of a file has a term.
func (g *Graph) holds(file bm25.Address, term *bm25.Postings) bool {
	first, end := g.Segments[file.Segment].Index.ChunksOf(file.Document)
	for range term.Within(file.Segment, first, end) {
		return true
	}
	return false
}

func hasWord(words []string, word string) bool {
	return slices.ContainsFunc(words, func(w string) bool { return strings.EqualFold(w, word) })
}

var namespaceLine = lazy.Regexp(`(?m)^(?:<\?php +)?(?:package|namespace|module|defmodule) +([\w.\\]+)`)

// namespaceOf returns the package, namespace or module that a file declares at its top.
func (g *Graph) namespaceOf(at bm25.Address) string {
	const top = 16 << 10
	if d := lang.Named(g.File(at).Language); d.Has(lang.FolderPackages|lang.RootNamespace) || !d.HasGrammar() {
		text := g.texts.Whole(at)
		if parts := namespaceLine().FindSubmatch(text[:min(len(text), top)]); parts != nil {
			return string(parts[1])
		}
	}
	return ""
}

// fit says how well a qualifier describes where a definition is, or 0 if it does not. Its last part must be the
// owner, or else the namespace, the file or one of the folders; the parts before that only tell namesakes apart.
func (s Symbol) fit(qualifiers []string, namespace string) (fit int) {
	const byFolderAbove, byOuterScope, byModule, byOwner, byEachPart = 1, 2, 3, 4, 8
	d, last := s.Definition(), qualifiers[len(qualifiers)-1]
	owners := wordsOf(s.Scope(s.Index) + " " + ParseName(s.Name(s.Index)).Scope)
	places := wordsOf(modules.Stem(s.Path) + " " + namespace)
	switch {
	case len(owners) > 0 && owners[len(owners)-1] == last:
		if fit = byOwner; s.Dialect.Name == "rust" && d.Parent != symbol.NoParent && s.Definitions[d.Parent].Kind == symbol.Module {
			fit = byModule // like one that is a file
		}
	case slices.Contains(owners, last):
		fit = byOuterScope
	case !hasWord(places, last):
		return 0
	case isMember(d.Kind) || d.Parent != symbol.NoParent || !hasWord([]string{places[len(places)-1], path.Base(modules.Stem(s.Path)), path.Base(path.Dir(s.Path))}, last):
		fit = byFolderAbove
	default:
		fit = byModule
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

// Alternatives counts the definitions that are not the first one's overloads, parts, variants or constructors.
func Alternatives(entries []Entry) (alternatives int) {
	for _, e := range entries {
		if !e.isOneWith(&entries[0]) && (e.Kind != symbol.Constructor || !entries[0].Kind.IsType()) {
			alternatives++
		}
	}
	return alternatives
}
