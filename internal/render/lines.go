package render

import (
	"bytes"
	"strconv"
	"strings"

	"sindexer/internal/parse/symbol"
)

var tightBrackets = strings.NewReplacer("( ", "(", ", )", ")", " )", ")")

// OneLine joins the lines of a text, with single spaces.
func OneLine(text []byte, most int) string {
	const enough = 4096
	joined := strings.Join(strings.Fields(strings.ToValidUTF8(string(text[:min(len(text), enough)]), "")), " ")
	return Clip(tightBrackets.Replace(joined), 0, most)
}

// LineRange writes "3-7", or "3" for one line.
func LineRange(first, last int) string {
	if first == last {
		return strconv.Itoa(first)
	}
	return strconv.Itoa(first) + "-" + strconv.Itoa(last)
}

// Excerpt returns a line without its indentation, clipped around an offset.
func Excerpt(text []byte, line symbol.Span, around uint32, most int) string {
	start, end := max(int(line.Start), int(around)-2*most), min(int(line.End), int(around)+2*most)
	trimmed := bytes.TrimLeft(text[start:end], " \t")
	return strings.ToValidUTF8(Clip(string(bytes.TrimRight(trimmed, " \t")), int(around)-(end-len(trimmed)), most), "")
}
