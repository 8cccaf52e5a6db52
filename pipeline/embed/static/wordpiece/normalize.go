package wordpiece

import (
	"encoding/binary"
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

// A 1 and a high bit in each of eight bytes.
const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

// atLeast returns the high bit of each of eight ASCII bytes that is b or more.
func atLeast(eight uint64, b byte) uint64 { return (eight + lowBits*uint64(0x80-b)) & highBits }

// foldASCII folds the start of text into out, for as long as it has only printable ASCII, tabs and line ends.
// It returns how far it came.
func foldASCII(out, text []byte, lowercase bool) int {
	var caseBits uint64
	if lowercase {
		caseBits = lowBits * ('a' - 'A')
	}
	i := 0
	for ; i+8 <= len(text); i += 8 {
		eight := binary.LittleEndian.Uint64(text[i : i+8])
		breaks := atLeast(eight, '\t')&^atLeast(eight, '\n'+1) | atLeast(eight, '\r')&^atLeast(eight, '\r'+1)
		if (atLeast(eight, ' ')&^atLeast(eight, '~'+1)|breaks)&^eight != highBits {
			break
		}
		capitals := atLeast(eight, 'A') &^ atLeast(eight, 'Z'+1)
		binary.LittleEndian.PutUint64(out[i:i+8], eight&^(breaks>>7*0x1f)|breaks>>2|capitals>>2&caseBits)
	}
	for ; i < len(text) && ' ' <= text[i] && text[i] <= '~'; i++ {
		if out[i] = text[i]; 'A' <= text[i] && text[i] <= 'Z' {
			out[i] |= byte(caseBits)
		}
	}
	return i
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
