// Package snippet shrinks a chunk to its best lines.
package snippet

import (
	"bytes"
	"math/bits"
	"slices"
	"unicode/utf8"

	"sindexer/internal/render"
	"sindexer/internal/search/rank"
)

// Snippet is the part of a text to show.
type Snippet struct {
	Text []byte
	// First and Last are its lines, counted from 0 in the whole text.
	First, Last int
	// Clipped says that Text is only part of a line.
	Clipped bool
}

// Marks are lines of a text, counted from 0. A negative one is not set.
type Marks struct {
	// Focus has to be shown.
	Focus int
	// Signature is shown unless other lines have much more of the needles.
	Signature int
	// Column is the offset in the line of Focus that has to be shown, if that is not 0.
	Column int
}

// Best returns the run of lines of text that has most of the needles and costs at most budget in a form.
func Best(text []byte, needles []rank.Needle, marks Marks, form render.Form, budget int) Snippet {
	needles = needles[:min(len(needles), 64)]
	var room [96]line // enough for most chunks
	lines := appendLines(room[:0], text, needles, form)
	first, last := bestWindow(text, lines, needles, marks, budget)
	if lines[first].cost > budget {
		return Snippet{clip(text[lines[first].start:lines[first].end], needles, marks.Column, form, budget-form.LineFrame()), first, first, true}
	}
	for last > first && len(bytes.TrimSpace(text[lines[last].start:lines[last].end])) == 0 {
		last--
	}
	return Snippet{Text: text[lines[first].start:lines[last].end], First: first, Last: last}
}

type line struct {
	start, end int
	cost       int    // with its line break
	needles    uint64 // bit i is set if it holds needle i
}

// appendLines finds the lines and their needles.
func appendLines(lines []line, text []byte, needles []rank.Needle, form render.Form) []line {
	var finder rank.Finder
	for _, needle := range needles {
		finder.Add(needle.Text)
	}
	start := 0
	at, found := finder.Next(text, 0)
	for content := range bytes.SplitSeq(text, []byte("\n")) {
		l := line{start: start, end: start + len(content), cost: form.Size(content) + form.LineFrame()}
		for ; at < l.end; at, found = finder.Next(text, at+1) {
			l.needles |= found
		}
		lines, start = append(lines, l), l.end+1
	}
	return lines
}

// lowerASCII keeps every offset, which lowering other scripts would not.
func lowerASCII(text []byte) []byte {
	lower := slices.Clone(text)
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] += 'a' - 'A'
		}
	}
	return lower
}

// bestWindow tries each telling line as the start of a window, with a little context above it.
// The window is a single line, over budget, if the best line is that long.
func bestWindow(text []byte, lines []line, needles []rank.Needle, marks Marks, budget int) (first, last int) {
	const signatureGain, tieBreak = 1.4, 1e-3
	best, chosen, focused := -1.0, 0, marks.Focus >= 0 && marks.Focus < len(lines)
	for anchor := range lines {
		telling := anchor == 0 || anchor == marks.Signature || lines[anchor].needles != 0
		if focused && anchor != marks.Focus || !focused && !telling {
			continue
		}
		from, to := grow(lines, anchor, budget)
		worth := worthOf(lines[from:to+1], needles)
		if from <= marks.Signature && marks.Signature <= to {
			worth = worth*signatureGain + tieBreak
		}
		if worth > best {
			best, chosen, first, last = worth, anchor, from, to
		}
	}
	// What closes the comment or the block above is no way to begin.
	for first < chosen && len(bytes.Trim(text[lines[first].start:lines[first].end], " \t*/})];,\"")) == 0 {
		first++
	}
	return first, last
}

// grow widens a line to a window: a quarter of the budget upwards, then downwards, then upwards with what is left.
func grow(lines []line, anchor, budget int) (first, last int) {
	first, last = anchor, anchor
	cost := lines[anchor].cost
	up := func(limit int) {
		for ; first > 0 && cost+lines[first-1].cost <= limit; first-- {
			cost += lines[first-1].cost
		}
	}
	up(min(budget, cost+budget/4))
	for ; last+1 < len(lines) && cost+lines[last+1].cost <= budget; last++ {
		cost += lines[last+1].cost
	}
	up(budget)
	return first, last
}

// worthOf counts each needle in full once, and a little for each further line that has it.
func worthOf(window []line, needles []rank.Needle) (worth float64) {
	const again = 0.1
	var seen uint64
	for i := range window {
		for set := window[i].needles; set != 0; set &= set - 1 {
			weight := needles[bits.TrailingZeros64(set)].Weight
			if seen&set&-set != 0 {
				weight *= again
			}
			worth += weight
		}
		seen |= window[i].needles
	}
	return worth
}

// clip cuts a long line down to the stretch around its weightiest needle, or else around an offset.
func clip(text []byte, needles []rank.Needle, at int, form render.Form, budget int) []byte {
	lower, weight := lowerASCII(text), 0.0
	for _, needle := range needles {
		if found := bytes.Index(lower, []byte(needle.Text)); found >= 0 && needle.Weight > weight {
			at, weight = found, needle.Weight
		}
	}
	at = min(at, len(text))
	start := max(0, at-budget/4)
	for start < at && form.Size(text[start:at]) > budget/2 { // escapes must not push it out
		start += (at - start + 1) / 2
	}
	for start < at && !utf8.RuneStart(text[start]) {
		start++
	}
	return form.Start(text[start:], budget)
}
