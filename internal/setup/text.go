package setup

import (
	"encoding/json"
	"strings"
)

// lineBreak returns the line ending that a text uses.
func lineBreak(text string) string {
	if strings.Contains(text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// lineStart returns where the line that holds an offset begins.
func lineStart(text string, offset int) int { return strings.LastIndexByte(text[:offset], '\n') + 1 }

// lineEnd returns where the line after the one that holds an offset begins.
func lineEnd(text string, offset int) int {
	if i := strings.IndexByte(text[offset:], '\n'); i >= 0 {
		return offset + i + 1
	}
	return len(text)
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

// appendBlock adds lines after a blank one. The text ends in a line break only if it did before.
func appendBlock(text, block string) string {
	eol := lineBreak(text)
	block = strings.ReplaceAll(block, "\n", eol)
	switch {
	case text == "":
		return block + eol
	case strings.HasSuffix(text, "\n"):
		return text + eol + block + eol
	}
	return text + eol + eol + block
}

// cutBlock undoes [appendBlock] for the lines that hold a range, wherever they have come to stand.
func cutBlock(text string, start, end int) string {
	before, after := text[:lineStart(text, start)], text[lineEnd(text, end):]
	if last := lineStart(before, max(len(before)-1, 0)); isBlank(before[last:]) && isBlank(after[:lineEnd(after, 0)]) {
		before = before[:last]
	}
	if after == "" && !strings.HasSuffix(text, "\n") {
		return strings.TrimSuffix(before, lineBreak(text))
	}
	return before + after
}

// quote writes a string as both JSON and TOML read it.
func quote(text string) string {
	quoted, _ := json.Marshal(text) // a string cannot fail
	return string(quoted)
}
