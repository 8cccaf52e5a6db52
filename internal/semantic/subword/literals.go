package subword

import (
	"bytes"
	"unicode"
	"unicode/utf8"
)

// The value of an added token in the trie is its id and these flags.
const (
	// singleWord tokens do not match next to a word character.
	singleWord = 1 << (28 + iota)
	// stripLeft and stripRight tokens swallow the white space on that side.
	stripLeft
	stripRight
	idMask = singleWord - 1
)

// literals finds added tokens, which match anywhere in a text and may hold spaces and punctuation.
type literals struct {
	trie trie
	root uint32
	// firsts are the bytes that the tokens start with, and isFirst is their set.
	firsts  []byte
	isFirst [256]bool
}

func newLiterals(t trie, vocabulary int) literals {
	l := literals{trie: t, root: rootOf(vocabulary)}
	for b := range l.isFirst {
		if _, l.isFirst[b] = t.child(l.root, byte(b)); l.isFirst[b] {
			l.firsts = append(l.firsts, byte(b))
		}
	}
	return l
}

// split appends the ids of the added tokens in text, and calls between for the text around them.
func (l *literals) split(ids []uint32, text []byte, between func(ids []uint32, plain []byte) []uint32) []uint32 {
	done := 0
	for at := l.candidate(text, 0); at < len(text); at = l.candidate(text, at) {
		value, length := l.trie.longest(l.root, text[at:])
		start := at
		at += max(length, 1)
		if length == 0 || value&singleWord != 0 && touchesWord(text[:start], text[at:]) {
			continue
		}
		plain := text[min(done, start):start]
		if value&stripLeft != 0 {
			plain = bytes.TrimRightFunc(plain, unicode.IsSpace)
		}
		ids = append(between(ids, plain), value&idMask)
		if done = max(done, at); value&stripRight != 0 {
			done = len(text) - len(bytes.TrimLeftFunc(text[done:], unicode.IsSpace))
		}
	}
	return between(ids, text[done:])
}

// candidate returns the first place from at on where a token may start, or the end of text.
func (l *literals) candidate(text []byte, at int) int {
	switch len(l.firsts) {
	case 0:
	case 1: // as with [PAD] and [UNK]
		if i := bytes.IndexByte(text[at:], l.firsts[0]); i >= 0 {
			return at + i
		}
	default:
		for i, b := range text[at:] {
			if l.isFirst[b] {
				return at + i
			}
		}
	}
	return len(text)
}

func touchesWord(before, after []byte) bool {
	last, _ := utf8.DecodeLastRune(before)
	next, _ := utf8.DecodeRune(after)
	return isWordCharacter(last) || isWordCharacter(next)
}
