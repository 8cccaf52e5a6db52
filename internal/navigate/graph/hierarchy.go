package graph

import (
	"slices"

	"sindexer/bm25"
	"sindexer/internal/parse/symbol"
)

// Implementations returns the types that extend or implement a subject, or for a method, the methods that override
// or implement it. It may stop once it has the wanted number.
func (g *Graph) Implementations(subject Subject, wanted int) Found {
	if len(subject.Entries) > 0 && isMember(subject.Entries[0].Kind) {
		return g.overrides(subject)
	}
	for _, e := range subject.Entries {
		if e.Kind.IsType() && (e.Kind != symbol.Interface || e.Dialect.Name != "go") {
			break
		} else if e.Kind == symbol.Interface {
			return g.goImplementations(subject)
		}
	}
	return g.subtypes(subject, nil, wanted)
}

// subtypes returns the types that name a subject as a base, in the chunks that pass a test if there is one.
func (g *Graph) subtypes(subject Subject, inChunk func(bm25.Address) bool, wanted int) Found {
	m := g.matcherOf(subject)
	return m.search(inChunk, false, wanted, m.addSubtypes)
}

func (m *matcher) addSubtypes(found *Found, f *File) {
	for _, name := range f.occurrencesUnderAnyName(m.Name.Base) {
		ref, ok := f.baseAt(name)
		if !ok {
			continue
		}
		link := Link{Site: Site{f, name}, Match: m.match(f, ref)}
		if link.Match == noMatch {
			found.Elsewhere++
			continue
		}
		if from := ref.From; from != symbol.NoParent && !f.Definitions[from].Kind.IsCallable() {
			link.Symbol = Symbol{f, from}
		}
		found.Links = append(found.Links, link)
	}
}

// baseAt returns the reference to a base whose name is at a span. Without a grammar, that is a name in the header
// of a type, or after a word such as "use".
func (f *File) baseAt(name symbol.Span) (symbol.Reference, bool) {
	ref, known := f.referenceAt(name)
	if known && f.Dialect.HasGrammar() {
		return ref, ref.Relation == symbol.Base
	}
	ref.Name, ref.Relation = name, symbol.Base
	if f.Dialect.HasGrammar() || f.ContextOf(name) != InCode {
		return ref, false
	}
	if ref.From != symbol.NoParent {
		if d := &f.Definitions[ref.From]; (d.Kind.IsType() || d.Kind == symbol.Extension) && name.End <= d.Signature.End {
			return ref, true
		}
	}
	for word := range eachWord(f.Text, f.LineSpan(name.Start)) {
		return ref, slices.Contains([]string{"use", "behaviour", "behavior", "instance", "defimpl", "extends"}, string(word.Of(f.Text)))
	}
	return ref, false
}

// overrides returns the members of the subject's name in all that descends from its owners.
func (g *Graph) overrides(subject Subject) (found Found) {
	const mostOwners, mostTypes = 8, 2000
	var queue []Symbol
	for _, e := range subject.Entries[:min(len(subject.Entries), mostOwners)] {
		if s, ok := g.Load(e); ok && s.Definition().Parent != symbol.NoParent {
			queue = append(queue, Symbol{s.File, s.Definition().Parent})
		}
	}
	seen := map[Place]bool{}
	for ; len(queue) > 0 && len(seen) < mostTypes; queue = queue[1:] {
		below := g.Implementations(g.SubjectOf(queue[0]), mostTypes)
		found.Unread += below.Unread
		for _, link := range below.Links {
			if link.Symbol.File == nil || seen[link.Place()] {
				continue
			}
			if seen[link.Place()] = true; link.Symbol.Dialect.Name != "go" {
				queue = append(queue, link.Symbol)
			}
			for _, member := range g.membersOf(link.Symbol, subject.Name.Base) {
				found.Links = append(found.Links, Link{Site: member.site(), Symbol: member, Match: link.Match})
			}
		}
	}
	found.Unread += len(queue)
	return found
}

func (s Symbol) site() Site { return Site{s.File, s.Definition().Name} }

// membersOf returns a type's own members of a name.
func (g *Graph) membersOf(owner Symbol, name string) (members []Symbol) {
	ownerName := ParseName(owner.Name(owner.Index)).Base
	for _, e := range g.named(name) {
		if e.Owner != hashOf(ownerName) || e.File.Path != owner.Path && (owner.Dialect.Name != "go" || !sameFolder(e.File.Path, owner.Path)) {
			continue
		}
		if s, ok := g.Load(e); ok && s.Owner(s.Index) == ownerName {
			members = append(members, s)
		}
	}
	return members
}

// Dependencies returns the types that a definition names, each once. A type's members count wherever they are defined.
func (g *Graph) Dependencies(s Symbol) (found Found) {
	seen := map[Entry]int{}
	for _, part := range g.partsOf(s) {
		for word := range eachWord(part.Text, part.Definition().Span) {
			ref, known := part.referenceAt(word)
			if !known && (!isCapitalized(string(word.Of(part.Text))) || part.ContextOf(word) != InCode || part.Dialect.Name == "go") {
				continue // what is left is such as the Files of Files.read()
			}
			isType := known && ref.Relation != symbol.Call
			if ref.Relation == symbol.Import || g.ctx.Err() != nil {
				continue
			}
			if ref.Relation = symbol.TypeUse; !g.follow(&found, part.File, ref, seen) && isType {
				found.addUnresolved(string(ref.Name.Of(part.Text)))
			}
		}
	}
	found.Links = slices.DeleteFunc(found.Links, func(l Link) bool { // what it holds itself, and namespaces
		inner, outer := l.Symbol.Definition(), s.Definition().Span
		return l.Symbol.Title(l.Symbol.Index) == s.Title(s.Index) && sameFolder(l.Symbol.Path, s.Path) ||
			l.Symbol.Path == s.Path && outer.Start <= inner.Span.Start && inner.Span.End <= outer.End ||
			inner.Kind == symbol.Module && l.Symbol.Dialect.Name != "ruby" && l.Symbol.Dialect.HasGrammar()
	})
	surestFirst(found.Links)
	return found
}

// partsOf returns a definition, and for a type the methods and extensions that stand apart from it in its folder.
func (g *Graph) partsOf(s Symbol) []Symbol {
	parts, name := []Symbol{s}, s.Name(s.Index)
	if !s.Definition().Kind.IsType() {
		return parts
	}
	files := g.holders(name, func(at bm25.Address) bool {
		return sameFolder(g.File(at).Path, s.Path) || s.Dialect.Family == "c" && sameStem(g.File(at).Path, s.Path)
	})
	g.sortNear(files, s.Path)
	for _, f := range g.openAll(files, nil) {
		for i, d := range f.Definitions {
			isPart := d.Kind == symbol.Extension || d.Traits&symbol.Partial != 0 && f.Path != s.Path
			if isPart && f.Name(int32(i)) == name || !d.Owner.Empty() && f.Owner(int32(i)) == name {
				parts = append(parts, Symbol{f, int32(i)})
			}
		}
	}
	return parts
}
