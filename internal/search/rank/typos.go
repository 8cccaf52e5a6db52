package rank

import (
	"iter"
	"strings"

	"sindexer/bm25"
)

// addCorrections adds, for each word that the index lacks, the commonest term that a slip of the hand would turn into it.
func (w *queryTerms) addCorrections() {
	const shortest, longest, mostWords = 5, 20, 3 // a shorter word is one slip away from too many others
	tried := 0
	for i, c := range w.concepts {
		if c.body.Chunks > 0 || len(c.word) < shortest || len(c.word) > longest || usages()[c.word] != 0 ||
			strings.ContainsFunc(c.word, func(r rune) bool { return r < 'a' || r > 'z' }) {
			continue
		}
		if tried++; tried > mostWords {
			return
		}
		best, postings := "", c.body
		for word := range slipsOf(c.word) {
			stem := bm25.Stem(word)
			if found := w.corpus.Lookup(stem); found.Chunks > postings.Chunks {
				best, postings = stem, found
			}
		}
		w.add(best, corrected, 1<<i, c.emphasis*correctedShare, postings)
	}
}

// slipsOf yields the words that give a word if two letters are swapped, one is added, a vowel is mistaken, or a vowel or
// one of a pair is left out. The first letter is taken to be right.
func slipsOf(word string) iter.Seq[string] {
	const vowels = "aeiou"
	return func(yield func(string) bool) {
		for i := 1; i < len(word); i++ {
			before, letter, after := word[:i], word[i:i+1], word[i+1:]
			middles := []string{"", letter + letter}
			if after != "" && !yield(before+after[:1]+letter+after[1:]) {
				return
			}
			for v := range len(vowels) {
				if strings.Contains(vowels, letter) {
					middles = append(middles, vowels[v:v+1])
				}
				middles = append(middles, vowels[v:v+1]+letter)
			}
			for _, middle := range middles {
				if !yield(before + middle + after) {
					return
				}
			}
		}
	}
}
