package graph

import (
	"bytes"
	"slices"

	"sindexer/parse"
	"sindexer/parse/symbol"
	"sindexer/pipeline/graph/dialect"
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
	// Sure says that scope, imports or declared types bear the match out. Otherwise only the name does.
	Sure bool
}

// Found is the links of one question, and what limits them.
type Found struct {
	Links []Link
	// Unresolved lists the names that lead to nothing in the repository.
	Unresolved []string
	// Unread counts the files that may hold more links, Elsewhere the references left out for meaning another
	// definition of the name, and Mentions the uses in code that are no calls.
	Unread, Elsewhere, Mentions int
	// NoGrammar says that some links come from a language without a grammar.
	NoGrammar bool
}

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

// SubjectOf returns the subject that is one definition, with its overloads and prototypes.
func (g *Graph) SubjectOf(s Symbol) Subject {
	subject, owner := Subject{Name: Name{Base: ParseName(s.Name(s.Index)).Base}}, s.ownerHash(s.Index)
	for _, e := range g.named(subject.Name.Base) {
		if e.Owner == owner && e.File.Path == s.Path {
			subject.Entries = append(subject.Entries, e)
		}
	}
	return subject
}

// matcher tells which references to a name mean a subject.
type matcher struct {
	*Graph
	Subject
	namesakes []Entry
	targets   map[Entry]bool
	// overridden holds the owner hashes of the types whose members of this name the subject overrides.
	overridden func() []uint16
}

func (g *Graph) matcherOf(subject Subject) *matcher {
	m := &matcher{Graph: g, Subject: subject, namesakes: g.callable(subject.Name.Base), targets: map[Entry]bool{}}
	m.Entries = slices.DeleteFunc(slices.Clone(m.Entries), func(e Entry) bool { return e.File.Category != parse.Code })
	for _, e := range m.Entries {
		m.targets[e] = true
	}
	var owners []uint16
	m.overridden = func() []uint16 {
		const enough = 8
		for _, e := range m.Entries[:min(len(m.Entries), enough)] {
			if len(owners) > 0 {
				break
			}
			if s, ok := g.Describe(e); ok && isMember(e.Kind) {
				owners = g.ancestorsOf(s.Owner(s.Index), s.Dialect)
			}
		}
		return owners
	}
	return m
}

