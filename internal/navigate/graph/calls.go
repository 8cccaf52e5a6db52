package graph

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"sindexer/internal/files/role"
	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/symbol"
)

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
		if f.Dialect.Has(lang.BareCalls) && chars.IsWordByte(f.Text[name.End-1]) && int(name.End) < len(f.Text) && strings.IndexByte("?!", f.Text[name.End]) >= 0 {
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
	if f.Dialect.Has(lang.EmbedsCode) { // as in a table that C includes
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
