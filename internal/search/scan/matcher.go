package scan

import (
	"bytes"
	"context"
	"iter"
)

// Matcher finds the lines that match a pattern. It is for one goroutine.
type Matcher struct {
	*Pattern
	// prefilter is the one of the choices that is in use.
	*prefilter
	choices []prefilter
	margin  int
	// The rest is made at first need.
	withinLines, forward, backward *automaton
	prefix, buffer                 []byte
	lanes                          [laneCount]lane
}

// Matcher returns a new matcher of the pattern.
func (p *Pattern) Matcher() *Matcher {
	m := &Matcher{Pattern: p, margin: streamMargin}
	for _, c := range p.prefilters {
		m.choices = append(m.choices, newPrefilter(c))
	}
	if p.longestRun != nil {
		m.choices = append(m.choices, prefilter{run: p.longestRun})
	}
	m.choices = append(m.choices, prefilter{})
	m.prefilter = &m.choices[0]
	return m
}

func (m *Matcher) automaton() *automaton {
	if m.withinLines == nil {
		m.withinLines = newAutomaton(m.program, anyInLine)
	}
	return m.withinLines
}

// Lines yields the start and the end of each matching line of text, without its line break.
// It stops early once ctx is done.
func (m *Matcher) Lines(ctx context.Context, text []byte) iter.Seq2[int, int] {
	const stretchBytes = 256 << 10 // stays in the cache, and bounds the time between looks at ctx
	return func(yield func(start, end int) bool) {
		for from := 0; from < len(text) && ctx.Err() == nil; {
			to := min(lineEnd(text, min(from+stretchBytes, len(text)))+1, len(text))
			stretch := text[from:to]
			guided := m.prepare(stretch)
			ends, known := m.inLanes(stretch, guided)
			for _, at := range ends {
				if !yield(from+bytes.LastIndexByte(stretch[:at], '\n')+1, from+lineEnd(stretch, at)) {
					return
				}
			}
			for at := 0; !known && at < len(stretch); {
				start, end, found := m.next(stretch, at, guided)
				if !found {
					break
				}
				if at = end + 1; !yield(from+start, from+end) {
					return
				}
			}
			from = to
		}
	}
}

func lineEnd(text []byte, at int) int {
	if length := bytes.IndexByte(text[at:], '\n'); length >= 0 {
		return at + length
	}
	return len(text)
}

// prepare readies the needles for a text, and reports whether they can be used on it.
func (m *Matcher) prepare(text []byte) bool {
	for i := range m.choices {
		if m.choices[i].cost()+0.5 < m.cost() { // a literal further down the list is shorter, and so slower to find
			m.prefilter = &m.choices[i]
		}
	}
	// These two are, beyond ASCII, the other cases of k and s.
	if m.foldsBeyondASCII && (bytes.Contains(text, []byte("\u212a")) || bytes.Contains(text, []byte("\u017f"))) {
		return false
	}
	for i := range m.needles {
		m.needles[i].at = -1
	}
	for i := range m.choices {
		m.choices[i].pass(len(text), &m.choices[i] == m.prefilter)
	}
	return len(m.needles) > 0 || m.run != nil
}

// MayHold reports whether a text has any of the literals that guide the search.
func (m *Matcher) MayHold(text []byte) bool {
	return !m.prepare(text) || m.find(text, 0) < len(text)
}

// next returns the first matching line from the start of a line on.
func (m *Matcher) next(text []byte, from int, guided bool) (start, end int, found bool) {
	for ; from < len(text); from = end + 1 {
		var at int
		if guided {
			at = m.find(text, from)
			found = at < len(text)
		} else {
			at = from + m.automaton().find(text[from:])
			found = at >= from
		}
		if !found {
			break
		}
		start, end = from+bytes.LastIndexByte(text[from:at], '\n')+1, lineEnd(text, at)
		if !guided || m.isLiteral || m.automaton().find(text[start:end]) >= 0 {
			return start, end, true
		}
		const perLine = 32
		m.wasted += perLine + end - start
	}
	return 0, 0, false
}
