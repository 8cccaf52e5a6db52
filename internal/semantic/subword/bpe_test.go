package subword

import (
	"slices"
	"strings"
	"testing"

	"sindexer/internal/semantic/transformer/transformertest"
)

func TestBPE(t *testing.T) {
	const bc, aa, spaceA, end, spaces = 256, 258, 259, 261, 262
	settings, literals, merges, err := CompileBPE(transformertest.BPE("b c", "a b", "a a", "Ġ a", "a 1"))
	if err != nil {
		t.Fatal(err)
	}
	tokenizer := NewBPE(settings, literals, merges)
	for text, want := range map[string][]uint32{
		"":            nil,
		"abc":         {'a', bc},     // the earlier merge wins
		"aaaaa":       {aa, aa, 'a'}, // and of equal ones the leftmost
		"a1 a":        {'a', '1', spaceA},
		"x   a <end>": {'x', spaces, spaceA, end},
		"e\u0301\xff": {0xc3, 0xa9},
		"0123456":     {'0', '1', '2', '3', '4'},
	} {
		if got := tokenizer.Append(nil, []byte(text), 5); !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}

func TestBPEWords(t *testing.T) {
	for _, want := range []string{"it|'s| we|'ll| '|s|'|S", "a|\n\t|\t|b|\n| 12|é|_(| |\u00a0|x| \n", " ", "a| "} {
		var words []string
		for text := []byte(strings.ReplaceAll(want, "|", "")); len(text) > 0; text = text[wordEnd(text):] {
			words = append(words, string(text[:wordEnd(text)]))
		}
		if got := strings.Join(words, "|"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
