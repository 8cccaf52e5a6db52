package fuzz

import (
	"bytes"
	"regexp"
	"testing"
	"unicode/utf8"

	"sindexer/internal/search/scan"
)

// isPlain reports whether a line is ASCII, without the vertical tab that package regexp does not take for a space.
func isPlain(line []byte) bool {
	return utf8.RuneCount(line) == len(line) && !bytes.Contains(line, []byte("\v"))
}

// The lines found for any pattern are whole, and on ASCII text they are those that package regexp matches.
func FuzzPattern(f *testing.F) {
	f.Add(`(?i)\bk[\w\]]+|^\Q[\E$`, "Key]\n[\n\nx")
	f.Add(`[[:alpha:]\S]{2,}\d`, "ab1\n")
	f.Fuzz(func(t *testing.T, expression, input string) {
		pattern, err := scan.Regexp(expression)
		if err != nil || !utf8.ValidString(input) {
			t.Skip()
		}
		reference := regexp.MustCompile(expression)
		text, found := []byte(input), map[int]int{}
		for start, end := range pattern.Matcher().Lines(t.Context(), text) {
			found[start] = end
		}
		start := 0
		for line := range bytes.Lines(text) {
			content := bytes.TrimSuffix(line, []byte("\n"))
			end, got := found[start]
			if got && end != start+len(content) || isPlain(line) && got != reference.Match(content) {
				t.Fatalf("line %q: found %v, ending at %d", line, got, end)
			}
			start += len(line)
		}
	})
}
