package hnsw

// Layout of an encoded index, version 1. Numbers are little-endian, as on every supported processor.
//
//	header    16 × uint32: "HNSW", version, dimensions, rows, linked rows, deleted rows, entry, then zeros
//	codes     rows × stride × int8, where stride is the dimensions rounded up to a multiple of 64
//	level 0   linked × 32 × uint32: the links of each row, filled up with 0xFFFFFFFF
//	level L   (linked >> 4L) × 16 × uint32, for L from 1 to 7: likewise, for rows where 16^L divides id + 1
//	deleted   ceil(rows / 64) × uint64: one bit per row, lowest first
//	scales    rows × float32: 1 over the length of the row's codes, or 0
//	next      linked × uint32: the next higher row with the same codes, or 0
//
// The entry is 0xFFFFFFFF if the graph has no node. There is no checksum: damage to the arrays gives wrong
// results, never a fault.

import (
	"errors"
	"fmt"
	"unsafe"
)

const (
	magic         = 'H' | 'N'<<8 | 'S'<<16 | 'W'<<24
	formatVersion = 1
	headerSize    = int(unsafe.Sizeof(header{}))
)

// ErrFormat is wrapped by every error of Open.
var ErrFormat = errors.New("not a readable vector index")

type header struct {
	magic, version, dimensions, rows, linked, deleted, entry uint32
	_                                                        [9]uint32
}

// Encode returns pieces that, joined in order, are the bytes for Open. They share the index's memory: do not
// change them, and use them before the index changes.
func (x *Index) Encode() [][]byte {
	pieces := [][]byte{
		bytesOf([]header{{
			magic: magic, version: formatVersion, dimensions: uint32(x.dimensions), rows: uint32(x.Len()),
			linked: uint32(x.linked()), deleted: uint32(x.deletedCount), entry: x.entry,
		}}),
		bytesOf(x.codes),
	}
	for _, links := range x.levels {
		pieces = append(pieces, bytesOf(links))
	}
	return append(pieces, bytesOf(x.deleted), bytesOf(x.scales), bytesOf(x.nextDuplicate))
}

// Open returns an index that reads data in place, in constant time. The bytes must stay valid and unchanged
// while the index is in use. They are never written: changing the index copies what it needs. Any alignment
// works, and a multiple of 64 is fastest.
func Open(data []byte) (*Index, error) {
	if len(data) < headerSize {
		return nil, fmt.Errorf("%w: only %d bytes", ErrFormat, len(data))
	}
	var h header
	copy(bytesOf(unsafe.Slice(&h, 1)), data)
	if err := h.check(len(data)); err != nil {
		return nil, err
	}
	x := New(int(h.dimensions))
	x.borrowed, x.entry, x.deletedCount = true, h.entry, int(h.deleted)
	rest, rows, linked := data[headerSize:], int(h.rows), int(h.linked)
	x.codes = take[int8](&rest, rows*x.stride)
	for level := range x.levels {
		x.levels[level] = take[uint32](&rest, levelLength(level, linked))
	}
	x.deleted = take[uint64](&rest, bitsetWords(rows))
	x.scales = take[float32](&rest, rows)
	x.nextDuplicate = take[uint32](&rest, linked)
	return x, nil
}

func (h *header) check(size int) error {
	switch {
	case h.magic != magic:
		return fmt.Errorf("%w: wrong signature", ErrFormat)
	case h.version != formatVersion:
		return fmt.Errorf("%w: unknown version %d", ErrFormat, h.version)
	case h.dimensions < 1 || h.dimensions > MaxDimensions:
		return fmt.Errorf("%w: %d dimensions", ErrFormat, h.dimensions)
	case h.rows > maxRows || h.linked > h.rows || h.deleted > h.rows || h.entry != noRow && h.entry >= h.linked:
		return fmt.Errorf("%w: inconsistent header", ErrFormat)
	case h.encodedSize() != int64(size):
		return fmt.Errorf("%w: %d bytes, want %d", ErrFormat, size, h.encodedSize())
	}
	return nil
}

func (h *header) encodedSize() int64 {
	rows, linked := int64(h.rows), int64(h.linked)
	size := int64(headerSize) + rows*int64(roundUp(int(h.dimensions), rowAlignment)) + (rows+63)/64*8 + rows*4 + linked*4
	for level := range levelCount {
		size += linked >> (level * levelShift) * int64(degree(level)) * 4
	}
	return size
}

// take cuts count elements off the front of data, without copying.
func take[T int8 | uint32 | uint64 | float32](data *[]byte, count int) []T {
	if count == 0 {
		return nil
	}
	elements := unsafe.Slice((*T)(unsafe.Pointer(&(*data)[0])), count)
	*data = (*data)[count*int(unsafe.Sizeof(elements[0])):]
	return elements
}

// bytesOf returns the memory of a slice.
func bytesOf[T any](elements []T) []byte {
	size := len(elements) * int(unsafe.Sizeof(elements[0]))
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(elements))), size)
}
