// Package grams has Bloom filters of a text's short sequences of bytes, which show that a literal is not in it.
package grams

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
	"unicode/utf8"
)

// Long is the filter for a large file: of its sequences of four and of six bytes, in any case of ASCII. The shorter
// sequence picks a word, and each sets a bit in it, so that a byte of text costs one store.
type Long struct {
	words []uint64
	// tail is the end of what has been written, with which the next sequences start.
	tail []byte
}

const (
	shortGram, longGram = 4, 6
	mix                 = 0x9e3779b97f4a7c15
)

// NewLong returns an empty filter for a text of about a size.
func NewLong(size int64) *Long {
	const bytesPerWord, mostWords = 256, 1 << 16
	return &Long{words: make([]uint64, min(1<<bits.Len64(uint64(size/bytesPerWord)), mostWords))}
}

// gramsAt takes eight bytes of text. The low bits of word choose the filter's word.
func gramsAt(eight uint64) (word, short, long uint64) {
	eight |= 0x2020202020202020
	hash := uint64(uint32(eight)) * mix
	return hash >> 34, 1 << (hash >> 58), 1 << (eight << (64 - 8*longGram) * mix >> 58)
}

func paddedEight(text []byte) uint64 {
	var padded [8]byte
	copy(padded[:], text)
	return binary.LittleEndian.Uint64(padded[:])
}

// Write records the next piece of the text.
func (f *Long) Write(text []byte) (int, error) {
	if len(f.tail) > 0 {
		f.add(append(f.tail, text[:min(len(text), longGram)]...))
	}
	f.add(text)
	f.tail = append(f.tail, text[max(0, len(text)-longGram):]...)
	f.tail = f.tail[max(0, len(f.tail)-longGram):]
	return len(text), nil
}

func (f *Long) add(text []byte) {
	// These match k and s when case is ignored, and so may any text that has them.
	if bytes.Contains(text, []byte("\u212a")) || bytes.Contains(text, []byte("\u017f")) {
		f.words, text = []uint64{1<<64 - 1}, nil
	}
	words, last := f.words, uint64(len(f.words)-1)
	for ; len(text) >= 8; text = text[1:] {
		word, short, long := gramsAt(binary.LittleEndian.Uint64(text))
		words[word&last] |= short | long
	}
	for ; len(text) >= shortGram; text = text[1:] {
		word, short, long := gramsAt(paddedEight(text))
		words[word&last] |= short | long
	}
}

// Words ends the writing, and returns the filter: a power of two of words.
func (f *Long) Words() []uint64 { return slices.Clone(fold(f.words)) }

// fold halves a filter for as long as at most a quarter of its bits are set.
func fold(words []uint64) []uint64 {
	for {
		set, half := 0, len(words)/2
		for _, word := range words {
			set += bits.OnesCount64(word)
		}
		if half == 0 || 4*set > 64*len(words) {
			return words
		}
		for i, word := range words[half:] {
			words[i] |= word
		}
		words = words[:half]
	}
}

// MayContain reports whether a literal may stand, in any case, in the text of a [Long] filter of so many words.
// Only its runs of four or more ASCII characters can rule that out.
func MayContain(literal string, words int, wordAt func(int) uint64) bool {
	for text := []byte(literal); len(text) >= shortGram; text = text[1:] {
		gram := text[:min(len(text), longGram)]
		if beyond := slices.IndexFunc(gram, func(c byte) bool { return c >= utf8.RuneSelf }); beyond >= 0 {
			gram = gram[:beyond]
		}
		word, wanted, long := gramsAt(paddedEight(gram))
		if len(gram) == longGram {
			wanted |= long
		}
		if len(gram) >= shortGram && wordAt(int(word&uint64(words-1)))&wanted != wanted {
			return false
		}
	}
	return true
}
