package chars

import "strings"

// This file moves through C and C++ text without parsing it.

// SkipTrivia returns the first offset from i that is not white space, a comment or a directive.
func SkipTrivia(text []byte, i uint32) uint32 {
	for i = SkipSpace(text, i, Size(text)); i < Size(text); i = SkipSpace(text, i, Size(text)) {
		if text[i] == '#' {
			i = DirectiveEnd(text, i)
		} else if end := SkipSlashComment(text, i); end > i {
			i = end
		} else {
			break
		}
	}
	return i
}

// SkipSlashComment returns the end of the comment at i, or i if there is none.
func SkipSlashComment(text []byte, i uint32) uint32 {
	switch {
	case HasPrefix(text[i:], "//"):
		return LineEnd(text, i, Size(text))
	case HasPrefix(text[i:], "/*"):
		return SkipPast(text, i+2, Size(text), "*/")
	}
	return i
}

// SkipToken returns the offset after the string, word or other byte at i, and after any trivia that follows.
func SkipToken(text []byte, i uint32) uint32 {
	switch b := text[i]; {
	case b == '"' || b == '\'':
		i = SkipString(text, i, Size(text))
	case IsDigit(b):
		for i < Size(text) && (IsWordByte(text[i]) || text[i] == '\'') { // as in 1'000
			i++
		}
	default:
		i = max(i+1, SkipWord(text, i, Size(text)))
	}
	return SkipTrivia(text, i)
}

// SkipGroup returns the offset after the bracket that closes the one at i. If no bracket is at i, that is i+1.
func SkipGroup(text []byte, i uint32) uint32 {
	for depth := 0; i < Size(text); i = SkipToken(text, i) {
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
	return Size(text)
}

// SkipUntil returns the offset of the first of the bytes in stops that lies outside brackets, or the end of text.
func SkipUntil(text []byte, i uint32, stops string) uint32 {
	for i < Size(text) && strings.IndexByte(stops, text[i]) < 0 {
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
	for i = SkipUntil(text, i, "<>;{"); i < Size(text); i = SkipUntil(text, i+1, "<>;{") {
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

// DirectiveEnd returns the end of the directive at start, with its continuation lines and any comment it opens.
func DirectiveEnd(text []byte, start uint32) uint32 {
	for i := start; i < Size(text); i++ {
		switch {
		case text[i] == '\n':
			return i
		case text[i] == '\\':
			i++
		case text[i] == '"':
			i = max(i, SkipString(text, i, Size(text))-2)
			if i+1 < Size(text) && text[i+1] == '"' {
				i++
			}
		case HasPrefix(text[i:], "//"):
			return LineEnd(text, i, Size(text))
		case HasPrefix(text[i:], "/*"):
			end := SkipPast(text, i+2, Size(text), "*/")
			i = end - 1
		}
	}
	return Size(text)
}
