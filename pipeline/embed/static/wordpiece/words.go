package wordpiece

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// Where a word of source code ends is too hard for a processor to predict. So a window of text becomes bit masks, and
// each run in them, be it a word or a punctuation mark, takes the same path through a cache of recent runs.
const (
	window    = 64
	keyBytes  = 16
	cacheBits = 13
	cachedIDs = 7
)

// The classes of a byte of normalized text. A space has neither, and bytes beyond ASCII count as letters until a run
// misses the cache.
const (
	letterByte      = 1
	punctuationByte = 1 << 8
)

var classes = func() (table [256]uint16) {
	for b := '!'; b < 256; b++ {
		table[b] = punctuationByte
		if b > '~' || '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z' {
			table[b] = letterByte
		}
	}
	return table
}()

// wordKey is a run of up to keyBytes, padded with zeros, which normalized text never holds.
type wordKey struct{ low, high uint64 }

type cachedWord struct {
	key   wordKey
	ids   [cachedIDs]uint32
	count uint32
}

type wordCache [1 << cacheBits]cachedWord

// keyMask holds keyBytes of ones and then as many zeros.
const keyMask = "\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff" +
	"\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00"

func keyOf(run *[keyBytes]byte, length int) wordKey {
	le, mask := binary.LittleEndian, []byte(keyMask)[keyBytes-length:][:keyBytes]
	return wordKey{le.Uint64(run[:]) & le.Uint64(mask), le.Uint64(run[8:]) & le.Uint64(mask[8:])}
}

func (c *wordCache) slot(key wordKey) *cachedWord {
	return &c[(key.low+bits.RotateLeft64(key.high, 29))*0x9e3779b97f4a7c15>>(64-cacheBits)]
}

// classify returns a bit for each letter and for each punctuation mark.
func classify(text *[window]byte) (letters, marks uint64) {
	for i := 0; i < window; i += 8 {
		b := text[i : i+8]
		eight := classes[b[0]] | classes[b[1]]<<1 | classes[b[2]]<<2 | classes[b[3]]<<3 |
			classes[b[4]]<<4 | classes[b[5]]<<5 | classes[b[6]]<<6 | classes[b[7]]<<7
		letters |= uint64(eight&0xff) << i
		marks |= uint64(eight>>8) << i
	}
	return letters, marks
}

// appendWords appends the ids of part of a normalizer's result, and may stop once there are limit.
func (t *Tokenizer) appendWords(ids []uint32, text []byte, limit int) []uint32 {
	for len(text) > 0 && len(ids) < limit {
		view := (*[window + keyBytes]byte)(text[:window+keyBytes])
		letters, marks := classify((*[window]byte)(view[:]))
		// A word that reaches the end of the window waits for the next one.
		whole := window - bits.LeadingZeros64(^letters)
		if whole = min(whole, len(text)); whole == 0 {
			for whole < len(text) && classes[text[whole]] == letterByte {
				whole++
			}
			ids = t.appendRun(ids, text[:whole])
		} else {
			inside := ^uint64(0) >> (window - whole)
			ids = t.appendWindow(ids, view, letters&inside, marks&inside)
		}
		text = text[whole:]
	}
	return ids
}

func (t *Tokenizer) appendWindow(ids []uint32, view *[window + keyBytes]byte, letters, marks uint64) []uint32 {
	// No byte gives more than one id, and a cached word is copied whole however few it has.
	ids = slices.Grow(ids, window+cachedIDs)
	lasts := marks | letters&^(letters>>1)
	for firsts := marks | letters&^(letters<<1); firsts != 0; firsts, lasts = firsts&(firsts-1), lasts&(lasts-1) {
		start := bits.TrailingZeros64(firsts) % window
		length := bits.TrailingZeros64(lasts) + 1 - start
		if length > keyBytes {
			ids = t.appendRun(ids, view[start:start+length])
			continue
		}
		key := keyOf((*[keyBytes]byte)(view[start:]), length)
		word, n := t.recent.slot(key), len(ids)
		if word.key == key {
			*(*[cachedIDs]uint32)(ids[n : n+cachedIDs]) = word.ids
			ids = ids[:n+int(word.count)]
		} else if ids = t.appendRun(ids, view[start:start+length]); len(ids)-n <= cachedIDs {
			word.key, word.count = key, uint32(copy(word.ids[:], ids[n:]))
		}
	}
	return ids
}
