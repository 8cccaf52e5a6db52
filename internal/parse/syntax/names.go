package syntax

import "bytes"

// maxNameDepth bounds the descent to a name. Without it a chain such as a[0][0]... would take quadratic time.
const maxNameDepth = 24

// resolve returns the plain name that n holds and what qualifies it. Both are empty if n holds no name.
func (c *collector) resolve(n node) (name, qualifier span) {
	for depth := 0; !n.IsZero() && depth < maxNameDepth; depth++ {
		r := c.roleOf(n)
		if r.inner == nil {
			if r.isName || isLeaf(n) {
				return unquote(c.source, spanOf(n)), qualifier
			}
			break
		}
		inner := c.last(r.inner, n)
		if r.qualifies && !inner.IsZero() {
			if qualifier.Empty() {
				qualifier.Start = n.StartByte()
			}
			qualifier.End = trimRight(c.source, qualifier.Start, inner.StartByte(), ".:->?!&[\\ \t\n")
			if end := qualifier.End; end < inner.StartByte() && c.source[end] == '>' {
				qualifier.End++ // it closes type arguments, as in A<T>::f
			}
		}
		n = inner
	}
	return span{}, span{}
}

func isLeaf(n node) bool {
	for range n.Children() {
		return false
	}
	return true
}

// unquote drops the quotes of a string, the brackets of <stdio.h> and the colon of a Ruby symbol.
func unquote(text []byte, s span) span {
	if s.End-s.Start < 2 {
		return s
	}
	first, second, last := text[s.Start], text[s.Start+1], text[s.End-1]
	switch {
	case first == last && (first == '"' || first == '\'' || first == '`'),
		first == '<' && last == '>' && (isWordByte(second) || second == '.'):
		return span{Start: s.Start + 1, End: s.End - 1}
	case first == ':' && isWordByte(second):
		s.Start++
	}
	return s
}

// withoutTypeArguments turns A<T> into A.
func withoutTypeArguments(text []byte, s span) span {
	if !s.Empty() && text[s.End-1] == '>' {
		if open := openingOf(text, s, '<'); open > s.Start {
			s.End = open
		}
	}
	return s
}

// openingOf returns the offset of the bracket open that matches the last byte of s, or s.Start if none does.
func openingOf(text []byte, s span, open byte) uint32 {
	closing, depth := text[s.End-1], 0
	for i := s.End - 1; i > s.Start; i-- {
		switch text[i] {
		case closing:
			depth++
		case open:
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return s.Start
}

// isShouted reports whether a name is written as constants and macros are, such as MAX_SIZE.
func isShouted(name []byte) bool {
	capitals := 0
	for _, b := range name {
		if isLower(b) || b >= 0x80 {
			return false
		}
		if isUpper(b) {
			capitals++
		}
	}
	return capitals > 0 && len(name) > 1
}

func sameText(text []byte, a, b span) bool { return bytes.Equal(a.Of(text), b.Of(text)) }

// hasWordPrefix finds Test in Test, TestParse and Test_parse, but not in Testimony.
func hasWordPrefix(name []byte, prefix string) bool {
	return hasPrefix(name, prefix) && (len(name) == len(prefix) || !isLower(name[len(prefix)]))
}
