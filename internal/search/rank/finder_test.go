package rank

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestFinderAgreesWithAPlainSearch(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sought := rapid.SliceOfN(rapid.StringMatching(`[ab!]{1,6}`), 0, 64).Draw(t, "sought")
		text := rapid.StringMatching(`[abAB!\x01 ]{0,40}`).Draw(t, "text")
		var f Finder
		for _, s := range sought {
			f.Add(s)
		}
		at, found := f.Next([]byte(text), 0)
		for start := range len(text) {
			var want uint64
			for i, s := range sought {
				if strings.HasPrefix(strings.ToLower(text[start:]), s) {
					want |= 1 << i
				}
			}
			if want != 0 {
				if at != start || found != want {
					t.Fatalf("got %b at %d, want %b at %d", found, at, want, start)
				}
				at, found = f.Next([]byte(text), at+1)
			}
		}
		if at != len(text) || found != 0 {
			t.Fatalf("found %b at %d after the last", found, at)
		}
	})
}
