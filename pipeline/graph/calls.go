package graph

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"sindexer/bm25"
	"sindexer/parse"
	"sindexer/parse/symbol"
	"sindexer/pipeline/graph/dialect"
	"sindexer/pipeline/graph/imports"
	"sindexer/pipeline/role"
	"sindexer/pipeline/segment"
)

// Link is one answer to a question about references.
type Link struct {
	// Site is the reference.
	Site Site
	// Symbol or File is set if the answer is not the reference, but the definition or file at its other end.
	Symbol Symbol
	File   string
	// Rivals counts the other definitions that the reference may mean just as well.
	Rivals int
	Match  Match
}

// Found is the links of one question, and what limits them.
type Found struct {
	Links []Link
	// Unresolved lists the names that lead to nothing in the repository.
	Unresolved []string
	// Unread counts the files that may hold more links, and Elsewhere the references left out for meaning
	// something else of the name.
	Unread, Elsewhere int
	// Mentions are some of the uses in code that are no calls.
	Mentions []Site
}

const mostMentions = 5

func (found *Found) addUnresolved(name string) {
	const most = 200
	if len(found.Unresolved) < most && !slices.Contains(found.Unresolved, name) {
		found.Unresolved = append(found.Unresolved, name)
	}
}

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
	case r.level == impossible && f.Dialect.Has(dialect.Embeds):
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
		d := dialect.Of(m.File(at).Language)
		return !families[d.Family] && !d.Has(dialect.Embeds) && (len(families) > 0 || d.Name == "html")
	})
	m.sortNear(files, m.near())
	if len(files) > few {
		files = m.namingOwnerFirst(files)
	}
	worthParsing := func(file *segment.File, text []byte) bool {
		// Of a common word, most occurrences are variables.
		brackets := dialect.Of(file.Language).Brackets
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

// Callers returns the calls of a subject. It may stop once it has the wanted number.
func (g *Graph) Callers(subject Subject, wanted int) Found {
	m := g.matcherOf(subject)
	found := m.search(nil, true, wanted, m.addCalls)
	if constructs := g.classOfConstructor(subject); constructs.Name.Base != "" {
		more := g.Callers(constructs, wanted)
		found.Links, found.Unread = append(more.Links, found.Links...), found.Unread+more.Unread
	}
	return found
}

// classOfConstructor returns the class that is called to run a constructor such as __init__.
func (g *Graph) classOfConstructor(subject Subject) Subject {
	if subject.Name.Scope == "" || len(subject.Entries) == 0 || subject.Entries[0].Kind != symbol.Constructor {
		return Subject{}
	}
	s, ok := g.Load(subject.Entries[0])
	if !ok || s.Definition().Parent == symbol.NoParent || s.Owner(s.Index) == subject.Name.Base {
		return Subject{}
	}
	return g.SubjectOf(Symbol{s.File, s.Definition().Parent})
}

func surestFirst(links []Link) {
	slices.SortStableFunc(links, func(a, b Link) int { return cmp.Compare(b.Match, a.Match) })
}

func (m *matcher) addCalls(found *Found, f *File) {
	lastLine := 0
	for _, name := range f.occurrencesUnderAnyName(m.Name.Base) {
		if m.ctx.Err() != nil {
			return
		}
		call, ok := f.callAt(name)
		if f.Dialect.Has(dialect.BareCalls) && isWordByte(f.Text[name.End-1]) && int(name.End) < len(f.Text) && strings.IndexByte("?!", f.Text[name.End]) >= 0 {
			continue // save! is another name than save
		} else if !ok {
			if len(found.Mentions) < mostMentions && m.isMention(f, call) {
				found.Mentions = append(found.Mentions, Site{f, name})
			}
			continue
		}
		switch match, line := m.match(f, call), f.Line(name.Start); {
		case match == noMatch:
			found.Elsewhere++
		case line == lastLine:
			found.Links[len(found.Links)-1].Match = max(found.Links[len(found.Links)-1].Match, match)
		default:
			found.Links, lastLine = append(found.Links, Link{Site: Site{f, name}, Match: match}), line
		}
	}
}

// isMention reports whether a name that is not called may be the subject as a value, and no variable or import.
func (m *matcher) isMention(f *File, ref symbol.Reference) bool {
	if len(m.Entries) == 0 || m.Entries[0].Kind.IsType() || len(f.referencesIn(ref.Name)) > 0 || f.ContextOf(ref.Name) != InCode || f.importsOnLineOf(ref.Name) {
		return false
	}
	if f.Dialect.Has(dialect.Embeds) { // as in a table that C includes
		return bytes.ContainsAny(f.Text[ref.Name.End:min(int(ref.Name.End)+1, len(f.Text))], ",)") && (f.follows(ref.Name, ",") || f.follows(ref.Name, ", "))
	} else if !ref.Qualifier.Empty() {
		match := m.match(f, ref)
		return match == Sure || match != noMatch && !slices.ContainsFunc(m.namesakes, func(e Entry) bool { return e.Kind.IsData() })
	}
	_, isLocal := f.declarationOf(ref.Name)
	return !isLocal && !f.declaresAt(ref.Name, uint32(len(f.Text))) && (!isMember(m.Entries[0].Kind) || f.Dialect.Name == "csharp") && m.match(f, ref) != noMatch
}

// occurrencesUnderAnyName returns, in order, where a name stands, and the name that an import gives it with "as".
func (f *File) occurrencesUnderAnyName(name string) []symbol.Span {
	all := slices.Collect(Occurrences(f.Text, f.whole(), name))
	for _, at := range all {
		rest, renamed := bytes.CutPrefix(f.Text[at.End:], []byte(" as "))
		if !renamed || f.Enclosing(at.Start) != symbol.NoParent || f.ContextOf(at) != InCode {
			continue
		}
		for alias := range eachWord(rest, spanOf(0, min(len(rest), longestGap))) {
			all = slices.AppendSeq(all, Occurrences(f.Text, f.whole(), string(alias.Of(rest))))
			break
		}
		slices.SortFunc(all, func(a, b symbol.Span) int { return int(a.Start) - int(b.Start) })
		break
	}
	return all
}

// Callees returns the definitions that a definition calls, each once: the sure ones first, in the order of their calls.
func (g *Graph) Callees(s Symbol) (found Found) {
	seen := map[Entry]int{}
	for word := range eachWord(s.Text, spanOf(int(s.Definition().Name.End), int(s.Definition().Span.End))) {
		call, ok := s.callAt(word)
		if ok && g.ctx.Err() == nil && !g.follow(&found, s.File, call, seen) && len(s.referencesIn(word)) > 0 {
			found.addUnresolved(string(call.Name.Of(s.Text)))
		}
	}
	surestFirst(found.Links)
	return found
}

// follow adds the definition that a reference most likely means, and reports whether there is one.
// Seen holds the place of each definition among the links.
func (g *Graph) follow(found *Found, f *File, ref symbol.Reference, seen map[Entry]int) bool {
	q := g.ask(f, ref)
	r := q.resolve(g.callable(string(ref.Name.Of(f.Text))))
	if r.level == byName { // a guess must not lead into the tests
		roles := q.role() | role.Vendored
		r.best = slices.DeleteFunc(r.best, func(e Entry) bool { return e.File.Role&^roles != 0 })
		SortNear(r.best, f.Path)
	}
	if len(r.best) == 0 {
		return false
	}
	e, rivals := r.best[0], Rivals(r.best)
	link := Link{Site: Site{f, ref.Name}, Rivals: rivals, Match: sureIf(r.level > byName && rivals == 0 && f.isCertain(ref))}
	var ok bool
	if link.Symbol, ok = g.Load(e); !ok {
		return true
	}
	if i, known := seen[e]; !known {
		seen[e], found.Links = len(found.Links), append(found.Links, link)
	} else if link.Match > found.Links[i].Match {
		found.Links[i] = link
	}
	return true
}

// Place identifies a name in a file.
type Place struct {
	path   string
	offset uint32
}

// Place returns where the site is.
func (s Site) Place() Place { return Place{s.File.Path, s.Name.Start} }

// Place returns where the answer is.
func (l Link) Place() Place {
	if l.Symbol.File != nil {
		return l.Symbol.site().Place()
	} else if l.File != "" {
		return Place{path: l.File}
	}
	return l.Site.Place()
}

// Add adds what limits another answer, but not its links. Only that of a first step counts what was left out.
func (found *Found) Add(other Found, isFirst bool) {
	found.Unread += other.Unread
	if isFirst {
		found.Elsewhere, found.Mentions = found.Elsewhere+other.Elsewhere, append(found.Mentions, other.Mentions...)
		for _, name := range other.Unresolved {
			found.addUnresolved(name)
		}
	}
}

// AtMostAsSureAs returns the answer as one that was reached over a link.
func (found Found) AtMostAsSureAs(link Link) Found {
	for i := range found.Links {
		found.Links[i].Match = min(found.Links[i].Match, link.Match)
	}
	return found
}

// Caller returns the function or macro around a site, or else the innermost definition, or the zero symbol.
func (s Site) Caller() (caller Symbol) {
	for i, depth := s.File.Enclosing(s.Name.Start), 0; i != symbol.NoParent && depth < maxNesting; i, depth = s.File.Definitions[i].Parent, depth+1 {
		if s.File.Definitions[i].Kind.IsCallable() {
			return Symbol{s.File, i}
		} else if caller.File == nil {
			caller = Symbol{s.File, i}
		}
	}
	return caller
}
