package unityproject

import (
	"slices"

	"sindexer/bm25"
	"sindexer/internal/index/segment"
	"sindexer/internal/navigate/graph"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/parse/unity"
)

// Bindings returns the Zenject bindings in which a type is asked for or made.
func (p *Project) Bindings(name string) (answer Answer) {
	types := append([]string{name}, p.implementers(unity.SimpleName(name))...)
	seen := map[string]bool{}
	for _, typeName := range types {
		for _, at := range p.holders(isCSharp, unity.SimpleName(typeName)) {
			if file := p.File(at).Path; !seen[file] {
				seen[file] = true
				answer.Lines = p.appendBindings(answer.Lines, at, types)
			}
		}
	}
	for _, script := range p.named(name) {
		answer.Lines = append(answer.Lines, p.componentBindings(script)...)
	}
	if len(answer.Lines) == 0 {
		answer.Notes = []string{"bindings by convention, or of a type that is only known at run time, are not followed"}
	}
	return answer
}

// componentBindings returns the places in scenes and prefabs where a script is bound.
func (p *Project) componentBindings(script asset) (lines []Line) {
	guid, ok := p.guidOf(script)
	if !ok {
		return nil
	}
	for _, at := range p.holders((*segment.File).IsListing, guid.Word(), unity.BindTypeField) {
		for _, use := range unity.ComponentBindings(p.Texts.Whole(at), guid) {
			lines = append(lines, lineOf(at, use))
		}
	}
	return lines
}

// appendBindings adds a file's bindings of types[0], which the other types implement.
func (p *Project) appendBindings(lines []Line, at bm25.Address, types []string) []Line {
	mentions := func(names, among []string) bool {
		return slices.ContainsFunc(names, func(name string) bool {
			return slices.ContainsFunc(among, func(wanted string) bool { return unity.SameType(name, wanted) })
		})
	}
	for _, b := range unity.Bindings(p.Texts.Whole(at)) {
		if !mentions(b.Contracts, types[:1]) && !mentions(b.Concretes, types[:1]) && (!b.Interfaces || !mentions(b.Concretes, types)) {
			continue
		}
		f := p.parsed(at)
		lines = append(lines, Line{File: at, Number: b.Line, Offset: b.Offset, Symbol: f.Title(f.Enclosing(uint32(b.Offset))), Text: b.String()})
	}
	return lines
}

// implementers returns the types that implement an interface, directly or through others. BindInterfacesTo binds
// no base class, so a class has none.
func (p *Project) implementers(name string) []string {
	const most = 500
	types := []string{name}
	for i := 0; i < len(types) && len(types) < most; i++ {
		direct, isClass := p.subtypes(types[i])
		if i == 0 && isClass {
			return nil
		}
		for _, subtype := range direct {
			if !slices.Contains(types, subtype) {
				types = append(types, subtype)
			}
		}
	}
	return types[1:]
}

// subtypes returns the types that name one as a base, and whether that is a class.
func (p *Project) subtypes(name string) (types []string, isClass bool) {
	for _, at := range p.holders(isCSharp, name) {
		f := p.parsed(at)
		isClass = isClass || definesClass(f, name)
		for _, ref := range f.References {
			if ref.Relation == symbol.Base && ref.From != symbol.NoParent && string(ref.Name.Of(f.Text)) == name {
				types = append(types, f.Name(ref.From))
			}
		}
	}
	slices.Sort(types)
	return slices.Compact(types), isClass
}

func definesClass(f *graph.File, name string) bool {
	return slices.ContainsFunc(f.Definitions, func(d symbol.Definition) bool {
		return d.Kind == symbol.Class && string(d.Name.Of(f.Text)) == name
	})
}

// parsed returns a source file's definitions and references.
func (p *Project) parsed(at bm25.Address) *graph.File {
	if f := p.Open(at); f != nil {
		return f
	}
	return graph.Parse(p.File(at).Path, nil) // it is changing, and the call will be made again
}
