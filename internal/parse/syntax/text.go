package syntax

import (
	"bytes"
	"strings"
)

func isUpper(b byte) bool { return b-'A' < 26 }
func isLower(b byte) bool { return b-'a' < 26 }
func isDigit(b byte) bool { return b-'0' < 10 }
func isSpace(b byte) bool { return b == ' ' || b-'\t' < 5 }

func isWordByte(b byte) bool { return isLower(b|0x20) || b == '_' || isDigit(b) || b >= 0x80 }

func hasPrefix(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}

func hasSuffix(text []byte, suffix string) bool {
	return len(text) >= len(suffix) && string(text[len(text)-len(suffix):]) == suffix
}

func size(text []byte) uint32 { return uint32(len(text)) }

// skipSpace returns the first offset from start that is not white space, or end.
func skipSpace(text []byte, start, end uint32) uint32 {
	for start < end && isSpace(text[start]) {
		start++
	}
	return start
}

// skipWord returns the first offset from start that is not part of a word, or end.
func skipWord(text []byte, start, end uint32) uint32 {
	for start < end && isWordByte(text[start]) {
		start++
	}
	return start
}

// wordAt returns the word that follows start and any white space. It is empty if something else does.
func wordAt(text []byte, start, end uint32) span {
	start = skipSpace(text, start, end)
	return span{Start: start, End: skipWord(text, start, end)}
}

// trimSpace returns end moved back over white space, but not before start.
func trimSpace(text []byte, start, end uint32) uint32 {
	for end > start && isSpace(text[end-1]) {
		end--
	}
	return end
}

// trimRight returns end moved back over the bytes in cutset, but not before start.
func trimRight(text []byte, start, end uint32, cutset string) uint32 {
	for end > start && strings.IndexByte(cutset, text[end-1]) >= 0 {
		end--
	}
	return end
}

// lineEnd returns the offset of the first newline from start, or end.
func lineEnd(text []byte, start, end uint32) uint32 {
	if i := bytes.IndexByte(text[start:end], '\n'); i >= 0 {
		return start + uint32(i)
	}
	return end
}

// skipPast returns the offset just after the first marker from start, or end.
func skipPast(text []byte, start, end uint32, marker string) uint32 {
	if i := bytes.Index(text[start:end], []byte(marker)); i >= 0 {
		return start + uint32(i+len(marker))
	}
	return end
}

// skipString returns the offset after the quoted string at start. An unclosed one ends with its line.
func skipString(text []byte, start, end uint32) uint32 {
	for i := start + 1; i < end; i++ {
		switch text[i] {
		case '\\':
			i++
		case text[start], '\n':
			return i + 1
		}
	}
	return end
}

// blank overwrites text with spaces, keeping its lines.
func blank(text []byte) {
	for i, b := range text {
		if b != '\n' {
			text[i] = ' '
		}
	}
}

// trimLeft returns the offset after the indentation at start.
func trimLeft(text []byte, start uint32) uint32 {
	return skipSpace(text, start, lineEnd(text, start, size(text)))
}

// inFirstColumn reports whether offset is in the first column.
func inFirstColumn(text []byte, offset uint32) bool { return offset == 0 || text[offset-1] == '\n' }

// indentBefore returns the number of spaces and tabs just before offset.
func indentBefore(text []byte, offset uint32) uint32 {
	return offset - trimRight(text, 0, offset, " \t")
}

// wordStart returns where the word that ends at end starts.
func wordStart(text []byte, end uint32) uint32 {
	for end > 0 && isWordByte(text[end-1]) {
		end--
	}
	return end
}
