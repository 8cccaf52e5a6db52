package scan

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
)

// prefilter looks for the literals of one clause, or for a run, and keeps count of how well that goes.
// The zero value looks for nothing, and leaves every line to the automaton.
type prefilter struct {
	needles          []needle
	foldsBeyondASCII bool
	run              *classRun
	// wasted is about how many bytes the automaton has lately read in vain for it, among so many of text.
	wasted, bytes int
}

func newPrefilter(c clause) (p prefilter) {
	for _, l := range c {
		p.needles = append(p.needles, newNeedle(l))
		p.foldsBeyondASCII = p.foldsBeyondASCII || l.Folded && strings.ContainsAny(l.Text, "ks")
	}
	return p
}

// cost is about that of a byte of text, in passes of one needle. A long literal may well be a common one, as "return " is.
func (p *prefilter) cost() float64 {
	const trialBytes, automatonPasses, wastePasses, probePasses = 64 << 10, 40, 100, 200
	passes := float64(len(p.needles))
	if p.run != nil {
		passes = probePasses / float64(p.run.length)
	} else if passes == 0 {
		passes = automatonPasses
	}
	return passes + float64(p.wasted*wastePasses)/float64(p.bytes+trialBytes)
}

// pass notes that a text has gone by. The past fades, so one that did badly in some files gets another try.
func (p *prefilter) pass(bytes int, inUse bool) {
	const memoryBytes = 2 << 20
	if !inUse {
		bytes /= 16
	}
	if p.bytes += bytes; p.bytes > memoryBytes {
		p.wasted, p.bytes = p.wasted/2, p.bytes/2
	}
}

// find returns the first place from an offset on at which a matching line may be, or the text's length.
func (p *prefilter) find(text []byte, from int) int {
	if p.run != nil {
		return p.run.next(text, from)
	}
	at := len(text)
	for i := range p.needles {
		at = min(at, p.needles[i].next(text, from))
	}
	return at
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
