package parse

import (
	"strconv"

	"sindexer/internal/parse/outline"
	"sindexer/internal/parse/symbol"
)

// AppendLabel appends the full name of a definition: "API > Limits" for a heading, "server.tls.cert" or
// "items[100-199]" in data, "cell 3 > train" in a notebook, and "Owner.name" in code.
func (f *File) AppendLabel(dst, text []byte, definition int32) []byte {
	const deepest = 40
	var buffer [deepest]int32
	path := append(buffer[:0], definition) // from the inside out
	last := &f.Definitions[definition]
	for i := last.Parent; i != symbol.NoParent && len(path) < deepest; i = f.Definitions[i].Parent {
		if f.isPlace(i) || i == last.Parent && last.Owner.Empty() {
			path = append(path, i)
		}
	}
	for n := len(path) - 1; n >= 0; n-- {
		if n < len(path)-1 {
			dst = append(dst, separator(f.Definitions[path[n+1]].Kind, f.Definitions[path[n]].Kind)...)
		}
		if n == 0 && !last.Owner.Empty() && !f.isPlace(definition) {
			dst = append(append(dst, last.Owner.Of(text)...), '.')
		}
		dst = f.AppendName(dst, text, path[n])
	}
	return dst
}

// AppendName appends the last part of a definition's label, such as "Limits", "[100-199]" or "page 3".
func (f *File) AppendName(dst, text []byte, definition int32) []byte {
	d := &f.Definitions[definition]
	switch {
	case d.Kind == symbol.Items:
	case d.Kind == symbol.Object:
		dst = append(dst, text[d.Owner.Start:d.Name.End]...)
	case d.Kind == symbol.Template:
		dst = append(dst, d.Kind.String()...)
	case d.Kind == symbol.Page, d.Kind == symbol.Cell:
		dst = append(append(append(dst, d.Kind.String()...), ' '), d.Name.Of(text)...)
	case d.Kind == symbol.Section && d.Signature.Start < d.Name.Start && text[d.Signature.Start] == '<':
		dst = outline.AppendHeading(dst, d.Signature.Of(text))
	case d.Kind == symbol.Section:
		dst = outline.AppendTitle(dst, d.Name.Of(text))
	case d.Kind == symbol.Key && !d.Owner.Empty(): // an element that is named by an attribute
		dst = append(append(append(append(dst, d.Owner.Of(text)...), '['), d.Name.Of(text)...), ']')
	default:
		dst = append(dst, d.Name.Of(text)...)
	}
	if r := d.Indexes; r.End > r.First {
		dst = strconv.AppendUint(append(dst, '['), uint64(r.First), 10)
		if r.End > r.First+1 {
			dst = strconv.AppendUint(append(dst, '-'), uint64(r.End-1), 10)
		}
		dst = append(dst, ']')
	}
	return dst
}

// isPlace reports whether a definition is a part of a document or of data, as opposed to code.
func (f *File) isPlace(definition int32) bool {
	kind := f.Definitions[definition].Kind
	return isDivision(kind) || kind == symbol.Items || kind == symbol.Object || kind == symbol.Key && f.Category == Config
}

func isDivision(kind symbol.Kind) bool {
	return kind == symbol.Section || kind == symbol.Page || kind == symbol.Cell || kind == symbol.Template
}

func separator(outer, inner symbol.Kind) string {
	switch {
	case isDivision(outer):
		return " > "
	case inner == symbol.Items:
		return ""
	}
	return "."
}
