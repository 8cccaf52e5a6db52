package graph

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"sindexer/bm25"
	"sindexer/internal/index/segment"
	"sindexer/internal/navigate/graph/imports"
	"sindexer/internal/parse"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/symbol"
)

// Subject is the definitions that a question is about. A name from outside the repository has none.
type Subject struct {
	Name    Name
	Entries []Entry
}

// SubjectOf returns the subject that is one definition, with its overloads, parts and variants.
func (g *Graph) SubjectOf(s Symbol) Subject {
	subject := Subject{Name: Name{Base: ParseName(s.Name(s.Index)).Base}}
	if subject.Name.Base == "default" && s.Dialect.Family == "javascript" { // importers name it, mostly as its file
		return Subject{Name: Name{Base: path.Base(imports.Stem(s.Path))}}
	}
	all, owner := g.named(subject.Name.Base), s.ownerHash(s.Index)
	if i := slices.IndexFunc(all, func(e Entry) bool { return e.Owner == owner && e.File.Path == s.Path }); i >= 0 {
		subject.Entries = slices.DeleteFunc(slices.Clone(all), func(e Entry) bool { return !e.isOneWith(&all[i]) })
	}
	return subject
}

// matcher tells which references to a name mean a subject.
type matcher struct {
	*Graph
	Subject
	namesakes []Entry
	targets   map[Entry]bool
	// overrides remembers whether a member of the subject overrides or implements a namesake.
	overrides map[Entry]bool
}

func (g *Graph) matcherOf(subject Subject) *matcher {
	m := &matcher{Graph: g, Subject: subject, namesakes: g.callable(subject.Name.Base), targets: map[Entry]bool{}, overrides: map[Entry]bool{}}
	for _, e := range m.Entries {
		m.targets[e] = true
	}
	return m
}

// standsIn reports whether a call of another member may run the subject.
func (m *matcher) standsIn(other Entry) bool {
	const enough = 8
	found, known := m.overrides[other]
	if known {
		return found
	}
	m.overrides[other] = slices.ContainsFunc(m.Entries[:min(len(m.Entries), enough)], func(e Entry) bool {
		s, ok := m.Load(e)
		if !ok || !isMember(e.Kind) {
			return false
		} else if s.Dialect.Name != "go" {
			return slices.Contains(m.ancestorsOf(s.Owner(s.Index), s.Dialect), other.Owner)
		}
		if other.Kind != symbol.Method {
			return false
		}
		method, ok := m.Load(other)
		if !ok || method.Definition().Parent == symbol.NoParent {
			return false
		}
		set, owner := methodSet{shapes: map[string]shape{}}, m.receiverType(s)
		m.addMethods(&set, Symbol{method.File, method.Definition().Parent}, new(Found), map[Place]bool{})
		return owner.File != nil && m.implements(owner, set, method.Path) != noMatch
	})
	return m.overrides[other]
}

// callable returns the definitions of a name, less C's prototypes if it is defined too.
func (g *Graph) callable(name string) []Entry {
	isPrototype := func(e Entry) bool {
		return e.Traits&symbol.Declaration != 0 && e.Dialect.Family == "c"
	}
	all := g.named(name)
	if !slices.ContainsFunc(all, isPrototype) {
		return all
	}
	defined := map[uint16]bool{}
	for _, e := range all {
		defined[e.Owner] = defined[e.Owner] || !isPrototype(e) && e.Traits&symbol.Static == 0 && e.File.Category == parse.Code
	}
	return slices.DeleteFunc(slices.Clone(all), func(e Entry) bool { return isPrototype(e) && defined[e.Owner] })
}

func (m *matcher) near() string {
	if len(m.Entries) == 0 {
		return ""
	}
	return m.Entries[0].File.Path
}

// Match says how well a reference is known to mean a definition.
type Match uint8

// The matches, from the weakest.
const (
	noMatch Match = iota
	// NameOnly says that nothing but the name speaks for it.
	NameOnly
	// Indirect says that it means a method of an interface or ancestor, which may run this one.
	Indirect
	// Sure says that scope, imports or declared types bear it out.
	Sure
)

