package hnsw

// bitset is a dense set of rows.
type bitset []uint64

func bitsetWords(rows int) int { return (rows + 63) / 64 }

func (b bitset) has(id uint32) bool { return b[id/64]>>(id%64)&1 != 0 }

func (b bitset) add(id uint32) { b[id/64] |= 1 << (id % 64) }

// grown returns the set with room for at least that many rows.
func (b bitset) grown(rows int) bitset {
	return append(b, make(bitset, max(0, bitsetWords(rows)-len(b)))...)
}
