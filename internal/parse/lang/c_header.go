package lang

import (
	"bytes"

	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/lex"
)

// sniffBytes is how much of a header is read to tell its language.
const sniffBytes = 32 << 10

// headerLanguage tells the language of a .h file by the first line that starts as no line of C does.
// Any C++ at all decides, since its grammar reads most C and the C grammar finds no classes.
func headerLanguage(text []byte) string {
	text = text[:min(len(text), sniffBytes)]
	for start, end := uint32(0), uint32(0); start < chars.Size(text); start = end + 1 {
		end = chars.LineEnd(text, start, chars.Size(text))
		line, _, mayHaveComment := bytes.Cut(text[start:end], []byte("/"))
		if mayHaveComment {
			end = lex.DirectiveEnd(text, start)
		}
		if line = bytes.TrimLeft(line, " \t"); len(line) == 0 {
			continue
		}
		switch {
		case startsCpp(line):
			return "cpp"
		case chars.HasPrefix(line, "@interface "), chars.HasPrefix(line, "@protocol "):
			return "objc"
		}
	}
	return "c"
}

// startsCpp allows for C code that has variables named class, template or namespace.
func startsCpp(line []byte) bool {
	if header, ok := bytes.CutPrefix(line, []byte("#include <")); ok {
		end := bytes.IndexByte(header, '>')
		return end > 0 && bytes.IndexByte(header[:end], '.') < 0
	}
	if line[0] == '#' {
		return false
	}
	n := 0
	for n < len(line) && chars.IsWordByte(line[n]) {
		n++
	}
	rest := bytes.TrimLeft(line[n:], " \t")
	if len(rest) == 0 {
		return false
	}
	switch string(line[:n]) {
	case "class", "using", "virtual", "explicit", "friend":
		return chars.IsWordByte(rest[0])
	case "namespace":
		return chars.IsWordByte(rest[0]) || rest[0] == '{'
	case "template":
		return rest[0] == '<'
	case "public", "private", "protected":
		return string(bytes.TrimSpace(rest)) == ":"
	case "enum":
		return chars.HasPrefix(rest, "class ") && !chars.HasPrefix(rest, "class {")
	}
	scope := bytes.Index(line, []byte("::"))
	return scope > 0 && scope+2 < len(line) && chars.IsWordByte(line[scope-1]) && chars.IsWordByte(line[scope+2]) &&
		bytes.IndexByte(line[:scope], '"') < 0
}
