package bm25

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// maxTermBytes cuts hashes and encoded data down to size. Text and queries are cut alike, so they still match.
const maxTermBytes = 96

type runeClass uint8

const (
	separator runeClass = iota
	underscore
	lower // also the letters of scripts without case
	upper
	digit
	unspaced // a script whose words are not set apart, or that glues particles to them
)

var unspacedScripts = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
	unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan,
}

func classify(r rune) runeClass {
	switch {
	case 'a' <= r && r <= 'z':
		return lower
	case 'A' <= r && r <= 'Z':
		return upper
	case '0' <= r && r <= '9':
		return digit
	case r == '_':
		return underscore
	case r < utf8.RuneSelf:
		return separator
	}
	return classifyBeyondASCII(r)
}

func classifyBeyondASCII(r rune) runeClass {
	const prolongedSound = 'ー' // part of Japanese words, though Unicode gives it to no script
	switch {
	case unicode.IsDigit(r):
		return digit
	case !unicode.IsLetter(r) && !unicode.IsMark(r):
		return separator
	case r == prolongedSound || r >= 0xe00 && unicode.In(r, unspacedScripts...):
		return unspaced
	case unicode.IsUpper(r):
		return upper
	}
	return lower
}

// fold maps all cases of a letter to one, Greek's final sigma included.
func fold(r rune) rune {
	if r < utf8.RuneSelf {
		if 'A' <= r && r <= 'Z' {
			r += 'a' - 'A'
		}
		return r
	}
	return unicode.ToLower(unicode.ToUpper(r))
}

// startsPart reports whether a new part of an identifier starts at text[at], given the class of the rune before:
// parse|Int, HTTP|Server and utf8|decode, but not UR|Ls.
func startsPart(before, class runeClass, text []rune, at int) bool {
	switch {
	case before == digit:
		return class != digit
	case class != upper:
		return false
	case before == lower:
		return true
	}
	lowerAt := func(i int) bool { return i < len(text) && classify(text[i]) == lower }
	return lowerAt(at+1) && (text[at+1] != 's' || lowerAt(at+2))
}

// splitter cuts text into words, and words into their parts.
type splitter struct {
	normal []byte
	runes  []rune
	whole  []byte // the current word, folded and without underscores
	ends   []int  // where each of its parts ends
	parts  [][]byte
}

// split calls word for each word of text, with the word whole and its parts, all folded and valid during the call.
// A word of one part has no parts. Unspaced scripts give each character and each pair of characters as a word.
func (s *splitter) split(text []byte, word func(whole []byte, parts [][]byte)) {
	s.decode(text)
	before, number := separator, false
	for at, r := range s.runes {
		class := classify(r)
		switch class {
		case separator:
			s.endWord(word)
		case unspaced:
			s.endWord(word)
			s.whole = utf8.AppendRune(s.whole, r)
			s.endWord(word)
			if before == unspaced {
				s.whole = utf8.AppendRune(utf8.AppendRune(s.whole, s.runes[at-1]), r)
				s.endWord(word)
			}
		case underscore:
			s.endPart()
		default:
			if before != lower && before != upper && before != digit {
				number = class == digit // 0xFF and 10px stay in one piece
			} else if !number && startsPart(before, class, s.runes, at) {
				s.endPart()
			}
			s.whole = utf8.AppendRune(s.whole, fold(r))
		}
		before = class
	}
	s.endWord(word)
}

// decode fills s.runes with text in one normal form, so that an accent matches however it was typed.
func (s *splitter) decode(text []byte) {
	s.runes = slices.Grow(s.runes[:0], len(text))[:len(text)]
	var seen byte
	for i, c := range text {
		s.runes[i] = rune(c)
		seen |= c
	}
	if seen < utf8.RuneSelf {
		return
	}
	s.normal, s.runes = norm.NFKC.Append(s.normal[:0], text...), s.runes[:0]
	for _, r := range string(s.normal) {
		s.runes = append(s.runes, r)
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
