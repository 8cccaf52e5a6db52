package unity

import (
	"bytes"
	"iter"
	"slices"
	"strconv"
	"strings"

	"sindexer/parse/symbol"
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

// Use is a place where an entity refers to an asset.
type Use struct {
	// Entity is the entity's path, and Line the line of the file where the component that refers starts.
	Entity string
	Line   int
	// Offset is where the use stands in the listing.
	Offset int
	// Text is "script …", "instance of …", or a component and its field. It names assets by GUID.
	Text string
	// Instance says that the entity is an instance of the asset.
	Instance bool
}

// Uses yields the uses of an asset in a listing.
func Uses(listing []byte, guid GUID) iter.Seq[Use] {
	mark := []byte(markPrefix + guid)
	return func(yield func(Use) bool) {
		var entity, heading []byte
		end := 0
		for line := range bytes.SplitSeq(listing, []byte("\n")) {
			offset := end
			switch end += len(line) + 1; {
			case len(line) == 0 || IsListing(line):
			case line[0] == '[':
				heading, entity, _ = bytes.Cut(line[1:], []byte("] "))
			case line[0] != ' ':
				heading = line
			}
			// A list of components repeats their headings, and a type in brackets is that of another entity's.
			if heading == nil || !bytes.Contains(line, mark) || bytes.HasPrefix(line, []byte("  components: ")) ||
				bytes.HasSuffix(line, []byte(")")) {
				continue
			}
			what, number, _ := bytes.Cut(heading, []byte(linePrefix))
			use := Use{Entity: string(entity), Offset: offset, Text: string(what), Instance: bytes.HasPrefix(line, []byte(prefabPrefix))}
			if use.Line, _ = strconv.Atoi(strings.ReplaceAll(string(number), ",", "")); line[0] == ' ' {
				use.Text += ", " + string(bytes.TrimLeft(line, " -"))
			}
			if !yield(use) {
				return
			}
		}
	}
}
