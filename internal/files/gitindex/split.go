package gitindex

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"strings"
)

// join merges a split index with the shared index that its link extension names. The extension holds that
// file's hash and two bitmaps over its entries: those deleted, and those replaced by the first entries of own.
func join(own []entry, link []byte, d decoder, readFile ReadFile) ([]entry, error) {
	hashSize := d.hashSize
	if len(link) < hashSize {
		return nil, errCorrupt
	}
	hash := hex.EncodeToString(link[:hashSize])
	if strings.Trim(hash, "0") == "" {
		return own, nil
	}
	data, err := readFile("sharedindex." + hash)
	if err != nil {
		return nil, fmt.Errorf("shared git index: %w", err)
	}
	shared, _, err := d.decode(data)
	if err != nil {
		return nil, err
	}
	deleted, rest, okDeleted := decodeBitmap(link[hashSize:], len(shared))
	replaced, _, okReplaced := decodeBitmap(rest, len(shared))
	if !okDeleted || !okReplaced {
		return nil, errCorrupt
	}
	merged := shared[:0]
	for i, e := range shared {
		if replaced.has(i) {
			if len(own) == 0 {
				return nil, errCorrupt
			}
			e.submodule, e.record, own = own[0].submodule, own[0].record, own[1:]
		}
		if !deleted.has(i) {
			merged = append(merged, e)
		}
	}
	return append(merged, own...), nil
}

type bitmap []uint64

func (b bitmap) has(i int) bool { return i/64 < len(b) && b[i/64]>>(i%64)&1 != 0 }

// decodeBitmap expands an EWAH bitmap of at most maxBits: a bit count (4 bytes), a word count (4), the words (8
// each) and a position (4). A marker word holds a bit, in how many words it repeats (32 bits), and how many
// literal words come before the next marker (31 bits).
func decodeBitmap(data []byte, maxBits int) (bits bitmap, rest []byte, ok bool) {
	if len(data) < 12 {
		return nil, nil, len(data) == 0
	}
	end := 8 + 8*uint64(binary.BigEndian.Uint32(data[4:]))
	if end+4 > uint64(len(data)) {
		return nil, nil, false
	}
	for words := data[8:end]; len(words) > 0; {
		marker := binary.BigEndian.Uint64(words)
		words = words[8:]
		repeats, literals := marker>>1&(1<<32-1), marker>>33
		if literals > uint64(len(words)/8) || uint64(len(bits))+repeats > uint64(maxBits/64+1) {
			return nil, nil, false
		}
		for range repeats {
			bits = append(bits, -(marker & 1))
		}
		for range literals {
			bits, words = append(bits, binary.BigEndian.Uint64(words)), words[8:]
		}
	}
	return bits, data[end+4:], true
}
