package scan

import "unicode/utf8"

// Each step of an automaton waits for the one before. Lines are independent, so the processor can follow several parts
// of a text, or lanes, in the time of one.
const laneCount = 4

// lane is a run of whole lines, and how far the automaton has come in it.
type lane struct {
	at, end int
	state   int32
	isEmpty bool
	// found holds a place in each matching line.
	found []int
}

// inLanes returns a place in each matching line of text, if this is the quicker way to find them.
func (m *Matcher) inLanes(text []byte, guided bool) (places []int, ok bool) {
	const sampleBytes = 256
	if guided || len(text) < 4*sampleBytes {
		return nil, false
	}
	a := m.automaton()
	if a.find(text[:lineEnd(text, sampleBytes)]) >= 0 { // matches are common, and the caller may want only the first
		return nil, false
	}
	from, resets := 0, a.resets
	for i := range m.lanes {
		end := min(lineEnd(text, len(text)*(i+1)/laneCount)+1, len(text))
		m.lanes[i], from = lane{at: from, end: end, isEmpty: from == end, state: lineStart, found: m.lanes[i].found[:0]}, end
	}
	for a.runLanes(text, &m.lanes) {
		for i := range m.lanes {
			if m.lanes[i].step(a, text); a.resets != resets { // the other lanes' states are forgotten
				return nil, false
			}
		}
	}
	for i := range m.lanes {
		l := &m.lanes[i]
		if l.finish(a, text); a.resets != resets {
			return nil, false
		}
		if i > 0 {
			m.lanes[0].found = append(m.lanes[0].found, l.found...)
		}
	}
	return m.lanes[0].found, true
}

// runLanes moves all lanes on until one needs more than a look at the table. It returns false once one has ended.
func (a *automaton) runLanes(text []byte, lanes *[laneCount]lane) bool {
	p, q, r, s := &lanes[0], &lanes[1], &lanes[2], &lanes[3]
	size := min(p.end-p.at, q.end-q.at, r.end-r.at, s.end-s.at)
	next, w, x, y, z := a.next, text[p.at:][:size], text[q.at:][:size], text[r.at:][:size], text[s.at:][:size]
	i, inP, inQ, inR, inS := 0, p.state, q.state, r.state, s.state
	for ; i < len(w); i++ {
		toP, toQ, toR, toS := next[inP+int32(w[i])], next[inQ+int32(x[i])], next[inR+int32(y[i])], next[inS+int32(z[i])]
		if toP <= 0 || toQ <= 0 || toR <= 0 || toS <= 0 {
			break
		}
		inP, inQ, inR, inS = toP, toQ, toR, toS
	}
	p.at, q.at, r.at, s.at = p.at+i, q.at+i, r.at+i, s.at+i
	p.state, q.state, r.state, s.state = inP, inQ, inR, inS
	return i < size
}

// step takes one character.
func (l *lane) step(a *automaton, text []byte) {
	r, size := orInvalid(utf8.DecodeRune(text[l.at:]))
	if l.state = a.step(l.state, r); l.state == matched {
		l.note(text, l.at)
	} else {
		l.at += size
	}
}

// note records a match and moves to the next line.
func (l *lane) note(text []byte, at int) {
	l.found, l.at, l.state = append(l.found, at), min(lineEnd(text, at)+1, l.end), lineStart
}

// finish runs what is left of the lane alone.
func (l *lane) finish(a *automaton, text []byte) {
	for l.at < l.end {
		state, at := a.run(l.state, text[l.at:l.end])
		if l.state = state; at < 0 {
			break
		}
		l.note(text, l.at+at)
	}
	// A last line without a line break is still open, unless it has matched or belongs to an earlier lane.
	isOpen := l.end == len(text) && text[l.end-1] != '\n' && !l.isEmpty && (len(l.found) == 0 || lineEnd(text, l.found[len(l.found)-1]) < l.end)
	if isOpen && a.step(l.state, '\n') == matched {
		l.found = append(l.found, l.end)
	}
}
