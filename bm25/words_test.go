package bm25

import (
	"fmt"
	"math/rand/v2"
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

// Short words are tried in full, and then stems with several endings each.
func TestStemEqualsSnowball(t *testing.T) {
	check := func(word string) {
		env := snowballstem.NewEnv(word)
		if english.Stem(env); Stem(word) != env.Current() {
			t.Fatalf("%s gives %q, want %q", word, Stem(word), env.Current())
		} else if len(word) > 0 && !mayHaveForms([]byte(word)) && Stem(word) != word {
			t.Fatalf("%s is passed over", word)
		}
	}
	const letters = "abdegilnstuwxy"
	var extend func(word string)
	extend = func(word string) {
		if check(word); len(word) < 4 {
			for _, letter := range letters {
				extend(word + string(letter))
			}
		}
	}
	extend("")
	endings := strings.Fields("s sses ies ied us ss eed eedly ed edly ing ingly y ly e l at bl iz pp t ogy ity ency ably ously")
	for i := range derivations {
		for _, e := range slices.Concat(derivations[i][:]...) {
			endings = append(endings, e.text)
		}
	}
	starts := strings.Fields("a y b ho hop say ay bow gener commun arsen anal relat ski sk dy ty idl gentl singl ugl earl onl " +
		"new how atla cosmo bia and inn out cann herr earr proc exc succ")
	random := rand.New(rand.NewPCG(1, 2))
	for _, start := range starts {
		for _, ending := range endings {
			check(start + ending)
			for range 10 {
				word := start + endings[random.IntN(len(endings))] + ending + endings[random.IntN(len(endings))][:1]
				check(word[:min(len(word)-random.IntN(2), longestEnglishWord)])
			}
		}
	}
}

func FuzzStemEqualsSnowball(f *testing.F) {
	f.Add("generalizations")
	f.Fuzz(func(t *testing.T, word string) {
		want := word
		if len(word) <= longestEnglishWord && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") == "" {
			env := snowballstem.NewEnv(word)
			english.Stem(env)
			want = env.Current()
		}
		if got := Stem(word); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}
