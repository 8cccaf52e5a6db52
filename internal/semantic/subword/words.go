package subword

import (
	"math/bits"
)

// Where a word of source code ends is too hard for a processor to predict. So a window of text becomes bit masks, and
// each run in them, be it of letters or of punctuation, takes the same path through a cache of recent runs.
const window = 64

// appendWords appends the ids of part of a normalizer's result, and may stop once there are limit.
func (t *Tokenizer) appendWords(ids []uint32, text []byte, limit int) []uint32 {
	for len(text) > 0 && len(ids) < limit {
		view := (*[window + keyBytes]byte)(text[:window+keyBytes])
		letters, marks := classify((*[window]byte)(view[:]))
		// A word that reaches the end of the window waits for the next one.
		whole := window - bits.LeadingZeros64(^letters)
		if whole = min(whole, len(text)); whole == 0 {
			for whole < len(text) && isLetterByte(text[whole]) {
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

// runs has a bit for the first byte of each run in a window, and one for the last.
type runs struct{ firsts, lasts uint64 }

func (r runs) first() (start, length int) {
	start = bits.TrailingZeros64(r.firsts)
	return start % window, bits.TrailingZeros64(r.lasts) + 1 - start
}

func (r runs) rest() runs { return runs{r.firsts & (r.firsts - 1), r.lasts & (r.lasts - 1)} }

func (t *Tokenizer) appendWindow(ids []uint32, view *[window + keyBytes]byte, letters, marks uint64) []uint32 {
	pending := runs{marks&^(marks<<1) | letters&^(letters<<1), marks&^(marks>>1) | letters&^(letters>>1)}
	for {
		if ids, pending = t.recent.appendKnown(ids, view, pending); pending.firsts == 0 {
			return ids
		}
		start, length := pending.first()
		before := len(ids)
		ids, pending = t.appendRun(ids, view[start:start+length]), pending.rest()
		t.recent.remember(view, start, length, ids[before:])
	}
}
