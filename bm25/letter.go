package bm25

import (
	"sync/atomic"
	"unicode"
)

type runeClass uint8

const (
	separator runeClass = iota
	underscore
	lower // also the letters of scripts without case
	upper
	digit
	unspaced // a script whose words are not set apart, or that glues particles to them
)

// letter is a rune's class, and above that the rune with its case folded.
type letter uint32

func (l letter) class() runeClass { return runeClass(l) }
func (l letter) folded() rune     { return rune(l >> 8) }

const pageRunes = 128

// pages are filled at first need, since Unicode's own tables take several searches for each rune.
var pages [(unicode.MaxRune + 1) / pageRunes]atomic.Pointer[[pageRunes]letter]

// pageOf returns the letters of the runes around r.
func pageOf(r rune) *[pageRunes]letter {
	page := pages[r/pageRunes].Load()
	if page == nil {
		page = new([pageRunes]letter)
		for i := range page {
			each := r - r%pageRunes + rune(i)
			page[i] = letter(fold(each))<<8 | letter(classify(each))
		}
		pages[r/pageRunes].Store(page)
	}
	return page
}

var unspacedScripts = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
	unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan,
}

func classify(r rune) runeClass {
	const prolongedSound = 'ー' // part of Japanese words, though Unicode gives it to no script
	switch {
	case r == '_':
		return underscore
	case unicode.IsDigit(r):
		return digit
	case !unicode.IsLetter(r) && !unicode.IsMark(r):
		return separator
	case r == prolongedSound || unicode.In(r, unspacedScripts...):
		return unspaced
	case unicode.IsUpper(r):
		return upper
	}
	return lower
}

// fold maps all cases of a letter to one, Greek's final sigma included.
func fold(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }
