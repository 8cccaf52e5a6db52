package bm25

import "math/bits"

// hashTable maps non-zero keys to term lists by open addressing. It is several times as fast as a Go map here,
// because a hit touches one cache line and calls nothing.
type hashTable struct {
	slots []hashSlot
	shift uint
	used  int
	sink  uint64 // keeps the compiler from dropping the loads of warm
}

type hashSlot struct {
	key uint64
	termList
}

func (t *hashTable) reset() {
	const firstSize = 1 << 10
	if t.slots == nil {
		t.allocate(firstSize)
	}
	clear(t.slots)
	t.used = 0
}

// expect makes room for so many entries in an empty table.
func (t *hashTable) expect(entries int) {
	if size := 1 << bits.Len(uint(entries)); t.used == 0 && size > len(t.slots) {
		t.allocate(size)
	}
}

func (t *hashTable) allocate(size int) {
	t.slots, t.shift = make([]hashSlot, size), uint(64-bits.TrailingZeros(uint(size)))
	clear(t.slots) // a fresh page that is read before it is written faults twice
}

func (t *hashTable) home(key uint64) uint64 { return key * 0x9e3779b97f4a7c15 >> (t.shift & 63) }

// warm brings the slots of keys into the cache. Nothing here waits on a load, so their misses overlap.
func (t *hashTable) warm(keys []uint64) {
	var sum uint64
	for _, key := range keys {
		sum += t.slots[t.home(key)].key
	}
	t.sink = sum
}

// find returns the slot that holds key, or the empty one where it belongs.
func (t *hashTable) find(key uint64) *hashSlot {
	for at := t.home(key); ; at = (at + 1) & uint64(len(t.slots)-1) {
		if slot := &t.slots[at]; slot.key == key || slot.key == 0 {
			return slot
		}
	}
}

// insert fills the empty slot that find returned for key.
func (t *hashTable) insert(slot *hashSlot, key uint64, value termList) {
	*slot = hashSlot{key, value}
	if t.used++; t.used*8 <= len(t.slots)*5 {
		return
	}
	old := t.slots
	t.allocate(2 * len(old))
	for _, entry := range old {
		if entry.key != 0 {
			*t.find(entry.key) = entry
		}
	}
}
