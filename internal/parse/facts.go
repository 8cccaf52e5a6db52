package parse

import (
	"bytes"
	"slices"

	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/symbol"
)

// factsOf returns the facts that a table holds.
func factsOf(text []byte, table *symbol.Table) *facts.File {
	var starts []uint32
	at := 0
	for line := range bytes.Lines(text) {
		starts, at = append(starts, uint32(at)), at+len(line)
	}
	lineOf := func(name symbol.Span) uint32 {
		line, _ := slices.BinarySearch(starts, name.Start+1)
		return uint32(line)
	}
	f := new(facts.File)
	for _, d := range table.Definitions {
		f.Definitions = append(f.Definitions, facts.Definition{
			Name: facts.NameOf(d.Name.Of(text)), Line: lineOf(d.Name), Parent: d.Parent, Traits: d.Traits, Kind: d.Kind,
		})
	}
	roles := [...]facts.Role{symbol.Call: facts.Calls, symbol.Base: facts.Inherits, symbol.TypeUse: facts.Mentions}
	for _, r := range table.References {
		if r.Relation == symbol.Import {
			f.Imports = append(f.Imports, facts.Import{Path: string(r.Name.Of(text)), Line: lineOf(r.Name)})
			continue
		}
		ref := facts.Ref{Name: facts.NameOf(r.Name.Of(text)), Line: lineOf(r.Name), From: r.From, Arguments: facts.AnyCount, Role: roles[r.Relation]}
		if !r.Qualifier.Empty() {
			ref.Form = facts.Selected
		}
		f.Refs = append(f.Refs, ref)
	}
	return f
}
