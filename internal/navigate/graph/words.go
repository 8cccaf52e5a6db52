package graph

import (
	"bytes"
	"iter"
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"sindexer/internal/lazy"
	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/symbol"
)

// Name is a name with its qualifiers.
type Name struct {
	// Scope is all that stands before Base, without the last separator.
	Scope, Base string
	// File is the path, or the end of one, that a user has put in front.
	File string
	// Selector is the whole of a name such as bakeFor:atHeat:, whose first word is the Base, or the "/3" of cast/3.
	Selector string
}

var (
	inFile      = lazy.Regexp(`^([^:]+\.\w+|[^:]*/[^:]+):([^:].*)$`)
	decorations = lazy.Regexp(`(\w[?!]?)(?:\([^()]*\)$|/\d+$|<[\w\s,:]+>)`)
)

// ReadName reads a name as a user writes it: Serve, (*Server).Serve, ns::Type<T>, Class#method, send(_:to:), cast/3
// or path/file.go:Serve.
func ReadName(text string) Name {
	text, file := strings.TrimSpace(text), ""
	if name, ok := readSelector(text); ok {
		return name
	}
	if parts := inFile().FindStringSubmatch(text); parts != nil {
		file, text = strings.TrimPrefix(path.Clean(parts[1]), "/"), parts[2]
	}
	arity := aritySuffix().FindString(text)
	if !strings.Contains(text, "operator") {
		text = decorations().ReplaceAllString(text, "$1")
	}
	name := ParseName(text)
	name.File, name.Selector = file, arity
	return name
}

// ParseName splits a name where the index does, and also at # and ->.
func ParseName(text string) Name {
	for i := len(text) - 2; i >= 0; i-- {
		switch c := text[i]; {
		case c == '.' || c == ':' || c == '\\':
			return Name{Scope: strings.TrimRight(text[:i], ":"), Base: text[i+1:]}
		case i > 0 && c == '#' && chars.IsWordByte(text[i-1]) && chars.IsWordByte(text[i+1]):
			return Name{Scope: text[:i], Base: text[i+1:]}
		case i > 1 && text[i-1:i+1] == "->" && chars.IsWordByte(text[i+1]):
			return Name{Scope: text[:i-1], Base: text[i+1:]}
		}
	}
	return Name{Base: text}
}

func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return chars.IsWordByte(byte(r))
	}
	return unicode.In(r, unicode.L, unicode.M, unicode.Nd, unicode.Nl, unicode.Pc)
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !isWordRune(r) })
}

// indexWord returns where a word next stands in text with no letter, digit or underscore beside it, or -1.
func indexWord(text []byte, word string, from int) int {
	for word != "" {
		found := bytes.Index(text[from:], []byte(word))
		if found < 0 {
			break
		}
		at := from + found
		if isWholeWord(text, spanOf(at, at+len(word))) {
			return at
		}
		from = at + 1
	}
	return -1
}

func isWholeWord(text []byte, word symbol.Span) bool {
	before, _ := utf8.DecodeLastRune(text[:word.Start])
	after, _ := utf8.DecodeRune(text[word.End:])
	return !isWordRune(before) && !isWordRune(after)
}

// Occurrences yields each place in a span of text where a word stands whole.
func Occurrences(text []byte, within symbol.Span, word string) iter.Seq[symbol.Span] {
	return func(yield func(symbol.Span) bool) {
		text := text[:within.End]
		for at := indexWord(text, word, int(within.Start)); at >= 0; at = indexWord(text, word, at+len(word)) {
			if !yield(spanOf(at, at+len(word))) {
				return
			}
		}
	}
}

// eachWord yields the words in a span of text.
func eachWord(text []byte, within symbol.Span) iter.Seq[symbol.Span] {
	return func(yield func(symbol.Span) bool) {
		for at := int(within.Start); at < int(within.End); at++ {
			start := at
			for at < int(within.End) && chars.IsWordByte(text[at]) {
				at++
			}
			if at > start && !yield(spanOf(start, at)) {
				return
			}
		}
	}
}

func spanOf(start, end int) symbol.Span { return symbol.Span{Start: uint32(start), End: uint32(end)} }
