package bm25

import (
	"slices"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// maxTermBytes cuts hashes and encoded data down to size. Text and queries are cut alike, so they still match.
const maxTermBytes = 96

// startsPart reports whether a new part of an identifier starts at text[at], given the class of the rune before:
// parse|Int, HTTP|Server and utf8|decode, but not UR|Ls.
func startsPart(before, class runeClass, text []letter, at int) bool {
	switch {
	case before == digit:
		return class != digit
	case class != upper:
		return false
	case before == lower:
		return true
	}
	lowerAt := func(i int) bool { return i < len(text) && text[i].class() == lower }
	return lowerAt(at+1) && (text[at+1].folded() != 's' || lowerAt(at+2))
}

// splitter cuts text into words, and words into their parts.
type splitter struct {
	normal  []byte
	letters []letter
	whole   []byte // the current word, folded and without underscores
	ends    []int  // where each of its parts ends
	parts   [][]byte
}

// split calls word for each word of text, with the word whole and its parts, all folded and valid during the call.
// A word of one part has no parts. Unspaced scripts give each character and each pair of characters as a word.
func (s *splitter) split(text []byte, word func(whole []byte, parts [][]byte)) {
	s.decode(text)
	before, number := separator, false
	for at, l := range s.letters {
		class, r := l.class(), l.folded()
		switch class {
		case separator:
			s.endWord(word)
		case unspaced:
			s.endWord(word)
			s.whole = utf8.AppendRune(s.whole, r)
			s.endWord(word)
			if before == unspaced {
				s.whole = utf8.AppendRune(utf8.AppendRune(s.whole, s.letters[at-1].folded()), r)
				s.endWord(word)
			}
		case underscore:
			s.endPart()
		default:
			if before != lower && before != upper && before != digit {
				number = class == digit // 0xFF and 10px stay in one piece
			} else if !number && startsPart(before, class, s.letters, at) {
				s.endPart()
			}
			s.whole = utf8.AppendRune(s.whole, r)
		}
		before = class
	}
	s.endWord(word)
}

// decode fills s.letters with text in one normal form, so that an accent matches however it was typed.
func (s *splitter) decode(text []byte) {
	s.letters = slices.Grow(s.letters[:0], len(text))[:len(text)]
	ascii := pageOf(0)
	var seen byte
	for i, c := range text {
		s.letters[i] = ascii[c&(utf8.RuneSelf-1)]
		seen |= c
	}
	if seen < utf8.RuneSelf {
		return
	}
	s.normal, s.letters = norm.NFKC.Append(s.normal[:0], text...), s.letters[:0]
	for _, r := range string(s.normal) {
		s.letters = append(s.letters, pageOf(r)[r%pageRunes])
	}
}

func (s *splitter) endPart() {
	if n := len(s.whole); n > 0 && (len(s.ends) == 0 || s.ends[len(s.ends)-1] < n) {
		s.ends = append(s.ends, n)
	}
}

func (s *splitter) endWord(word func(whole []byte, parts [][]byte)) {
	if len(s.whole) == 0 {
		return
	}
	s.endPart()
	s.parts = s.parts[:0]
	if len(s.ends) > 1 {
		start := 0
		for _, end := range s.ends {
			s.parts = append(s.parts, s.whole[start:min(end, start+maxTermBytes)])
			start = end
		}
	}
	word(s.whole[:min(len(s.whole), maxTermBytes)], s.parts)
	s.whole, s.ends = s.whole[:0], s.ends[:0]
}
