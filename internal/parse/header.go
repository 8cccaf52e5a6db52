package parse

import "bytes"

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
		if line, _ = dedent(line); len(line) == 0 {
			continue
		}
		switch {
		case startsCpp(line):
			return "cpp"
		case hasPrefix(line, "@interface "), hasPrefix(line, "@protocol "):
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
	if hasPrefix(rest, "//") || bytes.Count(code, []byte(`"`))%2 == 1 {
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
	for n < len(line) && isWordByte(line[n]) {
		n++
	}
	rest, _ := dedent(line[n:])
	if len(rest) == 0 {
		return false
	}
	switch string(line[:n]) {
	case "class", "using", "virtual", "explicit", "friend":
		return isWordByte(rest[0])
	case "namespace":
		return isWordByte(rest[0]) || rest[0] == '{'
	case "template":
		return rest[0] == '<'
	case "public", "private", "protected":
		return string(trimRight(rest)) == ":"
	case "enum":
		return hasPrefix(rest, "class ") && !hasPrefix(rest, "class {")
	}
	scope := bytes.Index(line, []byte("::"))
	return scope > 0 && scope+2 < len(line) && isWordByte(line[scope-1]) && isWordByte(line[scope+2]) &&
		bytes.IndexByte(line[:scope], '"') < 0
}

func hasPrefix(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}
