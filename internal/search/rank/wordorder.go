package rank

import (
	"math/bits"
	"unicode/utf8"

	"sindexer/bm25"
)

const maxSequenceWords = 64

// sequence is the first words of a query in their order, stop words and parts of identifiers included.
// The index holds no positions, so it is compared with the text of the best few chunks.
type sequence struct {
	words []sequenceWord
	// byInitial has bit i set under the first byte of words[i].
	byInitial [256]uint64
	// keywords finds the words other than stop words.
	keywords Finder
}

type sequenceWord struct {
	root     string
	length   int
	weight   float64
	concepts conceptSet
}

func (s *sequence) learn(w *queryTerms, words []bm25.Word) {
	const stopWeight = 0.7
	s.words = make([]sequenceWord, 0, min(2*len(words), maxSequenceWords))
	add := func(text string) {
		if len(s.words) == maxSequenceWords {
			return
		}
		word := sequenceWord{root: text, length: len(text), weight: stopWeight}
		for i := range w.concepts {
			if c := &w.concepts[i]; c.word == text {
				word.root, word.weight, word.concepts = text[:max(1, commonPrefix([]byte(c.stem), text))], c.weight, 1<<i
			}
		}
		if word.concepts != 0 {
			s.keywords.Add(word.root)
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

// The classes of byte. Digits and the bytes of other scripts count as small letters.
const (
	between = iota
	small
	capital
)

var classOfByte = func() (sorts [256]uint8) {
	for c := range sorts {
		switch {
		case 'A' <= c && c <= 'Z':
			sorts[c] = capital
		case 'a' <= c && c <= 'z', '0' <= c && c <= '9', c >= utf8.RuneSelf:
			sorts[c] = small
		}
	}
	return sorts
}()

// nextWord returns the first word or part of an identifier in text from an offset on, or an empty one at the end.
func nextWord(text []byte, at int) (start, end int) {
	sorts := &classOfByte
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

// startsWord reports whether a word or a part of an identifier starts at an offset.
func startsWord(text []byte, at int) bool {
	if at == 0 || classOfByte[text[at-1]] == between {
		return true
	}
	return classOfByte[text[at]] == capital && (classOfByte[text[at-1]] == small || at+1 < len(text) && text[at+1]-'a' < 26)
}

// positionsOf returns where a word of a text stands in the query.
func (s *sequence) positionsOf(word []byte) (positions uint64) {
	const shortestRoot, longestEnding = 4, 4
	if len(word) == 0 {
		return 0
	}
	for candidates := s.byInitial[lower(word[0])]; candidates != 0; candidates &= candidates - 1 {
		i := bits.TrailingZeros64(candidates)
		own := &s.words[i]
		fits := len(word) <= own.length || len(own.root) >= shortestRoot && len(word) <= len(own.root)+longestEnding
		if fits && hasPrefixFold(word, own.root) {
			positions |= 1 << i
		}
	}
	return positions
}

// scoreOrder adds the signals that only a chunk's text can give.
func (r *ranker) scoreOrder(hit *Hit, factor float32) {
	s, text := &r.sequence, hit.Text
	var pairs, triples uint64 // bit i is set if a run of two or three words ends as words[i] does
	near, closest := window{width: nearbyBytes}, window{width: togetherBytes}
	for at, found := s.keywords.Next(text, 0); found != 0; at, found = s.keywords.Next(text, at) {
		if !startsWord(text, at) {
			at++
			continue
		}
		// Follow the text for as long as it keeps to words of the query.
		for previous, previousPairs := uint64(0), uint64(0); ; {
			start, end := nextWord(text, at)
			positions := s.positionsOf(text[start:end])
			if at = max(end, at+1); positions == 0 {
				break
			}
			triples |= previousPairs << 1 & positions
			previous, previousPairs = positions, previous<<1&positions
			pairs |= previousPairs
			concept := s.words[bits.TrailingZeros64(positions)].concepts
			near.add(&r.queryTerms, concept, start)
			closest.add(&r.queryTerms, concept, start)
		}
	}
	hit.signals[nearby], hit.signals[together] = float32(near.bestWeight)*factor, float32(closest.bestWeight)*factor
	for ; pairs != 0; pairs &= pairs - 1 {
		i := bits.TrailingZeros64(pairs)
		hit.signals[wordPairs] += float32(min(s.words[i].weight, s.words[i-1].weight)) * factor
		if triples>>i&1 != 0 {
			hit.signals[wordTriples] += float32(s.words[i].weight+s.words[i-1].weight+s.words[i-2].weight) / 3 * factor
		}
	}
}

// window slides over a text's words, and keeps the weightiest set of concepts that it has held.
type window struct {
	width      int // in bytes
	held, best conceptSet
	bestWeight float64
	seenAt     [maxConcepts]int
}

// add notes a concept, if any, at an offset of the text.
func (w *window) add(query *queryTerms, one conceptSet, at int) {
	if one == 0 {
		return
	}
	w.seenAt[bits.TrailingZeros64(uint64(one))] = at
	w.held |= one
	for rest := w.held; rest != 0; rest &= rest - 1 {
		if i := bits.TrailingZeros64(uint64(rest)); at-w.seenAt[i] > w.width {
			w.held &^= 1 << i
		}
	}
	if w.held&^w.best != 0 {
		if weight := query.weightOf(w.held); weight > w.bestWeight {
			w.best, w.bestWeight = w.held, weight
		}
	}
}
