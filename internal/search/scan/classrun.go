package scan

import (
	"regexp/syntax"
	"unicode/utf8"
)

// classRun is so many bytes in a row from one set, as a match of [a-f0-9]{32} has. A search for it looks at few of a
// text's bytes, since one that is not in the set rules out every run across it.
type classRun struct {
	inSet  [256]bool
	length int
}

// longestRun returns the longest that every match of an expression holds, or nil if none is long enough to help.
func longestRun(tree *syntax.Regexp) (longest *classRun) {
	const shortest = 8
	if tree.Op == syntax.OpRepeat && tree.Min >= shortest && tree.Sub[0].Op == syntax.OpCharClass && !takes(tree.Sub[0], '\n') {
		class := tree.Sub[0]
		longest = &classRun{length: tree.Min}
		for c := range longest.inSet {
			longest.inSet[c] = c < utf8.RuneSelf && takes(class, rune(c)) ||
				c >= utf8.RuneSelf && len(class.Rune) > 0 && class.Rune[len(class.Rune)-1] >= utf8.RuneSelf
		}
		return longest
	}
	if tree.Op == syntax.OpConcat || tree.Op == syntax.OpCapture || tree.Op == syntax.OpPlus || tree.Op == syntax.OpRepeat && tree.Min > 0 {
		for _, part := range tree.Sub {
			if run := longestRun(part); run != nil && (longest == nil || run.length > longest.length) {
				longest = run
			}
		}
	}
	return longest
}

// next returns where the next run starts in text, or the text's length.
func (r *classRun) next(text []byte, from int) int {
	// The bytes from start up to known are in the set.
	for start, known := from, from; start+r.length <= len(text); {
		end := start + r.length
		at := end - 1
		for at >= known && r.inSet[text[at]] {
			at--
		}
		if at < known {
			return start
		}
		start, known = at+1, end
	}
	return len(text)
}
