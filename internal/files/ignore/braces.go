package ignore

import "strings"

// ParseWithBraces is Parse for ripgrep's dialect, in which {a,b} stands for a or b.
func ParseWithBraces(data []byte) *List {
	var lines []string
	for line := range strings.Lines(decode(data)) {
		lines = appendExpanded(lines, strings.TrimRight(line, "\r\n"), len(lines)+mostAlternatives)
	}
	return Parse([]byte(strings.Join(lines, "\n")), false)
}

// mostAlternatives bounds what one line may stand for.
const mostAlternatives = 4096

// appendExpanded adds each spelling of a pattern, until there are so many lines.
func appendExpanded(lines []string, pattern string, most int) []string {
	var cuts []int // the opening brace and its commas
	for i, depth := 0, 0; i < len(pattern) && len(lines) < most; i++ {
		switch c := pattern[i]; {
		case c == '\\':
			i++
		case c == '[' && i+2 < len(pattern):
			i += 2 + strings.IndexByte(pattern[i+2:], ']')
		case c == '{' && depth == 0, c == ',' && depth == 1:
			cuts, depth = append(cuts, i), 1
		case c == '{':
			depth++
		case c == '}' && depth > 1:
			depth--
		case c == '}' && depth == 1:
			cuts = append(cuts, i)
			for j := 1; j < len(cuts) && len(lines) < most; j++ {
				lines = appendExpanded(lines, pattern[:cuts[0]]+pattern[cuts[j-1]+1:cuts[j]]+pattern[i+1:], most)
			}
			return lines
		}
	}
	return append(lines, pattern)
}

// IsValid reports whether a pattern closes its brackets and braces.
func IsValid(pattern string) bool {
	for _, line := range appendExpanded(nil, pattern, mostAlternatives) {
		if _, ok := compileGlob(line, false); !ok {
			return false
		}
		if bare := strings.ReplaceAll(strings.ReplaceAll(line, `\{`, ""), "[{", ""); strings.Contains(bare, "{") {
			return false
		}
	}
	return true
}
