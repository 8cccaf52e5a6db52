package navigate

import (
	"slices"
	"sync"

	"sindexer/internal/index/segment"
	"sindexer/internal/navigate/factindex"
	"sindexer/internal/navigate/graph"
	"sindexer/internal/navigate/resolve"
	"sindexer/internal/parse"
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/symbol"
)

// codeRelations lists the relations that every language has.
func codeRelations() []relation {
	const (
		narrowed = "Resolved by scopes, imports and types; ? marks a match by name only."
		resolved = "Resolved by paths and manifests, without running the build."
	)
	outgoing := func(find func(*resolve.Resolver, resolve.Def) resolve.Found) func(*referenceSearch) []run {
		return func(s *referenceSearch) []run { return s.outgoing(find) }
	}
	return []relation{
		{"uses", "line", "Matched by name: every line with the whole word.", (*referenceSearch).uses},
		{"callers", "call", narrowed, withFacts((*referenceSearch).callers)},
		{"callees", "definition", narrowed, withFacts(outgoing((*resolve.Resolver).Callees))},
		{"implementations", "definition", narrowed, withFacts((*referenceSearch).implementations)},
		{"dependencies", "type", narrowed, withFacts(outgoing((*resolve.Resolver).Dependencies))},
		{"imports", "file", resolved, withFacts((*referenceSearch).imports)},
		{"importers", "import", resolved, withFacts((*referenceSearch).importers)},
	}
}

// withFacts makes a relation of a function that needs the facts.
func withFacts(find func(*referenceSearch) []run) func(*referenceSearch) ([]run, error) {
	return func(s *referenceSearch) ([]run, error) {
		if _, err := s.facts(&s.reply.Page); err != nil {
			return nil, err
		}
		if s.mayRepeat {
			s.index.Admit(func(file *segment.File) bool { return !s.LeftOut[file.Path] })
		}
		return find(s), nil
	}
}

// subject is the query's name, and the definitions in code that it stands for.
type subject struct {
	graph.Name
	entries []graph.Entry
}

func (s *referenceSearch) subject() subject {
	name := graph.ReadName(s.query.Name)
	return subject{name, slices.DeleteFunc(s.graph.Definitions(name), func(e graph.Entry) bool { return e.File.Category != parse.Code })}
}

// defsOf returns some entries of a name as the resolver knows them.
func (s *referenceSearch) defsOf(name facts.Name, entries []graph.Entry) (defs []resolve.Def) {
	files := make([]resolve.FileID, len(entries))
	for i, e := range entries {
		files[i] = factindex.ID(e.At)
	}
	s.index.Preload(slices.Compact(files))
	for _, e := range entries {
		for _, d := range s.resolver.DefinitionsIn(factindex.ID(e.At), name) {
			if x := s.resolver.Definition(d); int(x.Line) == e.Line && x.Kind == e.Kind && !slices.Contains(defs[max(len(defs)-4, 0):], d) {
				defs = append(defs, d)
				break
			}
		}
	}
	return defs
}

// describe says when a name stands for no definition, or for several.
func (s *referenceSearch) describe(of subject) {
	if len(of.entries) == 0 {
		s.undefined, s.suggest = true, func() []string { return s.graph.Suggest(of.Name) }
	} else if rivals := graph.Alternatives(slices.DeleteFunc(slices.Clone(of.entries), isBodiless)); rivals > 0 {
		s.reply.Warn("this covers %d definitions of the name; for one, write Owner.name or path/to/file:name", 1+rivals)
	}
}

func isBodiless(e graph.Entry) bool {
	return e.Traits&symbol.Declaration != 0 || e.Kind == symbol.Extension
}

// siteOf returns the reference of a link as a hit.
func siteOf(l resolve.Link, next func(*hit) *step) hit {
	h := hit{location: location{l.File, l.Ref.Line}, name: l.Ref.Name, definition: l.Ref.From, match: l.Match, next: next}
	if l.Match == resolve.Indirect {
		h.context = "indirect"
	}
	return h
}

func sitesOf(found resolve.Found, next func(*hit) *step) []hit {
	hits := make([]hit, len(found.Links))
	for i, l := range found.Links {
		hits[i] = siteOf(l, next)
	}
	return hits
}

// incomingStep returns the step to what refers to a definition.
func (s *referenceSearch) incomingStep(d resolve.Def, find func(facts.Name, []resolve.Def) []hit) *step {
	return &step{key: d, via: sync.OnceValue(func() string { return s.titleOf(d) }), find: func() []hit {
		return find(s.resolver.Definition(d).Name, []resolve.Def{d})
	}}
}

