// Package outline finds definitions in files that have no grammar, from what their lines start with and how they are
// indented. A programming language is a value of Rules, a document format is a way to spot headings, and a
// data format is a reader that opens and closes keys (see tree).
package outline

import (
	"bytes"
	"cmp"
	"math"

	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/symbol"
)

// Finder finds the definitions of one file after another and reuses its buffers. The zero value is ready to use.
type Finder struct {
	Options
	code     builder
	document sectionBuilder
	data     tree
}

// Options adjust a Finder.
type Options struct {
	// ChunkBytes is the size of the ranges that a long array is divided into.
	ChunkBytes int
	// References asks for the uses of components in a template.
	References bool
	// Embedded, if set, returns the table of a script, style sheet or cell at an offset, valid until its next call.
	Embedded func(language string, text []byte, offset uint32) *symbol.Table
}

// A Reader is one way to find definitions: by a language's line patterns, by headings, or by keys.
type Reader struct {
	lines     *dialect
	headings  func(*sectionBuilder)
	keys      func(t *tree, start int)
	embedding *Embedding
	own       func(text []byte, references bool, into *symbol.Table)
}

// The readers of document and data formats.
var (
	Markdown         = &Reader{headings: (*sectionBuilder).markdown}
	RestructuredText = &Reader{headings: (*sectionBuilder).restructuredText}
	TeX              = &Reader{headings: (*sectionBuilder).tex}
	Asciidoc         = &Reader{headings: (*sectionBuilder).asciidoc}
	Org              = &Reader{headings: (*sectionBuilder).org}
	MarkedHeadings   = &Reader{headings: (*sectionBuilder).docx}
	Pages            = &Reader{headings: (*sectionBuilder).pages}
	Cells            = &Reader{headings: (*sectionBuilder).cells}
	JSON             = &Reader{keys: (*tree).json}
	YAML             = &Reader{keys: (*tree).yaml}
	TOML             = &Reader{keys: (*tree).toml}
	XML              = &Reader{keys: (*tree).xml}
)

// Embedding names the languages of the code inside markup.
type Embedding struct {
	// Script is the language of a script that names none, and Style that of style sheets.
	Script, Style string
	// ScriptOfType returns the language that a script's lang or type attribute stands for, or "".
	ScriptOfType func(attribute []byte) string
}

// Page returns a reader of markup that finds headings, scripts and style sheets.
func Page(e Embedding) *Reader { return &Reader{headings: (*sectionBuilder).html, embedding: &e} }

// Component returns a reader that divides markup into scripts, style sheets and templates.
func Component(e Embedding) *Reader {
	return &Reader{headings: (*sectionBuilder).component, embedding: &e}
}

// FencedComponent is Component for a file that may start with a script between two lines of "---".
func FencedComponent(e Embedding) *Reader {
	return &Reader{headings: (*sectionBuilder).fencedComponent, embedding: &e}
}

// Own returns the reader of a language that has code of its own to fill an empty table, references included.
func Own(read func(text []byte, references bool, into *symbol.Table)) *Reader {
	return &Reader{own: read}
}

// FindsReferences reports whether the reader gives all of a file's references.
func (r *Reader) FindsReferences() bool { return r != nil && r.own != nil }

// Compile returns the reader of a language that is described by line patterns.
func Compile(rules Rules, lexer *lex.Lexer) *Reader { return &Reader{lines: compile(rules, lexer)} }

// Find replaces the contents of a table with the definitions of a text, in order and properly nested.
// A nil reader finds none.
func (f *Finder) Find(r *Reader, text []byte, into *symbol.Table) {
	into.Reset()
	start := len(text) - len(bytes.TrimPrefix(text, []byte("\uFEFF")))
	switch {
	case r == nil:
	case r.own != nil:
		r.own(text, f.References, into)
	case r.headings != nil:
		f.document.Options, f.document.Embedding = &f.Options, r.embedding
		f.document.build(r.headings, text, start, into)
	case r.keys != nil:
		f.data.build(r.keys, text, start, cmp.Or(f.ChunkBytes, math.MaxInt32), into)
	default:
		into.Definitions = f.code.build(r.lines, text, start, into.Definitions)
	}
}

func span(start, end int) symbol.Span { return symbol.Span{Start: uint32(start), End: uint32(end)} }
