package bm25

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestFragmentsMissNoSubstring(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"cache", "query", "Caching", "sha256", "0xFF", "_", " ", ".", "HTTP", "todo", "s", "e", "\u0301", "é", "读取", "か", "\u3099", "™", "ΟΣ",
		strings.Repeat("long", 23),
	})
	rapid.Check(t, func(t *rapid.T) {
		text := []rune(strings.Join(rapid.SliceOfN(pieces, 1, 12).Draw(t, "text"), ""))
		corpus := corpusOf([]document{{chunks: []string{string(text)}}})
		for start := range text {
			for end := start + 1; end <= min(start+12, len(text)); end++ {
				for _, fragment := range Fragments(string(text[start:end])) {
					if corpus.parts[0].DocumentsWith(fragment).IsEmpty() {
						t.Fatalf("%q is not found in %q", string(text[start:end]), string(text))
					}
				}
			}
		}
	})
}

func TestFragmentsNarrow(t *testing.T) {
	corpus := corpusOf([]document{{chunks: []string{"purge token cache"}}, {chunks: []string{"x", "purgeTokenCache()"}}})
	if got := corpus.parts[0].DocumentsWith(Fragments("geTokenCa")[0]).ToArray(); !slices.Equal(got, []uint32{1}) {
		t.Errorf("got %v", got)
	}
	var terms []string
	for term := range corpus.TermsWithPrefix("pur") {
		terms = append(terms, string(term))
	}
	if !slices.Equal(terms, []string{"purg", "purgetokencache"}) {
		t.Errorf("got %q", terms)
	}
}
