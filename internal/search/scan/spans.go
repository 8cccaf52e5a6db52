package scan

import (
	"bytes"
	"context"
	"iter"
	"strings"
	"unicode/utf8"
)

// Spans yields the start and the end of each match in text from an offset on. Matches may span lines and do not
// overlap. Of those that start at one place, the expression's order decides, as in Perl.
func (m *Matcher) Spans(text []byte, from int) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for at, last := from, -1; at <= len(text); {
			start, end := m.Find(text, at)
			if end < 0 {
				return
			}
			if at = max(end, start+1); end > last && !yield(start, end) { // an empty match does not count right after another
				return
			}
			last = end
		}
	}
}

// Find returns the first of [Matcher.Spans], or -1 twice.
func (m *Matcher) Find(text []byte, from int) (start, end int) {
	if m.isLiteral {
		if start = bytes.Index(text[from:], m.needles[0].text); start < 0 {
			return -1, -1
		}
		return from + start, from + start + len(m.needles[0].text)
	}
	if first := runeStart(text, from); first < from && m.Has(isWordEdge) { // no word starts or ends inside a character
		_, size := utf8.DecodeRune(text[first:])
		from = max(from, first+size)
	}
	r := m.beginRun(text, from)
	if r.advance(text, len(text), true); r.end < 0 {
		return -1, -1
	}
	return m.startOf(text, from, r.end), r.end
}

// start returns the first state, given the character that has just been passed.
func (a *automaton) start(before rune) int32 {
	before = a.boundaryRune(before)
	known := &a.starts[1+strings.IndexRune("\n a", before)]
	if *known == unknown {
		*known = a.intern(state{before: before})
	}
	return *known
}

// forwardRun looks for the end of the leftmost match.
type forwardRun struct {
	*automaton
	state int32
	// prefix is how every match starts, if that is known.
	prefix []byte
	// end is that of the best match so far, or -1.
	at, end int
}

func (m *Matcher) beginRun(text []byte, from int) forwardRun {
	if m.forward == nil {
		prefix, _ := m.program.Prefix()
		m.prefix = []byte(prefix)
		m.forward, m.backward = newAutomaton(m.program, leftmost), newAutomaton(m.reversed(), longest)
	}
	before, _ := orInvalid(utf8.DecodeLastRune(text[:from]))
	return forwardRun{m.forward, m.forward.start(before), m.prefix, from, -1}
}

// advance reads up to an offset, which may be the end of all text, and reports whether r.end is final.
func (r *forwardRun) advance(text []byte, to int, isLast bool) bool {
	for r.at < to || isLast {
		next, size := int32(unknown), 1
		if r.at < len(text) {
			next = r.next[int(r.state)+int(text[r.at])]
		}
		if next == unknown {
			var c rune
			c, size = orInvalid(utf8.DecodeRune(text[r.at:]))
			next = r.step(r.state, c)
		}
		s := &r.states[next>>8]
		if s.accepts {
			r.end = r.at
		}
		if r.state, r.at = next, r.at+size; size == 0 || s.closed && len(s.waiting) == 0 {
			return true
		}
		if len(s.waiting) == 0 && len(r.prefix) > 0 && r.at < to {
			r.skipToPrefix(text, to)
		}
	}
	return false
}

// skipToPrefix passes over text in which no match can start.
func (r *forwardRun) skipToPrefix(text []byte, to int) {
	if length := bytes.Index(text[r.at:min(len(text), to+len(r.prefix))], r.prefix); length >= 0 {
		to = r.at + length
	}
	before, _ := orInvalid(utf8.DecodeLastRune(text[:to]))
	r.at, r.state = to, r.start(before)
}

// startOf returns where the longest match that ends at an offset starts, or from if that is further back.
func (m *Matcher) startOf(text []byte, from, end int) int {
	a, start := m.backward, from
	after, _ := orInvalid(utf8.DecodeRune(text[end:]))
	for at, current := end, a.start(after); at >= from; {
		c, size := orInvalid(utf8.DecodeLastRune(text[:at]))
		current = a.step(current, c)
		s := &a.states[current>>8]
		if s.accepts {
			start = at
		}
		if at -= size; size == 0 || len(s.waiting) == 0 {
			break
		}
	}
	return start
}

// spanningMatches yields the lines of each match that reaches a line which no earlier one has.
// Of a match that is longer than a stream's margin, only the end may still be held; it is shown from there.
func (c *cursor) spanningMatches(ctx context.Context) {
	// The search goes on at from. The lines up to shown have been yielded.
	for from, shown := 0, -1; ctx.Err() == nil; {
		r := c.beginRun(c.buffer, from)
		for {
			isLast, to := c.err != nil, len(c.buffer)
			if !isLast { // what follows a match is shown with it
				to -= c.margin
			}
			if r.advance(c.buffer, to, isLast) {
				break
			}
			keep := r.at
			if r.end >= 0 {
				keep = r.end
			}
			if keep = runeStart(c.buffer, max(0, keep-c.margin)); keep < utf8.UTFMax {
				break // there is no room to look further for a longer match
			}
			c.moveTo(max(c.at, keep))
			c.drop(keep)
			from, shown, r.at, r.end = max(0, from-keep), max(-1, shown-keep), r.at-keep, max(-1, r.end-keep)
			if !c.fill(ctx) {
				return
			}
		}
		if r.end < 0 {
			return
		}
		start := c.startOf(c.buffer, from, r.end)
		if start == len(c.buffer) && (start == 0 || c.buffer[start-1] == '\n') { // no line starts at the end of a text
			return
		}
		if last := max(start, r.end-1); last > shown {
			first := max(c.at, bytes.LastIndexByte(c.buffer[:start], '\n')+1)
			shown = lineEnd(c.buffer, last)
			c.moveTo(first)
			c.match = Match{c.lines + 1, c.offset, c.offset + shown - first, c.Matcher, c.buffer, first, shown, -1, start - first}
			if !c.yield(&c.match) {
				return
			}
		}
		if from = max(r.end, start+1); from > len(c.buffer) {
			return
		}
	}
}
