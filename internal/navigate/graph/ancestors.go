package graph

import (
	"slices"
	"strings"

	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/symbol"
)

// ancestorsOf returns the owner hashes of what the types of a name extend, implement or embed, directly or not.
func (g *Graph) ancestorsOf(name string, d *lang.Language) []uint16 {
	const mostAncestors, mostNamesakes = 32, 8
	key := d.Family + " " + name
	found, ok := g.ancestors[key]
	if ok || d.Name == "c" && len(g.named(name)) > mostNamesakes {
		return found
	}
	for queue := []string{name}; len(queue) > 0 && len(found) < mostAncestors; queue = queue[1:] {
		types := g.typesNamed(queue[0], d)
		for _, e := range types[:min(len(types), mostNamesakes)] {
			s, ok := g.Load(e)
			if !ok {
				continue
			}
			for _, ref := range s.bases() {
				if base := string(ref.Name.Of(s.Text)); !slices.Contains(found, hashOf(base)) {
					found, queue = append(found, hashOf(base)), append(queue, base)
				}
			}
		}
	}
	g.ancestors[key] = found
	return found
}

// typesNamed returns the types of a name in a family of languages, and their extensions.
func (g *Graph) typesNamed(name string, d *lang.Language) (types []Entry) {
	for _, e := range g.named(name) {
		isType := e.Kind.IsType() || e.Kind == symbol.Extension || e.Kind == symbol.Module && d.Name == "ruby"
		if isType && e.Traits&symbol.Declaration == 0 && e.Dialect.Family == d.Family {
			types = append(types, e)
		}
	}
	return types
}

// bases returns the references to what a type extends, implements or embeds.
// An alias, or a new name for a type, has that type for its base.
func (s Symbol) bases() (bases []symbol.Reference) {
	d := s.Definition()
	all := s.referencesIn(d.Span)
	if d.Kind == symbol.Type && len(all) > 0 && isAliasOf(s.Text, d, all[0]) {
		return all[:1]
	}
	for _, ref := range all {
		if ref.Relation == symbol.Base && ref.From == s.Index {
			bases = append(bases, ref)
		}
	}
	return bases
}

// isAliasOf reports whether only an equals sign stands between a definition's name and a reference.
func isAliasOf(text []byte, d *symbol.Definition, ref symbol.Reference) bool {
	start := ref.Name.Start
	if !ref.Qualifier.Empty() {
		start = ref.Qualifier.Start
	}
	return start > d.Name.End && strings.Trim(string(text[d.Name.End:start]), " \t=") == ""
}
