package lex

import (
	"strings"

	"sindexer/internal/parse/chars"
)

// This file moves through C and C++ text without parsing it.

// C is a lexer for text with the comments and literals of C and C++.
var C = New(Slashes(DelimitedRawString(), Character(), Continuation()))

// DirectiveEnd returns the end of the line at start, with its continuation lines and any comment that it opens.
func DirectiveEnd(text []byte, start uint32) uint32 {
	s, at := C.Scan(text), int(start)
	for ; at < len(text) && text[at] != '\n'; at++ {
		if C.Opens(text[at]) {
			at = max(at, s.At(at).End-1)
		}
	}
	return uint32(at)
}

// SkipTrivia returns the first offset from i that is not white space, a comment or a directive.
func SkipTrivia(text []byte, i uint32) uint32 {
	for i = chars.SkipSpace(text, i, chars.Size(text)); i < chars.Size(text); i = chars.SkipSpace(text, i, chars.Size(text)) {
		if text[i] == '#' {
			i = DirectiveEnd(text, i)
		} else if text[i] != '/' {
			break
		} else if t := C.At(text, int(i)); t.Kind == Comment {
			i = uint32(t.End)
		} else {
			break
		}
	}
	return i
}

// SkipToken returns the offset after the string, word or other byte at i, and after any trivia that follows.
func SkipToken(text []byte, i uint32) uint32 {
	switch b := text[i]; {
	case b == '"' || b == '\'':
		i = max(i+1, uint32(C.At(text, int(i)).End))
	case chars.IsDigit(b):
		for i < chars.Size(text) && (chars.IsWordByte(text[i]) || text[i] == '\'') { // as in 1'000
			i++
		}
	default:
		i = max(i+1, chars.SkipWord(text, i, chars.Size(text)))
	}
	return SkipTrivia(text, i)
}

// SkipGroup returns the offset after the bracket that closes the one at i. If no bracket is at i, that is i+1.
func SkipGroup(text []byte, i uint32) uint32 {
	for depth := 0; i < chars.Size(text); i = SkipToken(text, i) {
		switch text[i] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		}
		if depth <= 0 {
			return i + 1
		}
	}
	return chars.Size(text)
}

// SkipUntil returns the offset of the first of the bytes in stops that lies outside brackets, or the end of text.
func SkipUntil(text []byte, i uint32, stops string) uint32 {
	for i < chars.Size(text) && strings.IndexByte(stops, text[i]) < 0 {
		if b := text[i]; b == '(' || b == '[' || b == '{' {
			i = SkipTrivia(text, SkipGroup(text, i))
		} else {
			i = SkipToken(text, i)
		}
	}
	return i
}

// SkipTypeArguments returns the offset after the ">" that closes the "<" at i, or that of a ";" or "{" before it.
func SkipTypeArguments(text []byte, i uint32) uint32 {
	depth := 0
	for i = SkipUntil(text, i, "<>;{"); i < chars.Size(text); i = SkipUntil(text, i+1, "<>;{") {
		switch text[i] {
		case '<':
			depth++
		case '>':
			if depth--; depth == 0 {
				return i + 1
			}
		default:
			return i
		}
	}
	return i
}
