package parse

import (
	"math"
	"unicode/utf8"

	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/symbol"
)

// bond says how firmly definitions tie a line to the one before it.
type bond uint8

const (
	free        bond = iota
	opening          // the line starts a definition
	strong           // between the doc comment, the header and the first line of a body
	unbreakable      // inside a minor definition
)

// The costs of cutting before a line, in columns of its indentation.
const (
	noBlankCost      = 10
	continuationCost = 12 // the line carries on a statement or closes a block
	commentCost      = 24 // the line before is a comment on this one
	strongBondCost   = 40
	openingGain      = 8
	blankLineCost    = 1 << 12
)

// bind marks the lines of a definition as belonging together.
func (c *chunker) bind(lines lineRange, b bond) {
	c.bonds[lines.first] = opening
	for line := lines.first + 1; line < lines.end; line++ {
		c.bonds[line] = b
	}
}

// split appends the chunks of a segment.
func (c *chunker) split(s segment) {
	pieces, line := len(c.chunks), s.first
	for start, end := c.start(s.first), c.stop(s.end-1); start < end; {
		stop := end
		if end-start > c.limit {
			stop = c.cut(line, start, end)
		}
		last := c.find(stop-1, line)
		c.emit(lineRange{line, last + 1}, start, stop, s.definition)
		start, line = stop, c.find(stop, last)
		for start < end && len(trimRight(c.text[start:min(c.stop(line), start+c.limit)])) == 0 {
			start = min(c.stop(line)+1, start+c.limit)
			line = c.find(start, line)
		}
	}
	if c.overlap > 0 {
		for i := len(c.chunks) - 1; i > pieces; i-- {
			c.repeatLines(&c.chunks[i], c.chunks[i-1])
		}
	}
}

// emit appends the part of some lines that lies in text[start:stop], less the blank lines at its end.
func (c *chunker) emit(lines lineRange, start, stop int, definition int32) {
	content := len(trimRight(c.text[start:stop]))
	if content == 0 {
		return
	}
	last := c.find(start+content-1, lines.end-1)
	c.chunks = append(c.chunks, Chunk{
		Span:      symbol.Span{Start: uint32(start), End: uint32(min(stop, c.stop(last)))},
		StartLine: uint32(lines.first + 1), EndLine: uint32(last + 1), Definition: definition,
	})
}

// repeatLines starts a piece with the last whole lines of the piece before.
func (c *chunker) repeatLines(piece *Chunk, previous Chunk) {
	end := int(previous.EndLine)
	lines := c.trim(lineRange{max(end-c.overlap, int(previous.StartLine)), end})
	if !lines.empty() && piece.StartLine > previous.EndLine {
		piece.Span.Start, piece.StartLine = uint32(c.start(lines.first)), uint32(lines.first+1)
	}
}

// cut returns where the first piece of text[start:end] ends; line is the line of start. The cut is the cheapest one
// that leaves a third of a chunk on both sides. As cost depends on content alone, the cuts after an edit soon fall
// where they fell before.
func (c *chunker) cut(line, start, end int) int {
	least := c.limit / 3
	low, high := start+least, min(start+c.limit, end-least)
	best, bestCost := 0, math.MaxInt
	last := c.find(start+c.limit+1, line) // the last line before which a cut leaves a piece that fits
	for next := c.find(low, line) + 1; next <= last && c.start(next) <= high; next++ {
		if c.bonds[next] == unbreakable {
			continue
		}
		if cost := c.cost(next, bestCost); cost <= bestCost {
			best, bestCost = next, cost
		}
	}
	if best > 0 {
		return c.start(best)
	}
	// Long lines leave no choice but an uneven cut, or one inside a line.
	if tail, _ := dedent(c.text[c.start(last):min(c.stop(last), c.start(last)+c.limit)]); c.stop(last) == end &&
		isCloser(tail) || len(c.line(last)) > c.limit {
		if at := c.definitionBetween(low, start+c.limit); at > 0 {
			return at
		}
		return c.cutLine(max(low, c.start(c.find(high, line))), high, start)
	}
	for last > line+1 && c.bonds[last] == unbreakable {
		last--
	}
	return c.start(last)
}

// cost rates a cut before a line. Its low byte is a hash of the line, which breaks ties by content, not by position.
// Once the cost is sure to exceed a bound, the result is only some number above the bound.
func (c *chunker) cost(line, bound int) int {
	text, cost := dedent(c.line(line))
	if len(text) == 0 {
		return blankLineCost << 8
	}
	switch c.bonds[line] {
	case opening:
		cost -= openingGain
	case strong:
		cost += strongBondCost
	}
	before := trimRight(c.line(line - 1))
	if len(before) > 0 {
		cost += noBlankCost
	}
	if cost<<8 > bound {
		return cost << 8
	}
	if len(before) > 0 {
		cost += attachment(before)
	}
	if continues(text) {
		cost += continuationCost
	}
	hash := uint32(len(text))<<16 | uint32(text[len(text)/2])<<8 | uint32(text[len(text)*3/4])
	return cost<<8 | int(hash*0x9e3779b1>>24)
}

// attachment rates how much a line that is not blank needs the next one.
func attachment(line []byte) int {
	if line, _ = dedent(line); isComment(line) {
		if len(line) <= 3 && line[len(line)-1] != '/' || string(line) == "//" || string(line) == "///" {
			return commentCost / 2 // a paragraph ends inside the comment
		}
		return commentCost
	}
	switch line[len(line)-1] {
	case '{', '(', '[', ':', '\\', '=', '&', '|', '+':
		return continuationCost
	case ',':
		return 2
	case '.', ';', '}':
		return 0
	}
	return 1
}

// continues reports whether a line without its indentation makes no sense without the one before.
func continues(line []byte) bool {
	switch line[0] {
	case '}', ')', ']', '{', '|', '&', '?':
		return true
	case 'e':
		return chars.HasPrefix(line, "els") || chars.HasPrefix(line, "elif") ||
			chars.HasPrefix(line, "except") || isCloser(line)
	case '#', 'f', 'd':
		return isCloser(line)
	case '<':
		return len(line) > 1 && line[1] == '/'
	}
	return false
}

// cutLine returns an offset after start and up to high: between words if that is possible after low, else between runes.
func (c *chunker) cutLine(low, high, start int) int {
	between := 0
	for at := high; at > low; at-- {
		switch b := c.text[at-1]; {
		case chars.IsSpace(b), b == ',', b == ';':
			return at
		case between == 0 && !chars.IsWordByte(b):
			between = at
		}
	}
	if between > 0 {
		return between
	}
	for at := high; at > start && at > high-utf8.UTFMax; at-- {
		if utf8.RuneStart(c.text[at]) {
			return at
		}
	}
	return high
}
