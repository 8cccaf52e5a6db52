package bm25

import (
	"strings"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

// Word is an identifier, a plain word or a number, in lower case and without underscores.
//
// A word of several parts, such as parseURLs, is indexed under its Whole and under the [Forms] of each part.
// Any other word is indexed under its own Forms.
type Word struct {
	Whole string
	// Parts is empty unless the word has several.
	Parts []string
}

// Words returns the words of text as the index sees them.
func Words(text string) []Word {
	var words []Word
	new(splitter).split([]byte(text), func(whole []byte, parts [][]byte) {
		word := Word{Whole: string(whole)}
		for _, part := range parts {
			word.Parts = append(word.Parts, string(part))
		}
		words = append(words, word)
	})
	return words
}

// Head is the term that stands for the whole word.
func (w Word) Head() string {
	if len(w.Parts) > 0 {
		return w.Whole
	}
	return Stem(w.Whole)
}

// IsIndexedPart reports whether a part of a longer word is a term too. A lone letter or digit says too little.
func IsIndexedPart[T string | []byte](part T) bool { return len(part) > 1 }

// suffixEnds holds the last letters of the stemmer's suffixes. No rule changes a word that ends otherwise.
const suffixEnds = "cdegilmnrsty"

// mayHaveForms is a quick test, false of many words that are their only form.
func mayHaveForms(word []byte) bool {
	last := word[len(word)-1]
	return len(word) >= 3 && word[0] > '9' && (last <= '9' || last <= 'z' && strings.IndexByte(suffixEnds, last) >= 0)
}

// Stem returns the English stem of a lower-case word, or the word itself if it is not made of ASCII letters.
func Stem(word string) string {
	const longestEnglishWord = 24
	if len(word) < 3 || len(word) > longestEnglishWord || strings.IndexByte(suffixEnds, word[len(word)-1]) < 0 {
		return word
	}
	for i := range len(word) {
		if word[i] < 'a' || word[i] > 'z' {
			return word
		}
	}
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}

// Forms returns the terms of a word of one part: its stem, and a second term or "". The second is the word itself
// when it is inflected ("caching"), or its letters when it ends in a number (the "sha" of "sha256").
// A word that only looks unlike its stem ("cache" and "cach", "query" and "queri") has none.
func Forms(word string) (stem, second string) {
	stem = Stem(word)
	letters := strings.TrimRight(word, "0123456789")
	body, last := word[:len(word)-1], word[len(word)-1]
	switch {
	case letters != word && len(letters) >= 3 && word[0] > '9':
		return stem, Stem(letters)
	case stem == word, last == 'e' && stem == body, last == 'y' && len(stem) == len(word) && stem[:len(body)] == body:
		return stem, ""
	}
	return stem, word
}
