package rank

import (
	"math/bits"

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

// nextWord returns the first word or part of an identifier in text from an offset on, or an empty one at the end.
func nextWord(text []byte, at int) (start, end int) {
	isLower := func(c byte) bool { return c-'a' < 26 || c-'0' < 10 || c >= 0x80 }
	for at < len(text) && !isLower(text[at]) && text[at]-'A' >= 26 {
		at++
	}
	start = at
	for at < len(text) && text[at]-'A' < 26 {
		at++
	}
	if at-start > 1 && at < len(text) && text[at]-'a' < 26 {
		return start, at - 1
	}
	for at < len(text) && isLower(text[at]) {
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

// placesOf returns where a word of a text stands in the query.
func (s *sequence) placesOf(word []byte) (places uint64) {
	const longestEnding = 4
	for candidates := s.byInitial[lower(word[0])]; candidates != 0; candidates &= candidates - 1 {
		i := bits.TrailingZeros64(candidates)
		own := &s.words[i]
		if len(word) < len(own.root) || len(word) > own.length && (len(own.root) < 4 || len(word) > len(own.root)+longestEnding) {
			continue
		}
		n := 1
		for n < len(own.root) && lower(word[n]) == own.root[n] {
			n++
		}
		if n == len(own.root) {
			places |= 1 << i
		}
	}
	return places
}

// scoreOrder adds the signals that only a chunk's text can give.
func (r *ranker) scoreOrder(hit *Hit, factor float32) {
	s := &r.sequence
	var previous, previousPairs, pairs, triples uint64
	var seenAt [64]int
	var near, bestNear conceptSet
	best := 0.0
	for count, at := 1, 0; ; count++ {
		start, end := nextWord(hit.Text, at)
		if at = end; start == end {
			break
		}
		places := s.placesOf(hit.Text[start:end])
		triples |= previousPairs << 1 & places
		previousPairs = previous << 1 & places
		pairs |= previousPairs
		if previous = places; places == 0 {
			continue
		}
		concept := s.words[bits.TrailingZeros64(places)].concepts
		if concept == 0 {
			continue
		}
		seenAt[bits.TrailingZeros64(uint64(concept))] = count
		near |= concept
		for rest := near; rest != 0; rest &= rest - 1 {
			if i := bits.TrailingZeros64(uint64(rest)); float64(count-seenAt[i]) > nearWords {
				near &^= 1 << i
			}
		}
		if near&^bestNear != 0 {
			if weight := r.weightOf(near); weight > best {
				best, bestNear = weight, near
			}
		}
	}
	hit.signals[nearby] = float32(best) * factor
	hit.signals[wordPairs] = s.weightOf(pairs, 1) * factor
	hit.signals[wordTriples] = s.weightOf(triples, 2) * factor
}

// weightOf sums, over runs of words that end at some places, the weight of each run's lightest word.
func (s *sequence) weightOf(ends uint64, before int) float32 {
	sum := 0.0
	for ; ends != 0; ends &= ends - 1 {
		i := bits.TrailingZeros64(ends)
		if before == 1 {
			sum += min(s.words[i].weight, s.words[i-1].weight)
		} else {
			sum += (s.words[i].weight + s.words[i-1].weight + s.words[i-2].weight) / 3
		}
	}
	return float32(sum)
}
