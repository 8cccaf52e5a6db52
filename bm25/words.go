package bm25

import "strings"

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
	if stem := new(stemmer).stem([]byte(word)); string(stem) != word {
		return string(stem)
	}
	return word
}

// Forms returns the terms of a word of one part: its stem, and a second term or "". The second is the word itself
// when it is inflected ("caching"), or its letters when it ends in a number (the "sha" of "sha256").
// A word that only looks unlike its stem ("cache" and "cach", "query" and "queri") has none.
func Forms(word string) (stem, second string) {
	first, other := new(stemmer).forms([]byte(word))
	return string(first), string(other)
}

// forms is [Forms] with results that are valid until the next call.
func (s *stemmer) forms(word []byte) (stem, second []byte) {
	letters := len(word)
	for letters > 0 && '0' <= word[letters-1] && word[letters-1] <= '9' {
		letters--
	}
	if letters < len(word) && letters >= 3 && word[0] > '9' {
		return word, s.stem(word[:letters])
	}
	stem = s.stem(word)
	body, last := word[:len(word)-1], word[len(word)-1]
	if string(stem) == string(word) || last == 'e' && string(stem) == string(body) ||
		last == 'y' && len(stem) == len(word) && string(stem[:len(body)]) == string(body) {
		return stem, nil
	}
	return stem, word
}
