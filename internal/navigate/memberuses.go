package navigate

import (
	"slices"

	"sindexer/bm25"
	"sindexer/internal/navigate/graph"
	"sindexer/internal/navigate/resolve"
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/render"
)

// memberUses finds the definitions of a qualified name, and the code that refers to them.
func (s *referenceSearch) memberUses(of subject) ([]run, error) {
	if _, err := s.facts(&s.reply.Page); err != nil {
		return nil, err
	}
	name := facts.Named(of.Base)
	if slices.ContainsFunc(of.entries, func(e graph.Entry) bool { return e.Kind.IsData() }) {
		if err := s.readAllUses(of); err != nil {
			return nil, err
		}
	}
	s.describe(of)
	s.reply.Matching = "Resolved by scopes, imports and types; ? marks a match by name only. A bare name finds comments and strings too."
	s.reply.Warn("code only; the bare name also finds comments, strings and other files")
	return s.runsOf(s.walk(&step{key: noDef, find: func() (hits []hit) {
		defs := s.defsOf(name, of.entries)
		for _, d := range defs {
			h := s.definitionHit(d)
			h.context = string(graph.InDefinition)
			hits = append(hits, h)
		}
		hits = append(hits, s.relatives(defs)...)
		found := s.resolver.Uses(name, defs)
		s.reply.Elsewhere = found.Elsewhere
		return append(hits, sitesOf(found, nil)...)
	}})), nil
}

// relatives returns the members that must change with some others: those that they override or implement, and all
// that override or implement either.
func (s *referenceSearch) relatives(defs []resolve.Def) (hits []hit) {
	add := func(d resolve.Def, match resolve.Match) {
		if _, inside := s.Relative(s.index.Path(d.File)); inside {
			h := s.definitionHit(d)
			h.context, h.match = string(graph.InDefinition), min(match, resolve.Indirect)
			hits = append(hits, h)
		}
	}
	var family []resolve.Def
	for _, d := range defs {
		if kind := s.resolver.Definition(d).Kind; kind != symbol.Method && kind != symbol.Property && kind != symbol.Field {
			continue
		}
		family = append(family, d)
		for _, above := range s.resolver.Overridden(d) {
			family = append(family, above)
			add(above, resolve.Sure)
		}
	}
	if len(family) > 0 {
		for _, l := range s.resolver.Implementations(family).Links {
			add(l.To, l.Match)
		}
	}
	return hits
}

// readAllUses parses the files that hold a name, since the stored facts leave out many uses of fields and constants.
func (s *referenceSearch) readAllUses(of subject) error {
	const mostBytes = 48 << 20
	files := slices.DeleteFunc(s.graph.Holders(of.Base), func(at bm25.Address) bool { return !s.filter.PassesFile(s.File(at)) })
	s.graph.SortFilesNear(files, of.entries[0].File.Path)
	for i, room := 0, mostBytes; i < len(files); i++ {
		if room -= int(s.File(files[i]).Size); room < 0 && i > 0 {
			s.reply.AtLeast = true
			s.reply.Warn("the name is so common that the %s farthest from its definition may hold more; narrow them with include", render.Count(len(files)-i, "file"))
			files = files[:i]
		}
	}
	return s.readAllFacts(files, []string{of.Base}, func(r facts.Ref) bool { return r.Role == facts.Inherits })
}
