package subword

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Folding says which differences between texts are removed, besides control characters and kinds of white space.
type Folding struct {
	// SplitChinese puts spaces around each ideograph.
	SplitChinese bool
	StripAccents bool
	Lowercase    bool
}

type normalizer struct {
	Folding
	out, cleaned, decomposed []byte
	recent                   [4096]foldedRune
}

// foldedRune is what a character becomes, whatever its neighbours. The zero value is right for NUL.
type foldedRune struct {
	r    rune
	size uint8
	text [11]byte
}

func newNormalizer(folding Folding) *normalizer { return &normalizer{Folding: folding} }

// normalize returns text folded. The result lasts until the next call, and has a window of spare capacity.
func (n *normalizer) normalize(text []byte) []byte {
	out := n.out[:0]
	for len(text) > 0 {
		out = slices.Grow(out, len(text))
		plain := foldASCII(out[len(out):len(out)+len(text)], text, n.Lowercase)
		out, text = out[:len(out)+plain], text[plain:]
		// No mark combines across a printable ASCII character, so the text can be cut before any.
		end := min(1, len(text))
		for end < len(text) && (text[end] < ' ' || text[end] > '~') {
			end++
		}
		out, text = n.appendRunes(out, text[:end]), text[end:]
	}
	n.out = slices.Grow(out, window+keyBytes)
	return n.out
}

// appendRunes is appendFolded with a cache of single characters.
func (n *normalizer) appendRunes(out, text []byte) []byte {
	start := len(out)
	for rest := text; len(rest) > 0; {
		r, width := utf8.DecodeRune(rest)
		if known := &n.recent[uint(r)%uint(len(n.recent))]; known.r == r {
			out = append(out, known.text[:known.size]...)
		} else {
			before := len(out)
			out = n.appendFolded(out, rest[:width])
			folded := out[before:]
			if len(folded) > len(known.text) || n.StripAccents && hasMovableMark(folded) {
				return n.appendFolded(out[:start], text)
			}
			known.r, known.size = r, uint8(copy(known.text[:], folded))
		}
		rest = rest[width:]
	}
	return out
}

// hasMovableMark reports whether decomposition may swap part of text with a neighbouring mark.
func hasMovableMark(text []byte) bool {
	for i := range string(text) {
		if norm.NFD.Properties(text[i:]).CCC() != 0 {
			return true
		}
	}
	return false
}

// appendFolded folds any text.
func (n *normalizer) appendFolded(out, text []byte) []byte {
	n.cleaned = n.appendCleaned(n.cleaned[:0], text)
	text = n.cleaned
	if n.StripAccents {
		n.decomposed = norm.NFD.Append(n.decomposed[:0], text...)
		text = n.decomposed
	}
	for _, r := range string(text) {
		switch {
		case n.StripAccents && isAccent(r):
		case !n.Lowercase:
			out = utf8.AppendRune(out, r)
		case r == 'İ': // the one letter whose lower case is two characters
			out = append(out, "i\u0307"...)
		default:
			out = utf8.AppendRune(out, unicode.ToLower(r))
		}
	}
	return out
}

func (n *normalizer) appendCleaned(out, text []byte) []byte {
	for _, r := range string(text) {
		switch {
		case n.SplitChinese && isChinese(r):
			out = append(utf8.AppendRune(append(out, ' '), r), ' ')
		case isControl(r):
		case unicode.IsSpace(r):
			out = append(out, ' ')
		default:
			out = utf8.AppendRune(out, r)
		}
	}
	return out
}
