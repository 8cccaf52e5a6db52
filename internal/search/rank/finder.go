package rank

import "math/bits"

// Finder finds up to 64 lower-case strings in a text at once, whatever the case of its ASCII letters.
//
// It is a shift-or filter on the strings' first four bytes: the state has a lane of 16 bits for each of them, and a
// bit in each lane for a bucket of strings. Few bytes pass the filter, so the loop has no branch that is hard to foresee.
type Finder struct {
	sought [64]string
	count  int
	// misses is indexed by a byte's low bits, which case does not change. A bit is clear where the byte may stand.
	misses [32]uint64
}

const (
	finderLanes = 4
	laneBits    = 16
	everyLane   = 0x0001_0001_0001_0001
)

// Add adds a string that is not empty. Those after the 64th are ignored.
func (f *Finder) Add(text string) {
	if f.count == len(f.sought) {
		return
	}
	if f.count == 0 {
		for c := range f.misses {
			f.misses[c] = ^uint64(0)
		}
	}
	var anyByte uint64
	for lane := range finderLanes {
		if bit := uint64(1) << (lane*laneBits + f.count%laneBits); lane < len(text) {
			f.misses[text[lane]%32] &^= bit
		} else {
			anyByte |= bit
		}
	}
	for c := range f.misses {
		f.misses[c] &^= anyByte
	}
	f.sought[f.count] = text
	f.count++
}

// Next returns the first offset from a given one on at which some of the strings start, with bit i set for string i.
// If there is none, it returns the text's length.
func (f *Finder) Next(text []byte, from int) (at int, found uint64) {
	const lastLane = (finderLanes - 1) * laneBits
	if f.count == 0 {
		return len(text), 0
	}
	state := ^uint64(0)
	for at = from; at < len(text)+finderLanes-1; at++ {
		if at, state = f.skip(text, at, state); ^state>>lastLane != 0 {
			start := at - (finderLanes - 1)
			if found = f.startOf(text[start:], ^state>>lastLane*everyLane); found != 0 {
				return start, found
			}
		}
	}
	return len(text), 0
}

// skip feeds bytes to the filter until one passes, and returns its offset. Past the end it feeds one that fits all.
func (f *Finder) skip(text []byte, at int, state uint64) (int, uint64) {
	const nonePassed = 0xFFFF << ((finderLanes - 1) * laneBits)
	for ; uint(at) < uint(len(text)); at++ {
		if state = state<<laneBits | f.misses[text[at]%32]; state < nonePassed {
			return at, state
		}
	}
	return at, state << laneBits
}

// startOf returns those of some strings that text starts with.
func (f *Finder) startOf(text []byte, among uint64) (found uint64) {
	for among &= 1<<f.count - 1; among != 0; among &= among - 1 {
		if i := bits.TrailingZeros64(among); hasPrefixFold(text, f.sought[i]) {
			found |= 1 << i
		}
	}
	return found
}

func lower(c byte) byte {
	if c-'A' < 26 {
		return c + 'a' - 'A'
	}
	return c
}

// hasPrefixFold reports whether text, with its ASCII letters in lower case, starts with prefix.
func hasPrefixFold(text []byte, prefix string) bool {
	if len(text) < len(prefix) {
		return false
	}
	for i := range len(prefix) {
		if lower(text[i]) != prefix[i] {
			return false
		}
	}
	return true
}
