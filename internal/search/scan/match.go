package scan

import (
	"bytes"
	"sort"
	"unicode/utf8"
)

// Match is a matching line or, if the pattern spans lines, all the lines of one match. It is valid until the search goes on.
type Match struct {
	// Number counts lines from 1.
	Number int
	// Start and End are the line's offsets in the text, as they are when its lines end in LF alone.
	// Of a line too long to be held, End is that of the match.
	Start, End int

	matcher *Matcher
	// The line, or what is held of it, is window[from:to].
	window   []byte
	from, to int
	// matchEnd is where in window the match ends if only a part of the line is held, and otherwise -1.
	matchEnd int
	// column is where a match that may span lines starts.
	column int
}

// Excerpt is a copy of a matching line, to be shown.
type Excerpt struct {
	// Number, Start and End are as in [Match].
	Number, Start, End int
	// Text is the line with those around it, of which Before come first.
	Text   []byte
	Before int
	// Column is where the match starts in as much of the line as Text holds.
	Column int
	// Clipped says that Text is only the part of the line around the match.
	Clipped bool
}

// Excerpt copies the line with some lines on each side. A line of more than most bytes is clipped, and stands alone.
func (m *Match) Excerpt(context, most int) Excerpt {
	line := m.window[m.from:m.to]
	e := Excerpt{Number: m.Number, Start: m.Start, End: m.End, Clipped: m.matchEnd >= 0 || len(line) > most}
	if m.matcher.SpansLines {
		e.Column = m.column
	} else {
		e.Column = m.matcher.locate(line, m.matchEnd)
	}
	if e.Clipped {
		start := runeStart(line, max(0, e.Column-most/4))
		line, e.Column = line[start:runeStart(line, min(start+most, len(line)))], e.Column-start
	} else {
		const leastReach = 32 << 10
		reach := max(most, leastReach)
		start, end := backUp(m.window, m.from, context, reach), m.to
		for ; context > 0 && end+1 < len(m.window) && lineEnd(m.window, end+1)-m.to <= reach; context-- {
			end = lineEnd(m.window, end+1)
		}
		line, e.Before = m.window[start:end], bytes.Count(m.window[start:m.from], lineFeed)
	}
	if m.matcher.NamesReturn {
		line = bytes.TrimSuffix(bytes.ReplaceAll(line, returnAndFeed, lineFeed), []byte("\r"))
	}
	e.Text = bytes.Clone(line)
	return e
}

var lineFeed, returnAndFeed = []byte("\n"), []byte("\r\n")

// backUp returns the start of the line that lies some lines before the start of another, but within reach bytes of it.
func backUp(text []byte, from, lines, reach int) int {
	start := from
	for ; lines > 0 && start > 0; lines-- {
		earlier := bytes.LastIndexByte(text[:start-1], '\n') + 1
		if from-earlier > reach {
			break
		}
		start = earlier
	}
	return start
}

// runeStart moves an offset back to the start of its character.
func runeStart(text []byte, at int) int {
	for limit := max(0, at-utf8.UTFMax+1); at > limit && at < len(text) && !utf8.RuneStart(text[at]); {
		at--
	}
	return at
}

// locate returns the start of the shortest match that ends at an offset of a line, or, given -1, that ends first.
func (m *Matcher) locate(line []byte, end int) int {
	if m.isLiteral {
		return max(0, bytes.Index(line, m.needles[0].text))
	}
	a := m.automaton()
	if end < 0 {
		end = max(0, a.find(line))
	}
	next, _ := utf8.DecodeRune(line[end:])
	if end == len(line) {
		next = '\n'
	}
	// The automaton knows only where a match ends. It starts at the last place from which it is still found.
	isFound := func(back int) bool {
		from, before := runeStart(line, end-back), '\n'
		if from > 0 {
			before, _ = utf8.DecodeLastRune(line[:from])
		}
		state, at := a.run(a.intern(state{before: a.boundaryRune(before)}), line[from:end])
		return at >= 0 || a.step(state, next) == matched
	}
	reach := 1
	for reach < end && !isFound(reach) {
		reach *= 2
	}
	reach = min(reach, end)
	if !isFound(reach) { // it starts before what is held of the line
		return end
	}
	return runeStart(line, end-sort.Search(reach, isFound))
}
