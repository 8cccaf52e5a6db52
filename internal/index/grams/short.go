package grams

import (
	"encoding/binary"
	"math/bits"
)

// Short is the filter for any file, at about a fourteenth of its size: of its sequences of three or four bytes, in
// their own case. It has a power of two of words.
type Short []uint64

var isAlphanumeric = func() (table [256]uint32) {
	for c := range table {
		if '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' {
			table[c] = 1
		}
	}
	return table
}()

// gramOf hashes the first three of four bytes if those are letters or digits, and otherwise all four.
func gramOf(four uint32) (hash uint64, isShort bool) {
	short := isAlphanumeric[byte(four)] & isAlphanumeric[byte(four>>8)] & isAlphanumeric[byte(four>>16)]
	return uint64(four&^(short*0xff000000)) * mix >> 32, short != 0
}

// eachGram calls visit with the hash of each sequence that lies wholly in a text.
func eachGram(text []byte, visit func(hash uint64)) {
	for ; len(text) >= 4; text = text[1:] {
		hash, _ := gramOf(binary.LittleEndian.Uint32(text))
		visit(hash)
	}
	if len(text) == 3 {
		if hash, isShort := gramOf(uint32(text[0]) | uint32(text[1])<<8 | uint32(text[2])<<16); isShort {
			visit(hash)
		}
	}
}

// Fill returns the filter of a text, in the memory of f.
func (f Short) Fill(text []byte) Short {
	const bytesPerWord, mostWords = 64, 1 << 14
	size := min(1<<bits.Len(uint(len(text)/bytesPerWord)), mostWords)
	f = append(f[:0], make([]uint64, size)...)
	last := uint64(size - 1)
	eachGram(text, func(hash uint64) { f[hash>>6&last] |= 1 << (hash & 63) })
	return fold(f)
}

// HashesOf returns those of the sequences of a literal.
func HashesOf(literal string) (hashes []uint64) {
	eachGram([]byte(literal), func(hash uint64) { hashes = append(hashes, hash) })
	return hashes
}

// Narrow clears, in a set of bits, those of the filters whose texts cannot hold the literal that has some hashes.
// An empty filter rules nothing out.
func Narrow(set []uint64, filters []Short, hashes []uint64) {
	// Going hash by hash, with no branch on the outcome, lets the processor fetch from many filters at once.
	for _, hash := range hashes {
		for i, rest := range set {
			var lacking uint64
			for ; rest != 0; rest &= rest - 1 {
				at := bits.TrailingZeros64(rest)
				if f := filters[i<<6|at]; len(f) > 0 {
					lacking |= ^f[hash>>6&uint64(len(f)-1)] >> (hash & 63) & 1 << at
				}
			}
			set[i] &^= lacking
		}
	}
}
