package bm25

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"pgregory.net/rapid"
)

func TestWords(t *testing.T) {
	for text, want := range map[string]string{
		"purgeTokenCache":      "purgetokencache[purge token cache]",
		"__PURGE_TOKEN__":      "purgetoken[purge token]",
		"HTTPServer parseURLs": "httpserver[http server] parseurls[parse urls]",
		"utf8decode sha256":    "utf8decode[utf8 decode] sha256[]",
		"0xFFa0 2024_add":      "0xffa0[] 2024add[2024 add]",
		"a->b std::vec -Wall":  "a[] b[] std[] vec[] wall[]",
		"ΟΔΟΣ οδος":            "οδοσ[] οδοσ[]",
		"cafe\u0301 café":      "café[] café[]",
		"größeÄndern":          "größeändern[größe ändern]",
		"a\u00a0b\u200bc—d":    "a[] b[] c[] d[]",
		"读取file":               "读[] 取[] 读取[] file[]",
		"ｆｕｌｌ":                 "full[]",
		"___ \xff {}":          "",
	} {
		var got []string
		for _, word := range Words(text) {
			got = append(got, fmt.Sprint(word.Whole, word.Parts))
		}
		if joined := strings.ReplaceAll(strings.Join(got, " "), " [", "["); joined != want {
			t.Errorf("Words(%q) = %s, want %s", text, joined, want)
		}
	}
}

func TestForms(t *testing.T) {
	for word, want := range map[string][2]string{
		"token": {"token"}, "cache": {"cach"}, "query": {"queri"}, "caching": {"cach", "caching"},
		"queries": {"queri", "queries"}, "sha256": {"sha256", "sha"}, "x86": {"x86"}, "0xabc1": {"0xabc1"}, "größe": {"größe"},
	} {
		if stem, second := Forms(word); [2]string{stem, second} != want {
			t.Errorf("Forms(%q) = %q, %q, want %q", word, stem, second, want)
		}
	}
}

func TestRunsEqualAByteLoop(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.SliceOfN(rapid.Byte(), 0, 300).Draw(t, "text")
		text = append(text, strings.Repeat("a", rapid.IntRange(0, 130).Draw(t, "tail"))...)
		var want []uint32
		inside := false
		for i, c := range append(slices.Clone(text), ' ') {
			if in := c >= 0x80 || classify(rune(c)) != separator; in != inside {
				want, inside = append(want, uint32(i)), in
			}
		}
		if got := appendRuns(nil, text); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestStemEqualsSnowball(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		word := rapid.StringMatching(`[a-z]{3,6}(ation|ing|ful|is)?[a-z]?`).Draw(t, "word")
		env := snowballstem.NewEnv(word)
		if english.Stem(env); Stem(word) != env.Current() {
			t.Fatalf("got %q, want %q", Stem(word), env.Current())
		}
	})
}
