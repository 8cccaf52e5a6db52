package unityproject

import (
	"slices"

	"sindexer/parse/symbol"
	"sindexer/parse/unity"
	"sindexer/pipeline/graph"
)

// Bindings returns the Zenject bindings in which a type is asked for or made.
func (p *Project) Bindings(name string) (answer Answer) {
	types := append([]string{name}, p.descendants(unity.SimpleName(name))...)
	seen := map[string]bool{}
	for _, typeName := range types {
		for _, at := range p.holders(isCSharp, unity.SimpleName(typeName)) {
			if file := p.File(at).Path; !seen[file] {
				seen[file] = true
				answer.Lines = appendBindings(answer.Lines, file, p.Texts.Whole(at), types)
			}
		}
	}
	if len(answer.Lines) == 0 {
		answer.Notes = []string{"bindings by convention or by a ZenjectBinding component are not followed"}
	}
	return answer
}

// appendBindings adds a file's bindings of types[0], which the other types implement.
func appendBindings(lines []Line, file string, text []byte, types []string) []Line {
	mentions := func(names, among []string) bool {
		return slices.ContainsFunc(names, func(name string) bool {
			return slices.ContainsFunc(among, func(wanted string) bool { return unity.SameType(name, wanted) })
		})
	}
	var parsed *graph.File
	for _, b := range unity.Bindings(text) {
		if !mentions(b.Contracts, types[:1]) && !mentions(b.Concretes, types[:1]) && (!b.Interfaces || !mentions(b.Concretes, types)) {
			continue
		}
		if parsed == nil {
			parsed = graph.Parse(file, text)
		}
		description := b.String()
		if installer := parsed.Title(parsed.Enclosing(uint32(b.Offset))); installer != "" {
			description += "; in " + installer
		}
		lines = append(lines, Line{file, b.Line, description})
	}
	return lines
}

// descendants returns the types that implement an interface, directly or through others. BindInterfacesTo binds
// no base class, so a class has none.
func (p *Project) descendants(name string) []string {
	const most = 500
	types := []string{name}
	for i := 0; i < len(types) && len(types) < most; i++ {
		for _, at := range p.holders(isCSharp, types[i]) {
			f := graph.Parse(p.File(at).Path, p.Texts.Whole(at))
			if i == 0 && slices.ContainsFunc(f.Definitions, func(d symbol.Definition) bool {
				return d.Kind == symbol.Class && string(d.Name.Of(f.Text)) == name
			}) {
				return nil
			}
			for _, ref := range f.References {
				if ref.Relation == symbol.Base && ref.From != symbol.NoParent && string(ref.Name.Of(f.Text)) == types[i] &&
					!slices.Contains(types, f.Name(ref.From)) {
					types = append(types, f.Name(ref.From))
				}
			}
		}
	}
	return types[1:]
}
