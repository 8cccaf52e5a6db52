// Package native runs the official tree-sitter runtime, through cgo, as the reference for our own.
package native

/*
#cgo linux LDFLAGS: -ldl
#include <dlfcn.h>
#include <stdlib.h>

void ts_set_allocator(void *, void *, void *, void *);

static const void *load_language(const char *path, const char *function) {
	void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
	const void *(*language)(void) = library ? dlsym(library, function) : NULL;
	return language ? language() : NULL;
}
*/
import "C"

import (
	"fmt"
	"sync"
	"unsafe"

	sitter "github.com/tree-sitter/go-tree-sitter"

	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/native/source"
	"sindexer/internal/parse/treesitter"
)

// The compiler options for a native grammar.
const (
	Optimized      = "-O2"
	QuickToCompile = "-O0"
)

var useMalloc sync.Once

// Pair is the native parser and ours, for one grammar.
type Pair struct {
	Grammar source.Grammar
	native  *sitter.Parser
	lang    *treesitter.Language
	ours    treesitter.Parser
}

// NewPair loads both parsers. The native grammar is fetched and compiled if the user's cache lacks it.
func NewPair(name, optimization string) (*Pair, error) {
	grammar, err := source.Find(name)
	if err != nil {
		return nil, err
	}
	ours, err := lang.Named(name).Grammar()
	if err != nil {
		return nil, err
	}
	library, err := grammar.Library(optimization)
	if err != nil {
		return nil, err
	}
	path, function := C.CString(library), C.CString(grammar.Function())
	defer C.free(unsafe.Pointer(path))
	defer C.free(unsafe.Pointer(function))
	language := C.load_language(path, function)
	if language == nil {
		return nil, fmt.Errorf("cannot load %s from %s", grammar.Function(), library)
	}
	// The binding sends every allocation through a Go callback to malloc, which would flatter our benchmark.
	useMalloc.Do(func() { C.ts_set_allocator(nil, nil, nil, nil) })
	pair := &Pair{Grammar: grammar, native: sitter.NewParser(), lang: ours}
	return pair, pair.native.SetLanguage(sitter.NewLanguage(language))
}

// Close frees the native parser.
func (p *Pair) Close() { p.native.Close() }

// parseNative hands over the text in pieces, because the binding copies whatever it is given on each read.
func (p *Pair) parseNative(src []byte) *sitter.Tree {
	const pieceSize = 16 << 10
	return p.native.ParseWithOptions(func(offset int, _ sitter.Point) []byte {
		return src[min(offset, len(src)):min(offset+pieceSize, len(src))]
	}, nil, nil)
}
