package bm25

import (
	"cmp"
	"encoding/binary"
	"slices"
)

// sortKey is a term and eight of its bytes.
type sortKey struct {
	prefix uint64
	term   termID
}

// prefixOf returns the first eight bytes of text as a number that sorts as they do.
func prefixOf[T string | []byte](text T) uint64 {
	var padded [8]byte
	copy(padded[:], text)
	return binary.BigEndian.Uint64(padded[:])
}

// sortTerms puts the terms that have postings into e.order, in byte order.
func (e *encoder) sortTerms(v *vocabulary) {
	e.order = slices.Grow(e.order[:0], len(v.ends))
	for id := range termID(len(v.ends)) {
		if e.next[id] < e.next[id+1] {
			e.order = append(e.order, sortKey{term: id})
		}
	}
	e.spare = resize(e.spare, len(e.order))
	e.sortFrom(v, e.order, 0)
}

// sortFrom sorts terms that agree in their first depth bytes, eight bytes at a time, so that comparisons do not
// chase pointers. The length of a term bounds the recursion.
func (e *encoder) sortFrom(v *vocabulary, keys []sortKey, depth int) {
	for i := range keys {
		keys[i].prefix = prefixOf(v.term(keys[i].term)[depth:])
	}
	sortByPrefix(keys, e.spare[:len(keys)])
	for len(keys) > 0 {
		same := 1
		for same < len(keys) && keys[same].prefix == keys[0].prefix {
			same++
		}
		if same > 1 {
			e.sortFrom(v, keys[:same], depth+8)
		}
		keys = keys[same:]
	}
}

// sortByPrefix is a radix sort, from the lowest byte up, for all but short lists.
func sortByPrefix(keys, spare []sortKey) {
	const shortList = 256
	if len(keys) < shortList {
		slices.SortFunc(keys, func(a, b sortKey) int { return cmp.Compare(a.prefix, b.prefix) })
		return
	}
	for shift := 0; shift < 64; shift += 8 { // an even number of passes leaves the result in keys
		var next [257]int
		for _, key := range keys {
			next[int(byte(key.prefix>>shift))+1]++
		}
		for i := range 256 {
			next[i+1] += next[i]
		}
		for _, key := range keys {
			digit := byte(key.prefix >> shift)
			spare[next[digit]] = key
			next[digit]++
		}
		keys, spare = spare, keys
	}
}
