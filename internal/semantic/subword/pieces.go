package subword

import "unicode/utf8"

// appendRun appends the ids of normalized text that has no spaces.
func (t *Tokenizer) appendRun(ids []uint32, run []byte) []uint32 {
	for len(run) > 0 {
		size, chars := t.firstWord(run)
		if chars > t.settings.MaxWordChars {
			ids = append(ids, t.settings.Unknown)
		} else {
			ids = t.appendPieces(ids, run[:size])
		}
		run = run[size:]
	}
	return ids
}

// firstWord measures the word or punctuation mark that run starts with.
func (t *Tokenizer) firstWord(run []byte) (size, chars int) {
	for size < len(run) && (chars == 0 || chars != t.settings.CutChars) {
		width := 1
		if b := run[size]; b >= utf8.RuneSelf || !isLetterByte(b) {
			var r rune
			if r, width = utf8.DecodeRune(run[size:]); isPunctuation(r) {
				if size == 0 {
					return width, 1
				}
				break
			}
		}
		size, chars = size+width, chars+1
	}
	return size, chars
}

// appendPieces spells a word, always with the longest piece that fits. If it gets stuck, the whole word is unknown.
func (t *Tokenizer) appendPieces(ids []uint32, word []byte) []uint32 {
	before := len(ids)
	for root := rootOf(wordStarts); len(word) > 0; root = rootOf(wordContinuations) {
		id, length := t.trie.longest(root, word)
		if length == 0 {
			return append(ids[:before], t.settings.Unknown)
		}
		ids, word = append(ids, id), word[length:]
	}
	return ids
}
