package symbol

import (
	"bytes"
	"fmt"
)

// In extracted text, each page or cell opens with a line such as "[page 3]" or "[cell 4: python]".

// AppendMarker appends the line that opens a Page or Cell. The language may be empty.
func AppendMarker(text []byte, kind Kind, number int, language string) []byte {
	if language != "" {
		language = ": " + language
	}
	return fmt.Appendf(text, "[%s %d%s]\n", kind, number, language)
}

// ReadMarker returns where the number and the language stand in a line that opens a Page or Cell.
func ReadMarker(line []byte, kind Kind) (number, language Span, ok bool) {
	word := kind.String()
	start := len("[ ") + len(word)
	if len(line) <= start || line[0] != '[' || string(line[1:start-1]) != word || line[start-1] != ' ' {
		return number, language, false
	}
	rest := bytes.TrimLeft(line[start:], "0123456789")
	number = Span{uint32(start), uint32(len(line) - len(rest))}
	if bytes.HasPrefix(rest, []byte(": ")) {
		language = Span{number.End + 2, uint32(len(line) - 1)}
	}
	return number, language, !number.Empty() && bytes.HasSuffix(rest, []byte("]"))
}
