package bm25

import "testing"

func TestPhrases(t *testing.T) {
	for _, c := range []struct {
		phrase, text string
		want         bool
	}{
		{"token cache", "the Token\n// cache", true},
		{"token cache", "token_cache", true},
		{"token cache", "cache token", false},
		{"token cache", "tokens cache", false},
		{"token cache", "token caches", false},
		{"token cache", "purgeToken cacheNow", true},
		{"purgeTokenCache", "x.purgeTokenCache()", true},
		{"purgeTokenCache", "purge token cache", false},
		{"purgetokencache", "PurgeTokenCache", true},
		{"PurgeTokenCaches", "purgetokencaches", true},
		{"tokenCache", "get_tokenCache", true},
		{"x", "get_x", true},
		{"a->b", "if (a -> b)", true},
		{"oke", "token", false},
		{"读取文件", "先读取文件内容", true},
		{"读取文件", "文件读取", false},
		{"café", "un CAFE\u0301", true},
	} {
		phrase := NewPhrase(c.phrase)
		candidates := corpusOf([]document{{chunks: []string{c.text}}}).Candidates(phrase)[0]
		if got := (candidates == nil || candidates.Contains(0)) && phrase.In([]byte(c.text)); got != c.want {
			t.Errorf("%q in %q: got %v", c.phrase, c.text, got)
		}
	}
	if NewPhrase("-> _") != nil {
		t.Error("a phrase without words")
	}
}
