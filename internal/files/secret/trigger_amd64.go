package secret

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sys/cpu"
)

// sieve sorts the triggers into 64 buckets, a bit for each in 8 groups of 8. For each group, and each of a trigger's
// first four bytes, it maps the low six bits of a byte to the buckets that may have it there.
type sieve [8][4][64]uint8

var triggerSieve = sync.OnceValue(func() *sieve {
	// Triggers that start alike share a bucket, and so do those that take any fourth byte, which lets least through.
	var starts []string
	for _, t := range slices.Concat(triggers[:]...) {
		starts = append(starts, strings.ToLower(t.text[:min(len(t.text), 4)]))
	}
	slices.SortFunc(starts, func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
	starts = slices.Compact(starts)
	s := new(sieve)
	for i, start := range starts {
		bucket := i * 64 / len(starts)
		for place := range 4 {
			for c := range byte(64) {
				if place >= len(start) || c&0x1f == start[place]&0x1f {
					s[bucket/8][place][c] |= 1 << (bucket % 8)
				}
			}
		}
	}
	return s
})

// nextTrigger is nextTriggerPortable, 64 bytes at a time where the processor can. The two stop at different places
// where no trigger starts.
func nextTrigger(text []byte, at int) int {
	if whole := (len(text) - at - 3) &^ 63; whole > 0 && cpu.X86.HasAVX512VBMI && cpu.X86.HasAVX512BW {
		passed := siftAVX512(&text[at], whole, triggerSieve())
		if at += passed; passed < whole {
			return at
		}
	}
	return nextTriggerPortable(text, at)
}

// siftAVX512 returns the first place that passes the sieve, or length, which is a positive multiple of 64.
// It reads three bytes more.
//
//go:noescape
func siftAVX512(text *byte, length int, s *sieve) int
