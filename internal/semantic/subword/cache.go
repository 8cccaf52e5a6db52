package subword

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

const (
	keyBytes  = 16
	cacheBits = 14
	cachedIDs = 7
)

// wordKey is a run of up to keyBytes, padded with zeros, which normalized text never holds.
type wordKey struct{ low, high uint64 }

// tokenIDs is the ids of a run and, in the last place, their number. It is copied whole, however few they are.
type tokenIDs [cachedIDs + 1]uint32

type cachedWord struct {
	key      wordKey
	tokenIDs tokenIDs
}

// wordCache remembers the ids of recent runs. A run has one slot, and replaces what was there.
type wordCache struct {
	slots  [1 << cacheBits]cachedWord
	staged [window]tokenIDs
	// masks has the bits that a key of each length keeps.
	masks [keyBytes + 1]wordKey
}

func newWordCache() *wordCache {
	c := new(wordCache)
	for length := range c.masks {
		c.masks[length] = wordKey{1<<(8*length) - 1, 1<<(8*max(length-8, 0)) - 1}
	}
	return c
}

func (c *wordCache) keyOf(view *[window + keyBytes]byte, start, length int) wordKey {
	le, mask := binary.LittleEndian, &c.masks[length]
	return wordKey{le.Uint64(view[start:start+8]) & mask.low, le.Uint64(view[8:][start:start+8]) & mask.high}
}

func (c *wordCache) slot(key wordKey) *cachedWord {
	return &c.slots[(key.low+bits.RotateLeft64(key.high, 29))*0x9e3779b97f4a7c15>>(64-cacheBits)]
}

func (c *wordCache) remember(view *[window + keyBytes]byte, start, length int, ids []uint32) {
	if length <= keyBytes && len(ids) <= cachedIDs {
		key := c.keyOf(view, start, length)
		word := c.slot(key)
		word.key, word.tokenIDs[cachedIDs] = key, uint32(copy(word.tokenIDs[:], ids))
	}
}

// appendKnown appends the ids of the runs before the first that is not cached, and returns the runs that are left.
//
// Where each run's ids go depends on the lookups before it. Many virtual machines hold a load back until all earlier
// stores have their addresses, which would put the lookups in single file. So they are staged at fixed places first.
func (c *wordCache) appendKnown(ids []uint32, view *[window + keyBytes]byte, pending runs) ([]uint32, runs) {
	found, pending := c.stage(view, pending)
	ids = slices.Grow(ids, window+len(tokenIDs{})) // no byte gives more than one id
	room, end := (*[window + len(tokenIDs{})]uint32)(ids[len(ids):cap(ids)]), uint32(0)
	for i := range c.staged[:found] {
		word, to := &c.staged[i], (*tokenIDs)(room[end%window:])
		end += word[cachedIDs]
		// In halves, which the compiler moves in one instruction each.
		*(*[4]uint32)(to[:4]) = [4]uint32(word[:4])
		*(*[4]uint32)(to[4:]) = [4]uint32(word[4:])
	}
	return ids[:len(ids)+int(end)], pending
}

func (c *wordCache) stage(view *[window + keyBytes]byte, pending runs) (found uint, rest runs) {
	for ; pending.firsts != 0; pending = pending.rest() {
		start, length := pending.first()
		if uint(length) > keyBytes {
			break
		}
		key := c.keyOf(view, start, length)
		word := c.slot(key)
		if (word.key.low^key.low)|(word.key.high^key.high) != 0 {
			break
		}
		c.staged[found%window] = word.tokenIDs
		found++
	}
	return found, pending
}