// callable returns the definitions of a name, less C's prototypes if it is defined too.
func (g *Graph) callable(name string) []Entry {
	isPrototype := func(e Entry) bool {
		return e.Traits&symbol.Declaration != 0 && dialect.Of(e.File.Language).Family == "c"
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

// match reports whether a reference may mean the subject, and whether more than its name says so.
func (m *matcher) match(f *File, ref symbol.Reference) (may, sure bool) {
	if len(m.Entries) == 0 {
		qualifiers := wordsOf(m.Name.Scope)
		if len(qualifiers) == 0 {
			return true, false
		}
		q, wanted := m.ask(f, ref), qualifiers[len(qualifiers)-1]
		sure = q.word == wanted || q.typeName == wanted || q.form == bare &&
			slices.ContainsFunc(q.through, func(i *Import) bool { return slices.Contains(wordsOf(i.Module), wanted) })
		return sure || isCapitalized(wanted) && q.form != bare && q.typeName == "" && len(q.through) == 0, sure
	}
	q := m.ask(f, ref)
	r := q.resolve(m.namesakes)
	hits := 0
	for _, e := range r.best {
		if m.targets[e] {
			hits++
		}
	}
	switch {
	case hits > 0:
		return true, r.level > byName && hits == len(r.best)
	case r.level == impossible: // a template may call any language
		return !f.Dialect.Has(dialect.Grammar) && !slices.ContainsFunc(m.namesakes, func(e Entry) bool { return q.canReach(&e) }), false
	case r.level == byName || q.form == super || !isMember(r.best[0].Kind) || !slices.ContainsFunc(m.Entries, q.mayMean):
		return false, false
	}
	// A call of an interface's or an ancestor's method may run the subject.
	return r.best[0].Traits&symbol.Abstract != 0 && f.Dialect.Name == "go" ||
		f.Dialect.Name != "go" && slices.Contains(m.overridden(), r.best[0].Owner), false
}

func (q *question) mayMean(e Entry) bool { return isMember(e.Kind) && q.levelOf(&e) > impossible }

// Callers returns the calls of a subject. It may stop once it has the wanted number.
func (g *Graph) Callers(subject Subject, wanted int) (found Found) {
	m := g.matcherOf(subject)
	files := g.holders(subject.Name.Base, nil)
	g.sortNear(files, m.near())
	found.Unread = g.inBatches(files, subject.Name.Base, func(batch []*File) bool {
		first := len(found.Links)
		for _, f := range batch {
			m.addCalls(&found, f)
		}
		sureFirst(found.Links[first:])
		return len(found.Links) >= wanted
	})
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

func sureFirst(links []Link) {
	slices.SortStableFunc(links, func(a, b Link) int {
		if a.Sure == b.Sure {
			return 0
		} else if a.Sure {
			return -1
		}
		return 1
	})
}

func (m *matcher) addCalls(found *Found, f *File) {
	lastLine := 0
	for _, name := range f.occurrencesUnderAnyName(m.Name.Base) {
		call, ok := f.callAt(name)
		if !ok {
			if len(f.referencesIn(name)) == 0 && f.isMention(name) {
				found.Mentions++
			}
			continue
		}
		call.Relation = symbol.Call
		may, sure := m.match(f, call)
		hasGrammar := f.Dialect.Has(dialect.Grammar)
		switch line := f.Line(name.Start); {
		case !may:
			found.Elsewhere++
		case line == lastLine:
			found.Links[len(found.Links)-1].Sure = found.Links[len(found.Links)-1].Sure || sure && hasGrammar
		default:
			found.Links = append(found.Links, Link{Site: Site{f, name}, Sure: sure && hasGrammar})
			lastLine, found.NoGrammar = line, found.NoGrammar || !hasGrammar
		}
	}
}

// isMention reports whether a name stands in code that is no import.
func (f *File) isMention(name symbol.Span) bool {
	return f.ContextOf(name) == InCode &&
		!slices.ContainsFunc(f.referencesIn(f.LineSpan(name.Start)), func(ref symbol.Reference) bool { return ref.Relation == symbol.Import })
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

// Callees returns the definitions that a definition calls, each once, in the order of their first calls.
func (g *Graph) Callees(s Symbol) (found Found) {
	found.NoGrammar = !s.Dialect.Has(dialect.Grammar)
	seen := map[Entry]bool{}
	for word := range eachWord(s.Text, spanOf(int(s.Definition().Name.End), int(s.Definition().Span.End))) {
		call, ok := s.callAt(word)
		if !ok || g.ctx.Err() != nil {
			continue
		}
		call.Relation = symbol.Call
		if !g.follow(&found, s.File, call, seen) && len(s.referencesIn(word)) > 0 {
			found.addUnresolved(string(call.Name.Of(s.Text)))
		}
	}
	return found
}

// follow adds the definition that a reference most likely means, unless it is seen, and reports whether there is one.
func (g *Graph) follow(found *Found, f *File, ref symbol.Reference, seen map[Entry]bool) bool {
	q := g.ask(f, ref)
	r := q.resolve(g.callable(string(ref.Name.Of(f.Text))))
	if len(r.best) == 0 {
		return false
	}
	if r.level == byName {
		SortNear(r.best, f.Path)
	}
	e := r.best[0]
	rivals := len(slices.DeleteFunc(r.best, func(other Entry) bool {
		return other.File == e.File && other.Owner == e.Owner || other.Kind == symbol.Constructor
	}))
	if !seen[e] {
		seen[e] = true
		if s, ok := g.Load(e); ok {
			sure := r.level > byName && rivals == 0 && f.Dialect.Has(dialect.Grammar)
			found.Links = append(found.Links, Link{Site: Site{f, ref.Name}, Symbol: s, Rivals: rivals, Sure: sure})
		}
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
	found.Unread, found.NoGrammar = found.Unread+other.Unread, found.NoGrammar || other.NoGrammar
	if isFirst {
		found.Elsewhere, found.Mentions = found.Elsewhere+other.Elsewhere, found.Mentions+other.Mentions
		for _, name := range other.Unresolved {
			found.addUnresolved(name)
		}
	}
}

// AtMostAsSureAs returns the answer as one that was reached over a link.
func (found Found) AtMostAsSureAs(link Link) Found {
	for i := range found.Links {
		found.Links[i].Sure = found.Links[i].Sure && link.Sure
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
