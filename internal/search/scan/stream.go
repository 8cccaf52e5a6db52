package scan

import (
	"bytes"
	"context"
	"errors"
	"io"
)

// streamMargin is the most that a stream holds for context on each side of a line. Its buffer is four times that.
const streamMargin = 128 << 10

// Text calls yield with each matching line of a text, until that returns false or ctx is done.
func (m *Matcher) Text(ctx context.Context, text []byte, yield func(*Match) bool) {
	c := cursor{Matcher: m, yield: yield, buffer: text}
	if !m.SpansLines {
		c.wholeLines(ctx, len(text), len(text))
	} else if m.MayHold(text) {
		c.err = io.EOF
		c.spanningMatches(ctx)
	}
}

// Stream is Text for UTF-8 of any length, with lines of any length, in half a megabyte of memory.
// Context is the most lines that yield will ask for on each side of a match.
func (m *Matcher) Stream(ctx context.Context, source io.Reader, context int, yield func(*Match) bool) error {
	if m.buffer == nil {
		m.buffer = make([]byte, 0, 4*m.margin)
	}
	c := cursor{Matcher: m, yield: yield, source: source, buffer: m.buffer}
	if m.SpansLines {
		if c.fill(ctx) {
			c.spanningMatches(ctx)
		}
		return c.failure()
	}
	for goesOn := true; goesOn && c.fill(ctx); {
		whole := bytes.LastIndexByte(c.buffer, '\n') + 1
		switch {
		case errors.Is(c.err, io.EOF):
			c.wholeLines(ctx, len(c.buffer), len(c.buffer))
			return nil
		case whole <= c.at:
			goesOn = c.longLine(ctx)
		default:
			end := backUp(c.buffer, whole, context, m.margin) // the last lines wait for those that follow them
			if end <= c.at {
				end = whole
			}
			goesOn = c.wholeLines(ctx, end, whole)
			c.drop(backUp(c.buffer, c.at, context, m.margin))
		}
	}
	return c.failure()
}

// cursor is a place in a text, of which buffer holds a part.
type cursor struct {
	*Matcher
	yield  func(*Match) bool
	source io.Reader
	err    error
	buffer []byte
	// at is the place in buffer. Before it, the text has so many line breaks and bytes.
	at, lines, offset int
	match             Match
}

// fill reads until the buffer is full or the text ends, and reports whether the search can go on.
func (c *cursor) fill(ctx context.Context) bool {
	for len(c.buffer) < cap(c.buffer) && c.err == nil {
		var n int
		n, c.err = c.source.Read(c.buffer[len(c.buffer):cap(c.buffer)])
		c.buffer = c.buffer[:len(c.buffer)+n]
	}
	return c.failure() == nil && ctx.Err() == nil
}

func (c *cursor) failure() error {
	if errors.Is(c.err, io.EOF) {
		return nil
	}
	return c.err
}

// drop forgets the start of the buffer.
func (c *cursor) drop(size int) {
	c.buffer, c.at = append(c.buffer[:0], c.buffer[size:]...), c.at-size
}

func (c *cursor) moveTo(to int) {
	passed := c.buffer[c.at:to]
	c.lines, c.offset = c.lines+bytes.Count(passed, lineFeed), c.offset+len(passed)
	if c.NamesReturn {
		c.offset -= bytes.Count(c.buffer[max(0, c.at-1):to], returnAndFeed)
	}
	c.at = to
}

// wholeLines searches the buffer up to end. Its lines up to whole serve as context.
func (c *cursor) wholeLines(ctx context.Context, end, whole int) bool {
	base := c.at
	for from, to := range c.Lines(ctx, c.buffer[base:end]) {
		c.moveTo(base + from)
		size := to - from
		if c.NamesReturn && size > 0 && c.buffer[base+to-1] == '\r' {
			size--
		}
		c.match = Match{c.lines + 1, c.offset, c.offset + size, c.Matcher, c.buffer[:whole], base + from, base + to, -1, 0}
		if !c.yield(&c.match) {
			return false
		}
	}
	if c.source != nil {
		c.moveTo(end)
	}
	return true
}

// longLine searches a line that overflows the buffer, piece by piece, and moves past it.
func (c *cursor) longLine(ctx context.Context) bool {
	c.drop(c.at)
	start, state := c.offset, int32(lineStart)
	for c.fill(ctx) {
		held := lineEnd(c.buffer, c.at)
		end, isLast := held, held < len(c.buffer) || errors.Is(c.err, io.EOF)
		if !isLast { // what follows a match is shown with it
			end = runeStart(c.buffer, held-c.margin)
		}
		if state != matched {
			var found int
			if state, found = c.searchPiece(state, end, isLast); state == matched {
				line := c.buffer[:held]
				if !isLast { // the last character may be incomplete
					line = line[:runeStart(line, held-1)]
				}
				c.match = Match{c.lines + 1, start, c.offset + found - c.at, c.Matcher, line, 0, len(line), found, 0}
				if !c.yield(&c.match) {
					return false
				}
			}
		}
		if isLast {
			c.moveTo(min(end+1, len(c.buffer)))
			c.drop(c.at)
			return true
		}
		c.moveTo(end)
		c.drop(runeStart(c.buffer, end-c.margin))
	}
	return false
}

// searchPiece goes on through a long line up to end. If the state is then matched, the match ends at found.
func (c *cursor) searchPiece(state int32, end int, isLast bool) (_ int32, found int) {
	if c.isLiteral && len(c.needles[0].text) <= c.margin { // the margin before the piece holds the start of any match
		if at := bytes.Index(c.buffer[:end], c.needles[0].text); at >= 0 {
			return matched, at + len(c.needles[0].text)
		}
		return state, -1
	}
	a := c.automaton()
	if state, found = a.run(state, c.buffer[c.at:end]); state == matched || !isLast {
		return state, c.at + found
	}
	return a.step(state, '\n'), end
}
