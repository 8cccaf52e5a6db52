package syntax

import "strings"

// This file moves through C and C++ text without parsing it.

// skipTrivia returns the first offset from i that is not white space, a comment or a directive.
func skipTrivia(text []byte, i uint32) uint32 {
	for i = skipSpace(text, i, size(text)); i < size(text); i = skipSpace(text, i, size(text)) {
		if text[i] == '#' {
			i = directiveEnd(text, i)
		} else if end := skipSlashComment(text, i); end > i {
			i = end
		} else {
			break
		}
	}
	return i
}

// skipSlashComment returns the end of the comment at i, or i if there is none.
func skipSlashComment(text []byte, i uint32) uint32 {
	switch {
	case hasPrefix(text[i:], "//"):
		return lineEnd(text, i, size(text))
	case hasPrefix(text[i:], "/*"):
		return skipPast(text, i+2, size(text), "*/")
	}
	return i
}

// skipToken returns the offset after the string, word or other byte at i, and after any trivia that follows.
func skipToken(text []byte, i uint32) uint32 {
	switch b := text[i]; {
	case b == '"' || b == '\'':
		i = skipString(text, i, size(text))
	case isDigit(b):
		for i < size(text) && (isWordByte(text[i]) || text[i] == '\'') { // as in 1'000
			i++
		}
	default:
		i = max(i+1, skipWord(text, i, size(text)))
	}
	return skipTrivia(text, i)
}

// skipGroup returns the offset after the bracket that closes the one at i. If no bracket is at i, that is i+1.
func skipGroup(text []byte, i uint32) uint32 {
	for depth := 0; i < size(text); i = skipToken(text, i) {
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
	return size(text)
}

// skipUntil returns the offset of the first of the bytes in stops that lies outside brackets, or the end of text.
func skipUntil(text []byte, i uint32, stops string) uint32 {
	for i < size(text) && strings.IndexByte(stops, text[i]) < 0 {
		if b := text[i]; b == '(' || b == '[' || b == '{' {
			i = skipTrivia(text, skipGroup(text, i))
		} else {
			i = skipToken(text, i)
		}
	}
	return i
}

// skipTypeArguments returns the offset after the ">" that closes the "<" at i, or that of a ";" or "{" before it.
func skipTypeArguments(text []byte, i uint32) uint32 {
	depth := 0
	for i = skipUntil(text, i, "<>;{"); i < size(text); i = skipUntil(text, i+1, "<>;{") {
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
