package graph

import (
	"bytes"
	"slices"
	"sort"
	"strings"
	"sync"

	"sindexer/internal/parse"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/symbol"
)

// File is a parsed file. It does not change, and may be shared.
type File struct {
	Path string
	Text []byte
	symbol.Table
	Dialect *lang.Language

	// firstLine is above 1 if Text is an excerpt.
	firstLine  int
	lineStarts []uint32
	regions    func() lang.Regions
}

var parsers = sync.Pool{New: func() any { return parse.NewParser(parse.Options{References: true}) }}

// Parse parses a copy of a text.
func Parse(path string, text []byte) *File {
	parser := parsers.Get().(*parse.Parser)
	defer parsers.Put(parser)
	f := &File{Path: strings.Clone(path), Text: slices.Clone(text), firstLine: 1}
	parsed := parser.Parse(path, f.Text)
	f.Definitions, f.References = slices.Clone(parsed.Definitions), slices.Clone(parsed.References)
	f.Dialect = lang.Named(parsed.Language)
	f.regions = sync.OnceValue(func() lang.Regions { return f.Dialect.Regions(f.Text) })
	f.lineStarts = make([]uint32, 0, bytes.Count(text, []byte("\n"))+1)
	start := 0
	for line := range bytes.Lines(text) {
		f.lineStarts, start = append(f.lineStarts, uint32(start)), start+len(line)
	}
	return f
}

// Line returns the number of the line that holds an offset.
func (f *File) Line(offset uint32) int {
	return f.firstLine - 1 + sort.Search(len(f.lineStarts), func(i int) bool { return f.lineStarts[i] > offset })
}

// LastLine returns the number of the line on which a span ends.
func (f *File) LastLine(span symbol.Span) int { return f.Line(max(span.End, span.Start+1) - 1) }

// Signature returns a definition's header, or the line of its name if it has none.
func (f *File) Signature(definition int32) []byte {
	d := &f.Definitions[definition]
	if d.Signature.Empty() {
		return f.LineSpan(d.Name.Start).Of(f.Text)
	}
	return d.Signature.Of(f.Text)
}

// LineSpan returns the line that holds an offset, without its line break.
func (f *File) LineSpan(offset uint32) symbol.Span {
	i := f.Line(offset) - f.firstLine
	if i+1 < len(f.lineStarts) {
		return symbol.Span{Start: f.lineStarts[i], End: f.lineStarts[i+1] - 1}
	}
	return symbol.Span{Start: f.lineStarts[i], End: uint32(len(bytes.TrimSuffix(f.Text, []byte("\n"))))}
}

// Enclosing returns the innermost definition around an offset, or symbol.NoParent.
func (f *File) Enclosing(offset uint32) int32 {
	i := int32(sort.Search(len(f.Definitions), func(i int) bool { return f.Definitions[i].Span.Start > offset })) - 1
	for i != symbol.NoParent && f.Definitions[i].Span.End <= offset {
		i = f.Definitions[i].Parent
	}
	return i
}

// Name returns the plain name of a definition.
func (f *File) Name(definition int32) string {
	if kind := f.Definitions[definition].Kind; kind == symbol.Template { // It has no name in the text.
		return kind.String()
	}
	return string(f.Definitions[definition].Name.Of(f.Text))
}

// maxNesting bounds every walk outwards from a definition.
const maxNesting = 16

// Scope returns the names of what a definition lies in or belongs to, joined by dots.
func (f *File) Scope(definition int32) string {
	var names []string
	for i := definition; i != symbol.NoParent && len(names) < maxNesting; i = f.Definitions[i].Parent {
		if i != definition {
			names = append(names, f.Name(i))
		}
		if owner := f.Definitions[i].Owner; !owner.Empty() {
			names = append(names, string(owner.Of(f.Text)))
		}
	}
	slices.Reverse(names)
	return strings.Join(slices.Compact(names), ".")
}

// Owner returns the plain name of what a definition belongs to, if anything.
func (f *File) Owner(definition int32) string {
	d := &f.Definitions[definition]
	if d.Owner.Empty() && d.Parent != symbol.NoParent {
		return ParseName(f.Name(d.Parent)).Base
	}
	return ParseName(string(d.Owner.Of(f.Text))).Base
}

// Title returns a definition's name with that of its owner, or "" for symbol.NoParent.
func (f *File) Title(definition int32) string {
	if definition == symbol.NoParent {
		return ""
	}
	d := &f.Definitions[definition]
	inNamespace := d.Kind.IsType() && d.Parent != symbol.NoParent && f.Definitions[d.Parent].Kind == symbol.Module
	if owner := f.Owner(definition); owner != "" && d.Kind != symbol.Section && !inNamespace {
		return owner + "." + f.Name(definition)
	}
	return f.Name(definition)
}

// referencesIn returns the references that start in a span.
func (f *File) referencesIn(span symbol.Span) []symbol.Reference {
	from := func(offset uint32) int {
		return sort.Search(len(f.References), func(i int) bool { return f.References[i].Name.Start >= offset })
	}
	return f.References[from(span.Start):from(max(span.Start, span.End))]
}

// Context is where a name stands.
type Context string

// The contexts.
const (
	InCode       Context = ""
	InDefinition Context = "definition"
	InComment    Context = "comment"
	InString     Context = "string"
)

// ContextOf says where the name in a span stands.
func (f *File) ContextOf(name symbol.Span) Context {
	if i := f.Enclosing(name.Start); i != symbol.NoParent {
		if d := &f.Definitions[i]; d.Name.End == name.End && d.Kind != symbol.Extension && d.Kind != symbol.Section {
			return InDefinition
		} else if d.Doc.Start <= name.Start && name.End <= d.Doc.End {
			return InComment
		}
	}
	if len(f.referencesIn(name)) > 0 {
		return InCode
	}
	return [...]Context{lex.Code: InCode, lex.Comment: InComment, lex.String: InString}[f.regions().At(int(name.Start))]
}
