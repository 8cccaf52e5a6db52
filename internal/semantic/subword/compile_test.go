package subword

import (
	"strings"
	"testing"

	"sindexer/internal/semantic/static/statictest"
)

func TestOtherTokenizersAreRefused(t *testing.T) {
	for _, c := range [][3]string{
		{`"WordPiece"`, `"BPE"`, `model "BPE" is not supported`},
		{`"BertNormalizer"`, `"NFKC"`, `normalizer "NFKC" is not supported`},
		{`"clean_text": true`, `"clean_text": false`, "with clean_text"},
		{`{"type": "BertPreTokenizer"}`, `null`, `pre-tokenizer "none" is not supported`},
		{`"BertPreTokenizer"`, `"Sequence", "pretokenizers": [{"type": "BertPreTokenizer"}, {"type": "Digits"}]`,
			`"BertPreTokenizer + Digits" is not supported`},
		{`"[UNK]":0,`, `"[unk]":0,`, "lacks its unknown token"},
		{`"a":1,`, `"a":2,`, "ids do not run"},
		{`"a":1,`, `"` + strings.Repeat("a", 2000) + `":1,`, "longer than"},
	} {
		if _, _, err := compileTest(c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %.50s: got %v, want %s", c[1], err, c[2])
		}
	}
}

func TestMedianIsOfCharactersAndRoundsDown(t *testing.T) {
	settings, _, err := Compile(statictest.Tokenizer("a", "éé", "abcdefgh")) // and [UNK]
	if err != nil || settings.MedianChars != 3 || settings.Tokens != 4 {
		t.Errorf("got %+v, %v", settings, err)
	}
}
