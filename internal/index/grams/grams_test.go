package grams

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestFiltersHaveEveryPartOfTheirText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pieces := rapid.SliceOfN(rapid.StringMatching(`[abK_é(\n]{0,12}`), 0, 9).Draw(t, "pieces")
		text, long := strings.Join(pieces, ""), NewLong(1<<16)
		for _, piece := range pieces {
			_, _ = long.Write([]byte(piece))
		}
		words, short := long.Words(), Short(nil).Fill([]byte(text))
		for start := range len(text) {
			for end := start; end <= min(start+8, len(text)); end++ {
				part, set := text[start:end], []uint64{1}
				Narrow(set, []Short{short}, HashesOf(part))
				if !MayContain(part, len(words), func(i int) uint64 { return words[i] }) || set[0] == 0 {
					t.Fatalf("%q is ruled out of %q", part, text)
				}
			}
		}
		if absent := "0123456789-0123456789"; MayContain(absent, len(words), func(i int) uint64 { return words[i] }) {
			t.Fatalf("%q is not ruled out of %q", absent, text)
		}
	})
}
