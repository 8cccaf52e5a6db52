package segment

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
	"unicode/utf8"
)

// A summary starts with a Bloom filter of its text's sequences of four and of six bytes, in any case of ASCII. The
// shorter sequence picks a word of the filter, and each sets a bit in it, so that a byte of text costs one store.

const shortGram, longGram = 4, 6

// gramsAt takes eight bytes of text. The low bits of word choose the filter's word.
func gramsAt(eight uint64) (word, short, long uint64) {
	const mix = 0x9e3779b97f4a7c15
	eight |= 0x2020202020202020
	hash := uint64(uint32(eight)) * mix
	return hash >> 34, 1 << (hash >> 58), 1 << (eight << (64 - 8*longGram) * mix >> 58)
}

func paddedEight(text []byte) uint64 {
	var padded [8]byte
	copy(padded[:], text)
	return binary.LittleEndian.Uint64(padded[:])
}

// appendGrams appends the uint32 count of a text's filter words, which is a power of two, and then those.
func appendGrams(dst, text []byte) []byte {
	const bytesPerWord, mostWords = 256, 1 << 16
	words := make([]uint64, min(1<<bits.Len(uint(len(text)/bytesPerWord)), mostWords))
	// These match k and s when case is ignored, and so may any text that has them.
	if bytes.Contains(text, []byte("\u212a")) || bytes.Contains(text, []byte("\u017f")) {
		words, text = []uint64{1<<64 - 1}, nil
	}
	last := uint64(len(words) - 1)
	for ; len(text) >= 8; text = text[1:] {
		word, short, long := gramsAt(binary.LittleEndian.Uint64(text))
		words[word&last] |= short | long
	}
	for ; len(text) >= shortGram; text = text[1:] {
		word, short, long := gramsAt(paddedEight(text))
		words[word&last] |= short | long
	}
	words = FoldFilter(words)
	dst, _ = binary.Append(binary.LittleEndian.AppendUint32(dst, uint32(len(words))), binary.LittleEndian, words)
	return dst
}

// FoldFilter halves a filter for as long as at most a quarter of its bits are set.
func FoldFilter(words []uint64) []uint64 {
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

// MayContain reports whether a literal may stand in the file's text, in any case. Only its runs of four or more ASCII
// characters can rule that out.
func (s Summary) MayContain(literal string) bool {
	for text := []byte(literal); len(text) >= shortGram; text = text[1:] {
		gram := text[:min(len(text), longGram)]
		if beyond := slices.IndexFunc(gram, func(c byte) bool { return c >= utf8.RuneSelf }); beyond >= 0 {
			gram = gram[:beyond]
		}
		word, wanted, long := gramsAt(paddedEight(gram))
		if len(gram) == longGram {
			wanted |= long
		}
		at := s.grams + 8*int(word&uint64((s.start-s.grams)/8-1))
		if len(gram) >= shortGram && binary.LittleEndian.Uint64(s.section.Bytes(at, 8))&wanted != wanted {
			return false
		}
	}
	return true
}
