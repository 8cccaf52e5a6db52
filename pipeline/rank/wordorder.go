package rank

import (
	"math/bits"
	"sync"
	"unicode/utf8"

	"sindexer/bm25"
)

// sequence is the first 64 words of a query in their order, stop words and parts of identifiers included.
// The index holds no positions, so it is compared with the text of the best few chunks.
type sequence struct {
	words []sequenceWord
	// byInitial has bit i set under the first byte of words[i].
	byInitial [256]uint64
}

type sequenceWord struct {
	root     string
	length   int
	weight   float64
	concepts conceptSet
}

func (s *sequence) learn(w *wording, words []bm25.Word) {
	const stopWeight = 0.7
	add := func(text string) {
		if len(s.words) == 64 {
			return
		}
		word := sequenceWord{root: text, length: len(text), weight: stopWeight}
		for i := range w.concepts {
			if c := &w.concepts[i]; c.word == text {
				word.root, word.weight, word.concepts = text[:max(1, commonPrefix([]byte(c.stem), text))], c.weight, 1<<i
			}
		}
		s.byInitial[text[0]] |= 1 << len(s.words)
		s.words = append(s.words, word)
	}
	for _, word := range words {
		if len(word.Parts) == 0 {
			add(word.Whole)
		}
		for _, part := range word.Parts {
			add(part)
		}
	}
}

// The sorts of byte. Digits and the bytes of other scripts count as small letters.
const (
	between = iota
	small
	capital
)

var sortOfByte = sync.OnceValue(func() *[256]uint8 {
	var sorts [256]uint8
	for c := range sorts {
		switch {
		case 'A' <= c && c <= 'Z':
			sorts[c] = capital
		case 'a' <= c && c <= 'z', '0' <= c && c <= '9', c >= utf8.RuneSelf:
			sorts[c] = small
		}
	}
	return &sorts
})

// nextWord returns the first word or part of an identifier in text from an offset on, or an empty one at the end.
func nextWord(sorts *[256]uint8, text []byte, at int) (start, end int) {
	for at < len(text) && sorts[text[at]] == between {
		at++
	}
	start = at
	for at < len(text) && sorts[text[at]] == capital {
		at++
	}
	if at-start > 1 && at < len(text) && text[at]-'a' < 26 { // HTTP|Server
		return start, at - 1
	}
	for at < len(text) && sorts[text[at]] == small {
		at++
	}
	return start, at
}

func lower(c byte) byte {
	if c-'A' < 26 {
		return c + 'a' - 'A'
	}
	return c
}

// HasPrefixFold reports whether text, with its ASCII letters in lower case, starts with prefix.
func HasPrefixFold(text []byte, prefix string) bool {
	if len(text) < len(prefix) {
		return false
	}
	for i := range len(prefix) {
		if lower(text[i]) != prefix[i] {
			return false
		}
	}
	return true
}

// placesOf returns where a word of a text stands in the query.
func (s *sequence) placesOf(word []byte) (places uint64) {
	const shortestRoot, longestEnding = 4, 4
	for candidates := s.byInitial[lower(word[0])]; candidates != 0; candidates &= candidates - 1 {
		i := bits.TrailingZeros64(candidates)
		own := &s.words[i]
		fits := len(word) <= own.length || len(own.root) >= shortestRoot && len(word) <= len(own.root)+longestEnding
		if fits && HasPrefixFold(word, own.root) {
			places |= 1 << i
		}
	}
	return places
}

// scoreOrder adds the signals that only a chunk's text can give.
func (r *ranker) scoreOrder(hit *Hit, factor float32) {
	s, sorts := &r.sequence, sortOfByte()
	// Bit i is set if a word, or a run of two or three, ends as words[i] does.
	var previous, previousPairs, pairs, triples uint64
	var near window
	start, end := nextWord(sorts, hit.Text, 0)
	for count := 0; start < end; count++ {
		var places uint64
		if s.byInitial[lower(hit.Text[start])] != 0 {
			places = s.placesOf(hit.Text[start:end])
		}
		triples |= previousPairs << 1 & places
		previous, previousPairs = places, previous<<1&places
		if pairs |= previousPairs; places != 0 {
			near.add(&r.wording, s.words[bits.TrailingZeros64(places)].concepts, count)
		}
		start, end = nextWord(sorts, hit.Text, end)
	}
	hit.signals[nearby] = float32(near.bestWeight) * factor
	for i := range s.words {
		if pairs>>i&1 != 0 {
			hit.signals[wordPairs] += float32(min(s.words[i].weight, s.words[i-1].weight)) * factor
		}
		if triples>>i&1 != 0 {
			hit.signals[wordTriples] += float32(s.words[i].weight+s.words[i-1].weight+s.words[i-2].weight) / 3 * factor
		}
	}
}

// window slides over a text's words, and keeps the weightiest set of concepts that it has held.
type window struct {
	held, best conceptSet
	bestWeight float64
	seenAt     [maxConcepts]int
}

// add notes a concept, if any, as the text's word of the given number.
func (w *window) add(query *wording, one conceptSet, number int) {
	if one == 0 {
		return
	}
	w.seenAt[bits.TrailingZeros64(uint64(one))] = number
	w.held |= one
	for rest := w.held; rest != 0; rest &= rest - 1 {
		if i := bits.TrailingZeros64(uint64(rest)); number-w.seenAt[i] > nearWords {
			w.held &^= 1 << i
		}
	}
	if w.held&^w.best != 0 {
		if weight := query.weightOf(w.held); weight > w.bestWeight {
			w.best, w.bestWeight = w.held, weight
		}
	}
}
