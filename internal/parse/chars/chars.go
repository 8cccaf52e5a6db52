// Package chars moves through source text by bytes. Offsets are those of symbol.Span.
package chars

import (
	"bytes"
	"strings"

	"sindexer/internal/parse/symbol"
)

type span = symbol.Span

// Offset is a position in a text. Spans store the smaller type.
type Offset interface{ int | uint32 }

// IsLetter reports whether b is an ASCII letter.
func IsLetter(b byte) bool { return IsLower(b | 0x20) }

// IsUpper reports whether b is an ASCII capital.
func IsUpper(b byte) bool { return b-'A' < 26 }

// IsLower reports whether b is an ASCII small letter.
func IsLower(b byte) bool { return b-'a' < 26 }

// IsDigit reports whether b is an ASCII digit.
func IsDigit(b byte) bool { return b-'0' < 10 }

// IsSpace reports whether b is ASCII white space.
func IsSpace(b byte) bool { return b == ' ' || b-'\t' < 5 }

// IsWordByte reports whether b may be part of a name.
func IsWordByte(b byte) bool { return IsLetter(b) || b == '_' || IsDigit(b) || b >= 0x80 }

// HasPrefix is bytes.HasPrefix for a string.
func HasPrefix(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}

// HasSuffix is bytes.HasSuffix for a string.
func HasSuffix(text []byte, suffix string) bool {
	return len(text) >= len(suffix) && string(text[len(text)-len(suffix):]) == suffix
}

// Size returns the length of text as an offset.
func Size(text []byte) uint32 { return uint32(len(text)) }

// SkipSpace returns the first offset from start that is not white space, or end.
func SkipSpace[T Offset](text []byte, start, end T) T {
	for start < end && IsSpace(text[start]) {
		start++
	}
	return start
}

// SkipWord returns the first offset from start that is not part of a word, or end.
func SkipWord[T Offset](text []byte, start, end T) T {
	for start < end && IsWordByte(text[start]) {
		start++
	}
	return start
}

// WordAt returns the word that follows start and any white space. It is empty if something else does.
func WordAt(text []byte, start, end uint32) symbol.Span {
	start = SkipSpace(text, start, end)
	return span{Start: start, End: SkipWord(text, start, end)}
}

// TrimSpace returns end moved back over white space, but not before start.
func TrimSpace[T Offset](text []byte, start, end T) T {
	for end > start && IsSpace(text[end-1]) {
		end--
	}
	return end
}

// TrimRight returns end moved back over the bytes in cutset, but not before start.
func TrimRight[T Offset](text []byte, start, end T, cutset string) T {
	for end > start && strings.IndexByte(cutset, text[end-1]) >= 0 {
		end--
	}
	return end
}

// LineEnd returns the offset of the first newline from start, or end.
func LineEnd[T Offset](text []byte, start, end T) T {
	if i := bytes.IndexByte(text[start:end], '\n'); i >= 0 {
		return start + T(i)
	}
	return end
}

// SkipPast returns the offset just after the first marker from start, or end.
func SkipPast[T Offset](text []byte, start, end T, marker string) T {
	if i := bytes.Index(text[start:end], []byte(marker)); i >= 0 {
		return start + T(i+len(marker))
	}
	return end
}

// Blank overwrites text with spaces, keeping its lines.
func Blank(text []byte) {
	for i, b := range text {
		if b != '\n' {
			text[i] = ' '
		}
	}
}

// TrimLeft returns the offset after the indentation at start.
func TrimLeft(text []byte, start uint32) uint32 {
	return SkipSpace(text, start, LineEnd(text, start, Size(text)))
}

// InFirstColumn reports whether offset is in the first column.
func InFirstColumn[T Offset](text []byte, offset T) bool {
	return offset == 0 || text[offset-1] == '\n'
}

// IndentBefore returns the number of spaces and tabs just before offset.
func IndentBefore[T Offset](text []byte, offset T) T {
	return offset - TrimRight(text, 0, offset, " \t")
}

// WordStart returns where the word that ends at end starts.
func WordStart(text []byte, end uint32) uint32 {
	for end > 0 && IsWordByte(text[end-1]) {
		end--
	}
	return end
}

// Unquote drops the quotes of a string, the brackets of <stdio.h> and the colon of a Ruby symbol.
func Unquote(text []byte, s symbol.Span) symbol.Span {
	if s.End-s.Start < 2 {
		return s
	}
	first, second, last := text[s.Start], text[s.Start+1], text[s.End-1]
	switch {
	case first == last && (first == '"' || first == '\'' || first == '`'),
		first == '<' && last == '>' && (IsWordByte(second) || second == '.'):
		return span{Start: s.Start + 1, End: s.End - 1}
	case first == ':' && IsWordByte(second):
		s.Start++
	}
	return s
}

// OpeningOf returns the offset of the bracket open that matches the last byte of s, or s.Start if none does.
func OpeningOf(text []byte, s span, open byte) uint32 {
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

// IsShouted reports whether a name is written as constants and macros are, such as MAX_SIZE.
func IsShouted(name []byte) bool {
	capitals := 0
	for _, b := range name {
		if IsLower(b) || b >= 0x80 {
			return false
		}
		if IsUpper(b) {
			capitals++
		}
	}
	return capitals > 0 && len(name) > 1
}

// SameText reports whether two spans hold the same bytes.
func SameText(text []byte, a, b span) bool { return bytes.Equal(a.Of(text), b.Of(text)) }

// HasWordPrefix finds Test in Test, TestParse and Test_parse, but not in Testimony.
func HasWordPrefix(name []byte, prefix string) bool {
	return HasPrefix(name, prefix) && (len(name) == len(prefix) || !IsLower(name[len(prefix)]))
}

// StartsLine reports whether only indentation precedes offset on its line.
func StartsLine[T Offset](text []byte, offset T) bool {
	return InFirstColumn(text, offset-IndentBefore(text, offset))
}
