package unity

import (
	"bytes"
	"slices"

	"sindexer/internal/parse/symbol"
)

// AppendEntities appends a definition for each entity of a listing. Its Owner is the path down to its parent.
func AppendEntities(definitions []symbol.Definition, listing []byte) []symbol.Definition {
	opening := []byte("\n[")
	definitions = slices.Grow(definitions, bytes.Count(listing, opening))
	for start := bytes.Index(listing, opening) + 1; start > 0; {
		text, _, more := bytes.Cut(listing[start:], opening)
		header, _, _ := bytes.Cut(text, []byte("\n"))
		if _, place, _ := bytes.Cut(header, []byte("] ")); len(place) > 0 {
			end := start + len(header)
			from := end - len(place)
			name := from + bytes.LastIndexByte(place[:len(place)-1], '/') + 1
			definitions = append(definitions, symbol.Definition{
				Span: span(start, max(end, start+len(bytes.TrimRight(text, "\n")))), Signature: span(start, end),
				Name: span(name, end), Owner: span(from, max(from, name-1)), Parent: symbol.NoParent, Kind: symbol.Object,
			})
		}
		if start += len(text) + 1; !more {
			break
		}
	}
	return definitions
}

// EntitySpan widens a span of a listing to the entities that it lies in, or to the summary.
func EntitySpan(listing []byte, part symbol.Span) symbol.Span {
	opening := []byte("\n[")
	start, end := bytes.LastIndex(listing[:part.Start+1], opening)+1, len(listing)
	if next := bytes.Index(listing[part.End:], opening); next >= 0 {
		end = int(part.End) + next
	}
	return span(start, len(bytes.TrimRight(listing[:end], "\n")))
}

func span(start, end int) symbol.Span { return symbol.Span{Start: uint32(start), End: uint32(end)} }