// incoming walks a relation whose hits lead to the name.
func (s *referenceSearch) incoming(find func(facts.Name, []resolve.Def) []hit) []run {
	of := s.subject()
	if s.awaitsLarge() {
		return nil
	}
	s.describe(of)
	name := facts.Named(of.Base)
	return s.runsOf(s.walk(&step{key: noDef, find: func() []hit { return find(name, s.defsOf(name, of.entries)) }}))
}

func (s *referenceSearch) callers() []run {
	var next func(*hit) *step
	isFirst := true
	find := func(name facts.Name, of []resolve.Def) []hit {
		found := s.resolver.Callers(name, of)
		if isFirst {
			s.reply.Elsewhere, isFirst = found.Elsewhere, false
		}
		found.Links = append(found.Links, s.callersInOtherCase(of, found.Links)...)
		hits, asValue := sitesOf(found, next), "value"
		if len(of) > 0 && s.resolver.Definition(of[0]).Kind.IsData() {
			asValue = "read"
		}
		for i, l := range found.Links {
			if l.Ref.Role != facts.Calls && l.Match != resolve.Indirect {
				hits[i].context = asValue
			}
		}
		return hits
	}
	next = func(h *hit) *step {
		caller, ok := s.resolver.Caller(resolve.Link{File: h.file, Ref: facts.Ref{Line: h.line, From: h.definition}})
		if !ok {
			return nil
		}
		return s.incomingStep(caller, find)
	}
	// The calls of a method that xLua has replaced end in its hotfix.
	return append(s.unityRuns(s.Unity().Hotfixes(s.query.Name)), s.incoming(find)...)
}

func (s *referenceSearch) implementations() []run {
	var next func(*hit) *step
	isFirst := true
	find := func(_ facts.Name, of []resolve.Def) (hits []hit) {
		if isFirst && len(of) > 0 && s.index.Language(of[0].File).Has(lang.ImplicitInterfaces) {
			s.reply.Warn("methods that come from an embedded type outside the folder are not seen")
		}
		isFirst = false
		for _, l := range s.resolver.Implementations(of).Links {
			if l.IsAnonymous() {
				hits = append(hits, siteOf(l, nil))
				continue
			}
			h := s.definitionHit(l.To)
			h.match, h.next = l.Match, next
			hits = append(hits, h)
		}
		return hits
	}
	next = func(h *hit) *step { return s.incomingStep(resolve.Def{File: h.file, Index: h.definition}, find) }
	return s.incoming(find)
}

func (s *referenceSearch) definitionHit(of resolve.Def) hit {
	d := s.resolver.Definition(of)
	return hit{location: location{of.File, d.Line}, name: d.Name, definition: of.Index, match: resolve.Sure}
}

// outgoing walks a relation whose hits are the definitions that those of the name lead to.
func (s *referenceSearch) outgoing(find func(*resolve.Resolver, resolve.Def) resolve.Found) []run {
	of := s.subject()
	if s.awaitsLarge() {
		return nil
	}
	s.describe(of)
	var stepFrom func(d resolve.Def, isFirst bool) *step
	next := func(h *hit) *step {
		if h.rivals > 0 { // what one guess of several leads to would only mislead
			return nil
		}
		return stepFrom(resolve.Def{File: h.file, Index: h.definition}, false)
	}
	stepFrom = func(d resolve.Def, isFirst bool) *step {
		via := sync.OnceValue(func() string { return s.Shown(s.index.Path(d.File)) + ":" + s.titleOf(d) })
		return &step{key: d, via: via, find: func() (hits []hit) {
			found := find(s.resolver, d)
			for _, l := range found.Links {
				if _, inside := s.Relative(s.index.Path(l.To.File)); !inside {
					found.Unresolved = append(found.Unresolved, l)
					continue
				}
				h := s.definitionHit(l.To)
				h.from, h.match, h.rivals, h.next = l.Ref.Line, l.Match, l.Alternatives, next
				hits = append(hits, h)
			}
			for i := 0; isFirst && i < len(found.Unresolved); i++ {
				if ref, t := found.Unresolved[i].Ref, s.textOf(d.File); t != nil {
					s.addUnresolved(string(t.find(t.line(ref.Line), ref.Name).Of(t.text)))
				}
			}
			return hits
		}}
	}
	var first []*step
	for _, d := range s.defsOf(facts.Named(of.Base), graph.Preferring(of.entries, func(e graph.Entry) bool { return !isBodiless(e) })) {
		first = append(first, stepFrom(d, true))
	}
	return s.runsOf(s.walk(first...))
}
