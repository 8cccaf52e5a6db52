package navigate

import (
	"slices"

	"sindexer/bm25"
	"sindexer/internal/navigate/graph"
	"sindexer/internal/parse/facts"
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
		found := s.resolver.Uses(name, defs)
		s.reply.Elsewhere = found.Elsewhere
		return append(hits, sitesOf(found, nil)...)
	}})), nil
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