func sureIf(sure bool) Match {
	if sure {
		return Sure
	}
	return NameOnly
}

// match says how well a reference is known to mean the subject.
func (m *matcher) match(f *File, ref symbol.Reference) Match {
	qualifiers := wordsOf(m.Name.Scope)
	if len(m.Entries) == 0 && len(qualifiers) == 0 {
		return NameOnly
	}
	q := m.ask(f, ref)
	if len(m.Entries) == 0 {
		wanted := qualifiers[len(qualifiers)-1]
		sure := q.word == wanted || q.is.name == wanted || q.form == bare &&
			slices.ContainsFunc(q.through, func(i *Import) bool { return slices.Contains(wordsOf(i.Module), wanted) })
		if sure || isCapitalized(wanted) && q.form != bare && q.is.name == "" && len(q.through) == 0 {
			return sureIf(sure)
		}
		return noMatch
	}
	r := q.resolve(m.namesakes)
	switch hit := slices.IndexFunc(r.best, func(e Entry) bool { return m.targets[e] }); {
	case hit >= 0:
		return sureIf(r.level > byName && f.isCertain(ref) &&
			!slices.ContainsFunc(r.best, func(e Entry) bool { return !m.targets[e] && Rivals([]Entry{r.best[hit], e}) > 0 }))
	case r.level == impossible && f.Dialect.Has(lang.EmbedsCode):
		return NameOnly
	case r.level > byName && q.form != super && isMember(r.best[0].Kind) && m.standsIn(r.best[0]),
		q.is.foreign && f.Dialect.Name != "go" && m.standsIn(Entry{Definition: segment.Definition{Owner: hashOf(q.is.name)}}):
		return Indirect
	}
	return noMatch
}

// search returns the links that add finds in the files which hold the subject's name, in a chunk that passes a test
// if there is one. It may stop once it has the wanted number.
func (m *matcher) search(inChunk func(bm25.Address) bool, forCalls bool, wanted int, add func(*Found, *File)) (found Found) {
	const few = 40
	families := map[string]bool{}
	for _, e := range m.Entries {
		families[e.Dialect.Family] = true
		forCalls = forCalls && !e.Kind.IsType()
	}
	files := slices.DeleteFunc(m.holders(m.Name.Base, inChunk), func(at bm25.Address) bool {
		d := lang.Named(m.File(at).Language)
		return !families[d.Family] && !d.Has(lang.EmbedsCode) && (len(families) > 0 || d.Name == "html")
	})
	m.sortNear(files, m.near())
	if len(files) > few {
		files = m.namingOwnerFirst(files)
	}
	worthParsing := func(file *segment.File, text []byte) bool {
		// Of a common word, most occurrences are variables.
		brackets := lang.Named(file.Language).CallBrackets
		for at := range Occurrences(text, spanOf(0, len(text)), m.Name.Base) {
			if rest := bytes.TrimLeft(text[at.End:], " \t\n"); !forCalls || len(files) <= few || brackets == "" || len(rest) > 0 && strings.IndexByte(brackets, rest[0]) >= 0 {
				return true
			}
		}
		return false
	}
	found.Unread = m.inBatches(files, worthParsing, func(batch []*File) bool {
		first := len(found.Links)
		for _, f := range batch {
			add(&found, f)
		}
		surestFirst(found.Links[first:])
		return len(found.Links) >= wanted
	})
	return found
}

// namingOwnerFirst moves up the files that name the type of a member, where nearly all its sure calls are.
func (m *matcher) namingOwnerFirst(files []bm25.Address) []bm25.Address {
	owners := wordsOf(m.Name.Scope)
	if len(owners) == 0 {
		return files
	}
	var first, rest []bm25.Address
	owner := rarest(owners[len(owners)-1], m.Corpus.Lookup)
	for _, at := range files {
		if owner != nil && m.holds(at, owner) {
			first = append(first, at)
		} else {
			rest = append(rest, at)
		}
	}
	return append(first, rest...)
}
