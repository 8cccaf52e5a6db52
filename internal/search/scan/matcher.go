package scan

import (
	"bytes"
	"context"
	"encoding/binary"
	"iter"
	"slices"
	"strings"
)

// Matcher finds the lines that match a pattern. It is for one goroutine.
type Matcher struct {
	*Pattern
	needles          []needle
	margin           int
	foldsBeyondASCII bool
	// The rest is made at first need.
	withinLines, forward, backward *automaton
	prefix, buffer                 []byte
	lanes                          [laneCount]lane
}

// Matcher returns a new matcher of the pattern.
func (p *Pattern) Matcher() *Matcher {
	m := &Matcher{Pattern: p, margin: streamMargin}
	for _, l := range p.prefilter {
		m.needles = append(m.needles, newNeedle(l))
		m.foldsBeyondASCII = m.foldsBeyondASCII || l.Folded && strings.ContainsAny(l.Text, "ks")
	}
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
	// These two are, beyond ASCII, the other cases of k and s.
	if m.foldsBeyondASCII && (bytes.Contains(text, []byte("\u212a")) || bytes.Contains(text, []byte("\u017f"))) {
		return false
	}
	for i := range m.needles {
		m.needles[i].at = -1
	}
	return len(m.needles) > 0
}

// MayHold reports whether a text has any of the literals that guide the search.
func (m *Matcher) MayHold(text []byte) bool {
	return !m.prepare(text) || slices.ContainsFunc(m.needles, func(n needle) bool { return n.next(text, 0) < len(text) })
}

// next returns the first matching line from the start of a line on.
func (m *Matcher) next(text []byte, from int, guided bool) (start, end int, found bool) {
	for ; from < len(text); from = end + 1 {
		at := len(text)
		if guided {
			for i := range m.needles {
				at = min(at, m.needles[i].next(text, from))
			}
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
	}
	return 0, 0, false
}

// appendLower lowers ASCII letters, eight at a time.
func appendLower(dst, text []byte) []byte {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	dst = append(append(dst, text...), make([]byte, 7)...)
	for rest := dst; len(rest) >= 8; rest = rest[8:] {
		x := binary.LittleEndian.Uint64(rest)
		low := x &^ highs
		upper := (low + (0x80-'A')*ones) &^ (low + (0x7f-'Z')*ones) &^ x & highs
		binary.LittleEndian.PutUint64(rest, x|upper>>2)
	}
	return dst[:len(text)]
}

// needle finds a literal by its two rarest bytes.
type needle struct {
	text          []byte
	folded        bool
	rarest, other int
	at            int // where it was last found
	// lower is room for a copy of some text in lower case.
	lower []byte
}

// commonBytes are the most frequent bytes of source code, the commonest last.
const commonBytes = "9876xLDNIOCRSTAE21k=-/*bgv;.,)(hmf0upl_dcao\tsnrite "

func newNeedle(l literal) needle {
	places := make([]int, len(l.Text))
	for i := range places {
		places[i] = i
	}
	slices.SortStableFunc(places, func(a, b int) int {
		return strings.IndexByte(commonBytes, l.Text[a]) - strings.IndexByte(commonBytes, l.Text[b])
	})
	return needle{text: []byte(l.Text), folded: l.Folded, rarest: places[0], other: places[min(1, len(places)-1)]}
}

// next returns where the needle next stands in text, or the text's length.
func (n *needle) next(text []byte, from int) int {
	if n.at >= from {
		return n.at
	}
	caseBit := bit(n.folded) << 5
	last, misses := len(text)-len(n.text), 0
	for n.at = from; n.at <= last; n.at++ {
		n.at += indexPair(text[n.at+n.rarest:last+n.rarest+1], text[n.at+n.other:last+n.other+1],
			n.text[n.rarest]|caseBit, n.text[n.other]|caseBit, caseBit)
		if n.at > last {
			break
		}
		if here := text[n.at : n.at+len(n.text)]; bytes.Equal(here, n.text) || n.folded && bytes.EqualFold(here, n.text) {
			return n.at
		}
		// Repetitive text would make this quadratic, which bytes.Index guards against.
		if misses++; misses*len(n.text) > 4*(n.at-from)+1024 {
			piece := text[n.at:min(len(text), n.at+2*len(n.text)+misses*len(n.text))]
			if n.folded {
				n.lower = appendLower(n.lower[:0], piece)
				piece = n.lower
			}
			if found := bytes.Index(piece, n.text); found >= 0 {
				n.at += found
				return n.at
			}
			n.at += len(piece) - len(n.text)
		}
	}
	n.at = len(text)
	return n.at
}

// indexPairPortable returns the first i at which a[i] is x and b[i] is y, once the bits of a mask are set in them,
// or the length that a and b share.
func indexPairPortable(a, b []byte, x, y, mask byte) int {
	for i := 0; i < len(a); i++ {
		if mask == 0 {
			found := bytes.IndexByte(a[i:], x)
			if found < 0 {
				break
			}
			i += found
		}
		if a[i]|mask == x && b[i]|mask == y {
			return i
		}
	}
	return len(a)
}
