package export

import (
	"strconv"
	"strings"
	"unicode"
)

// visible writes backslashes, line breaks, tabs and other control characters as in a Go string.
func visible(text string) string {
	quoted := strconv.Quote(text)
	return strings.ReplaceAll(quoted[1:len(quoted)-1], `\"`, `"`)
}

// cell makes text one field of a tab-separated line. A backslash goes before a first character that would start
// a spreadsheet's formula or a quoted field.
func cell(text string) string {
	if text = visible(text); text != "" && strings.ContainsRune(`=+-@"`, rune(text[0])) {
		return `\` + text
	}
	return text
}

// isPlain reports whether Markdown takes text as it is. An underscore between letters or digits means nothing there.
func isPlain(text string) bool {
	runes := []rune(" " + text + " ")
	isWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	for i := 1; i < len(runes)-1; i++ {
		if r := runes[i]; !isWord(r) && !strings.ContainsRune("./- ,?!…", r) && (r != '_' || !isWord(runes[i-1]) || !isWord(runes[i+1])) {
			return false
		}
	}
	return true
}

// inline makes text part of a line of Markdown.
func inline(text string) string {
	if isPlain(text) {
		return text
	}
	fence := backticks(text, 1)
	if text = visible(text); len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

// backticks returns a run of at least so many that is longer than any in text.
func backticks(text string, least int) string {
	run := 0
	for i := range len(text) {
		if run++; text[i] != '`' {
			run = 0
		}
		least = max(least, run+1)
	}
	return strings.Repeat("`", least)
}
