package bm25

import (
	"encoding/binary"
	"math/bits"
)

// bitmapStride is the size of one word of a dense container with its count of earlier postings.
const bitmapStride = 10

func bitmapWords(chunks int) int { return (chunks + 63) / 64 }

func isDense(count, chunks int) bool { return bitmapStride*bitmapWords(chunks) < 2*count }

func containerBytes(count, chunks int, dense bool) int {
	if dense {
		return bitmapStride * bitmapWords(chunks)
	}
	return 2 * count
}

// container is one term's postings in one segment, read in place.
type container struct {
	ids   []byte
	marks []byte // one per posting
	dense bool
}

func (c *container) word(i int) uint64 { return binary.LittleEndian.Uint64(c.ids[bitmapStride*i:]) }

// seek returns how many postings come before id, given that at least from do, and whether id is one.
func (c *container) seek(from, id int) (before int, found bool) {
	if c.dense {
		at := bitmapStride * (id >> 6)
		if at >= len(c.ids) {
			return len(c.marks), false
		}
		word, bit := binary.LittleEndian.Uint64(c.ids[at:]), uint64(1)<<(id&63)
		return uint16At(c.ids[at+8:], 0) + bits.OnesCount64(word&(bit-1)), word&bit != 0
	}
	end := len(c.marks)
	if from > 0 { // a caller that moves forward usually wants a posting close by
		for near := min(end, from+4); from < near; from++ {
			if at := uint16At(c.ids, from); at >= id {
				return from, at == id
			}
		}
		step := 4
		for from+step < end && uint16At(c.ids, from+step) < id {
			from += step
			step *= 2
		}
		end = min(end, from+step)
	}
	for from < end {
		if middle := (from + end) / 2; uint16At(c.ids, middle) < id {
			from = middle + 1
		} else {
			end = middle
		}
	}
	return from, from < len(c.marks) && uint16At(c.ids, from) == id
}

// denseMark returns a chunk's mark in a dense container, or zero, without a branch.
func (c *container) denseMark(id int) byte {
	entry := (*[bitmapStride]byte)(c.ids[bitmapStride*(id>>6):])
	upTo := binary.LittleEndian.Uint64(entry[:]) << (63 - id&63)
	last := uint16At(entry[8:], 0) + bits.OnesCount64(upTo) - 1
	return c.marks[max(last, 0)] & byte(int64(upTo)>>63)
}

// all yields each posting's chunk or document, with its mark.
func (c *container) all(yield func(int, Mark) bool) {
	if !c.dense {
		for i, mark := range c.marks {
			if !yield(uint16At(c.ids, i), Mark(mark)) {
				return
			}
		}
		return
	}
	marks := c.marks
	for i := range len(c.ids) / bitmapStride {
		for word := c.word(i); word != 0; word &= word - 1 {
			if !yield(i<<6|bits.TrailingZeros64(word), Mark(marks[0])) {
				return
			}
			marks = marks[1:]
		}
	}
}

// within yields the postings from first up to end.
func (c *container) within(first, end int, yield func(int, Mark) bool) {
	i, _ := c.seek(0, first)
	if !c.dense {
		for i < len(c.marks) && uint16At(c.ids, i) < end && yield(uint16At(c.ids, i), Mark(c.marks[i])) {
			i++
		}
		return
	}
	for base := first; base < end; base = base&^63 + 64 {
		for word := c.word(base>>6) >> (base & 63); word != 0; word &= word - 1 {
			if id := base + bits.TrailingZeros64(word); id >= end || !yield(id, Mark(c.marks[i])) {
				return
			}
			i++
		}
	}
}
