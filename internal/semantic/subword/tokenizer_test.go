package subword

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sindexer/internal/semantic/static/statictest"
)

var testTokens = strings.Fields(`a b i get ##name ##n ##a ##b ##s name un ##able unable cafe café Get _ . [ ] pad « 日 本
	か ᄒ ##ᅡ ##ᆫ οδοσ i̇ [PAD] ##〮 ##᭄`)

// testTokenizer returns a tokenizer of testTokens, after replacing pairs of strings in its description.
func testTokenizer(t testing.TB, replacements ...string) *Tokenizer {
	t.Helper()
	settings, table, err := compileTest(replacements...)
	if err != nil {
		t.Fatal(err)
	}
	return New(settings, table)
}

func compileTest(replacements ...string) (Settings, []byte, error) {
	return Compile([]byte(strings.NewReplacer(replacements...).Replace(string(statictest.Tokenizer(testTokens...)))))
}

// expect checks the tokens of texts, in which "?" is the unknown token and "+" the first beyond testTokens.
func expect(t *testing.T, tokenizer *Tokenizer, cases map[string]string) {
	t.Helper()
	names := slices.Concat([]string{"?"}, testTokens, []string{"+", "++"})
	for text, want := range cases {
		for range 2 { // the second time, from the caches
			var got []string
			for _, id := range tokenizer.Append(nil, []byte(text), math.MaxInt) {
				got = append(got, names[id])
			}
			if strings.Join(got, " ") != want {
				t.Errorf("%+q gives %q, want %q", text, got, want)
			}
		}
	}
}

func TestUncasedText(t *testing.T) {
	expect(t, testTokenizer(t), map[string]string{
		"":                                 "",
		" \t\r\n\u00a0\u3000":              "",
		"getNames(a_b.A)":                  "get ##name ##s ? a _ b . a ?",
		"unable unables getx":              "unable unable ##s ?",
		"CAFÉ cafe\u0301 İ":                "cafe cafe i",
		"ΟΔΟΣ":                             "οδοσ",
		"a\x00b a\vb a\u200bb a\xffb a\nb": "a ##b a ##b a ##b a ##b a b",
		"a«b 日本a が 한":                      "a « b 日 本 a か ᄒ ##ᅡ ##ᆫ",
		"a\u302e\u1b44":                    "a ##\u1b44 ##\u302e", // marks are put in their canonical order
		"a\u2e42b a\u2e43b":                "a ? b ?",             // the second is newer than Unicode 8
		"[PAD]":                            "[ pad ]",
		strings.Repeat("a", 100):           "a" + strings.Repeat(" ##a", 99),
		strings.Repeat("a", 101) + " b":    "? b",
	})
}

func TestCasedText(t *testing.T) {
	expect(t, testTokenizer(t, `"lowercase": true`, `"lowercase": false`, `chars": true`, `chars": false`),
		map[string]string{"Get get GET café 日本": "Get get ? café ?"})
	expect(t, testTokenizer(t, `"strip_accents": null`, `"strip_accents": false`),
		map[string]string{"CAFÉ İ": "café i̇"})
}

func TestFixedLengthCutsLongWords(t *testing.T) {
	expect(t, testTokenizer(t, `{"type": "BertPreTokenizer"}`,
		`{"type": "Sequence", "pretokenizers": [{"type": "BertPreTokenizer"}, {"type": "FixedLength", "length": 3}]}`),
		map[string]string{"getget ababa": "get get a ##b ##a b ##a"})
}

func TestAddedTokens(t *testing.T) {
	with := func(tokens string) *Tokenizer {
		return testTokenizer(t, `"added_tokens": []`, `"added_tokens": `+tokens)
	}
	expect(t, with(`[{"content": "[PAD]"}]`), map[string]string{"a[PAD]b [pad] [PA": "a [PAD] b [ pad ] [ ?"})
	expect(t, with(`[{"content": "A b", "normalized": true}, {"content": "a b.", "normalized": true}]`),
		map[string]string{"getÁ\tB a b. a  b": "get + ++ a b"})
	expect(t, with(`[{"content": "a.b", "single_word": true}]`),
		map[string]string{"a.b _a.b a.bs .a.b.": "+ _ a . b a . b ##s . + ."})
	expect(t, with(`[{"content": "[PAD]", "rstrip": true}, {"content": " a", "normalized": true}]`),
		map[string]string{"[PAD] a a": "[PAD] a +"})
}

// plainTokens is the tokenizer without its windows and caches.
func plainTokens(tokenizer *Tokenizer, text string) (ids []uint32) {
	var spaced strings.Builder
	for _, r := range string(tokenizer.normalizer.appendFolded(nil, []byte(text))) {
		if isPunctuation(r) {
			spaced.WriteString(" " + string(r) + " ")
		} else {
			spaced.WriteRune(r)
		}
	}
	for word := range strings.FieldsSeq(spaced.String()) {
		ids = tokenizer.appendRun(ids, []byte(word))
	}
	return ids
}

func TestFastPathsChangeNothing(t *testing.T) {
	tokenizer := testTokenizer(t)
	parts := rapid.OneOf(
		rapid.SampledFrom([]string{"get", "Name", "a", "B", " ", "\n", "\t", "_", ".", "É", "«", "日", "\u302e", "\u1b44"}),
		rapid.StringMatching(`[ab]{1,70}|[\x00-\x7f]{1,9}|\.{60,70}`), rapid.StringN(1, 2, -1))
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(parts, 20, 200).Draw(t, "parts"), "")
		want, limit := plainTokens(tokenizer, text), rapid.OneOf(rapid.IntRange(1, 300), rapid.Just(1<<30)).Draw(t, "limit")
		if got := tokenizer.Append(nil, []byte(text), limit); !slices.Equal(got, want[:min(limit, len(want))]) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestTokenizingDoesNotAllocate(t *testing.T) {
	tokenizer, text := testTokenizer(t), []byte(strings.Repeat("getName(café, 日本)\n", 50))
	var ids []uint32
	if n := testing.AllocsPerRun(10, func() { ids = tokenizer.Append(ids[:0], text, 512) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
