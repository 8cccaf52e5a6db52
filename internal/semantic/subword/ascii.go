package subword

import "encoding/binary"

// A 1 and a high bit in each of eight bytes.
const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

const caseBit = 'a' - 'A'

// between returns the high bit of each of eight ASCII bytes that lies in a range.
func between(eight uint64, first, last byte) uint64 {
	return (eight + lowBits*uint64(0x80-first)) &^ (eight + lowBits*uint64(0x7f-last)) & highBits
}

// foldASCII folds the start of text into out, for as long as it has only printable ASCII, tabs and line ends.
// It returns how far it came, which may be short of that.
func foldASCII(out, text []byte, lowercase bool) int {
	var lower byte
	if lowercase {
		lower = caseBit
	}
	i := foldBlocks(out, text, lower)
	for ; i < len(text) && ' ' <= text[i] && text[i] <= '~'; i++ {
		if out[i] = text[i]; 'A' <= text[i] && text[i] <= 'Z' {
			out[i] |= lower
		}
	}
	return i
}

// foldBlocksPortable is foldASCII for whole blocks of bytes. lower is added to capitals.
func foldBlocksPortable(out, text []byte, lower byte) int {
	i := 0
	for ; i+8 <= len(text); i += 8 {
		eight := binary.LittleEndian.Uint64(text[i : i+8])
		breaks := between(eight, '\t', '\n') | between(eight, '\r', '\r')
		if (between(eight, ' ', '~')|breaks)&^eight != highBits {
			break
		}
		spaced := eight&^(breaks>>7*0xff) | breaks>>7*' '
		binary.LittleEndian.PutUint64(out[i:i+8], spaced|between(eight, 'A', 'Z')>>7*uint64(lower))
	}
	return i
}

// isLetterByte reports whether a byte of normalized text can be part of a word. All beyond ASCII can: which of those
// characters are punctuation is worked out only when a run misses the cache.
func isLetterByte(b byte) bool { return b|caseBit-'a' < 26 || b-'0' < 10 || b >= 0x80 }

// classifyPortable returns a bit for each letter byte and for each punctuation mark of normalized text.
func classifyPortable(text *[window]byte) (letters, marks uint64) {
	const gather = 0x0002040810204081 // multiplying by it lines the eight high bits up in the top byte
	for i := 0; i < window; i += 8 {
		eight := binary.LittleEndian.Uint64(text[i : i+8])
		low := eight &^ highBits
		letter := between(low|lowBits*caseBit, 'a', 'z') | between(low, '0', '9') | eight&highBits
		letters |= letter * gather >> 56 << i
		marks |= between(low, '!', '~') &^ letter * gather >> 56 << i
	}
	return letters, marks
}
