package bm25

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// appendRuns appends the start and the end of each run of text: a longest stretch of ASCII letters, digits,
// underscores and bytes outside ASCII. It classifies 64 bytes at a time, since a branch for each byte would be
// mispredicted at every run's end.
func appendRuns(edges []uint32, text []byte) []uint32 {
	edges = slices.Grow(edges, len(text)+1)
	n := len(edges)
	edges = edges[:cap(edges)]
	var inside uint64
	for at := 0; at <= len(text); at += 64 {
		var mask uint64
		if at+64 <= len(text) {
			mask = runMask((*[64]byte)(text[at:]), 8)
		} else {
			var last [64]byte
			words := (copy(last[:], text[at:]) + 7) / 8 // a name, which is the commonest text, needs few
			mask = runMask(&last, words) >> (64 - 8*words)
		}
		for change := mask ^ (mask<<1 | inside); change != 0; change &= change - 1 {
			edges[n] = uint32(at + bits.TrailingZeros64(change))
			n++
		}
		inside = mask >> 63
	}
	return edges[:n]
}

// runMask tells which bytes of a block's first eight-byte words can be part of a run. The last of them has the top bit.
func runMask(block *[64]byte, words int) (mask uint64) {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	// between sets the high bit of each 7-bit byte that lies in [lo, hi].
	between := func(x, lo, hi uint64) uint64 { return (x + (0x80-lo)*ones) &^ (x + (0x7f-hi)*ones) }
	for i := range words {
		x := binary.LittleEndian.Uint64(block[i&7*8:])
		low := x &^ highs
		in := (x | between(low|0x20*ones, 'a', 'z') | between(low, '0', '9') | between(low, '_', '_')) & highs
		mask = mask>>8 | in*0x0002040810204081&(0xff<<56) // gathers the eight high bits
	}
	return mask
}
