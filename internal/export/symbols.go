package export

import (
	"bytes"
	"slices"

	"sindexer/internal/parse/symbol"
)

// Symbols describes the definitions found in a text.
func Symbols(text []byte, definitions []symbol.Definition) []Symbol {
	var lineEnds []uint32
	end := uint32(0)
	for line := range bytes.Lines(text) {
		end += uint32(len(line))
		lineEnds = append(lineEnds, end)
	}
	lineOf := func(offset uint32) int {
		line, _ := slices.BinarySearch(lineEnds, offset+1)
		return line + 1
	}
	symbols := make([]Symbol, len(definitions))
	for i, d := range definitions {
		s := Symbol{
			Name: string(d.Name.Of(text)), Kind: d.Kind.String(), Scope: string(d.Owner.Of(text)),
			StartLine: lineOf(d.Span.Start), EndLine: lineOf(max(d.Span.Start+1, d.Span.End) - 1),
			Signature: string(d.Signature.Of(text)), Doc: string(d.Doc.Of(text)),
		}
		if s.Scope == "" && d.Parent != symbol.NoParent {
			s.Scope = symbols[d.Parent].Name
		}
		for bit, name := range symbol.TraitNames {
			if d.Traits&(1<<bit) != 0 {
				s.Tags = append(s.Tags, name)
			}
		}
		symbols[i] = s
	}
	return symbols
}
