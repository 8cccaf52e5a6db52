// Package outline finds definitions in files that have no grammar, from what their lines start with and how they are
// indented. A programming language is a table (see language), a document format is a way to spot headings, and a
// data format is a reader that opens and closes keys (see tree).
package outline

import (
	"bytes"
	"cmp"
	"math"
	"sync"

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
	// Embedded, if set, returns the table of a script, style sheet or cell, valid until its next call.
	Embedded func(language string, text []byte) *symbol.Table
}

// Find replaces the contents of a table with the definitions of a text, in order and properly nested.
// It finds none in a language that it does not know.
func (f *Finder) Find(language string, text []byte, into *symbol.Table) {
	into.Reset()
	start := len(text) - len(bytes.TrimPrefix(text, []byte("\uFEFF")))
	if findHeadings := documentFormat(language); findHeadings != nil {
		f.document.Options = &f.Options
		f.document.build(findHeadings, text, start, into)
	} else if read := dataFormat(language); read != nil {
		f.data.build(read, text, start, cmp.Or(f.ChunkBytes, math.MaxInt32), into)
	} else if compiled := dialects()[language]; compiled != nil {
		into.Definitions = f.code.build(compiled(), text, start, into.Definitions)
	}
}

// Knows reports whether Find can find definitions in a language.
func Knows(language string) bool {
	return documentFormat(language) != nil || dataFormat(language) != nil || dialects()[language] != nil
}

// dialects compiles each language when it is first met.
var dialects = sync.OnceValue(func() map[string]func() *dialect {
	byName := map[string]func() *dialect{}
	for _, family := range [][]language{
		functionalLanguages(), lispLanguages(), bracedLanguages(), scriptLanguages(), buildLanguages(), dataLanguages(),
	} {
		for _, l := range family {
			compiled := sync.OnceValue(func() *dialect { return compile(l) })
			for _, name := range newWordSet(l.names).words {
				byName[name] = compiled
			}
		}
	}
	return byName
})

func span(start, end int) symbol.Span { return symbol.Span{Start: uint32(start), End: uint32(end)} }
