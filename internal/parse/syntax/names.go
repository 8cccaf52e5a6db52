package syntax

import (
	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/parse/treesitter"
)

// MaxNameDepth bounds the descent to a name. Without it a chain such as a[0][0]... would take quadratic time.
const MaxNameDepth = 24

// Resolve returns the plain name that n holds and what qualifies it. Both are empty if n holds no name.
func (c *Collector) Resolve(n treesitter.Node) (name, qualifier symbol.Span) {
	for depth := 0; !n.IsZero() && depth < MaxNameDepth; depth++ {
		r := c.roleOf(n)
		if r.inner == nil {
			if r.isName || IsLeaf(n) {
				return chars.Unquote(c.Source, SpanOf(n)), qualifier
			}
			break
		}
		inner := c.last(r.inner, n)
		if r.qualifies && !inner.IsZero() {
			if qualifier.Empty() {
				qualifier.Start = n.StartByte()
			}
			qualifier.End = chars.TrimRight(c.Source, qualifier.Start, inner.StartByte(), ".:->?!&[\\ \t\n")
			if end := qualifier.End; end < inner.StartByte() && c.Source[end] == '>' {
				qualifier.End++ // it closes type arguments, as in A<T>::f
			}
		}
		n = inner
	}
	return span{}, span{}
}

// IsLeaf reports whether n has no children.
func IsLeaf(n node) bool {
	for range n.Children() {
		return false
	}
	return true
}

// WithoutTypeArguments turns A<T> into A.
func WithoutTypeArguments(text []byte, s symbol.Span) symbol.Span {
	if !s.Empty() && text[s.End-1] == '>' {
		if open := chars.OpeningOf(text, s, '<'); open > s.Start {
			s.End = open
		}
	}
	return s
}
