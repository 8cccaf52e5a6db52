package lang

import (
	"bytes"

	"sindexer/internal/parse/chars"
)

// sniffBytes is how much of a header is read to tell its language.
const sniffBytes = 32 << 10

// headerLanguage tells the language of a .h file by the first line that starts as no line of C does.
// Any C++ at all decides, since its grammar reads most C and the C grammar finds no classes.
func headerLanguage(text []byte) string {
	inComment := false
	for line := range bytes.Lines(text[:min(len(text), sniffBytes)]) {
		if inComment {
			inComment = !bytes.Contains(line, []byte("*/"))
			continue
		}
		line, inComment = cutComment(line)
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

// cutComment returns a line up to its first comment or string, and whether a comment runs on after it.
func cutComment(line []byte) (code []byte, open bool) {
	slash := bytes.IndexByte(line, '/')
	if slash < 0 {
		return line, false
	}
	code, rest := line[:slash], line[slash:]
	if chars.HasPrefix(rest, "//") || bytes.Count(code, []byte(`"`))%2 == 1 {
		return code, false
	}
	return code, bytes.LastIndex(rest, []byte("/*")) > bytes.LastIndex(rest, []byte("*/"))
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
