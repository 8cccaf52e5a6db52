package rank

import (
	"slices"
	"strings"

	"sindexer/bm25"
)

// keyword is a word of the query, with its weight in the query.
type keyword struct {
	bm25.Word
	use      usage
	emphasis float64
}

// keywordsOf returns a query's words without its stop words, unless it has no others.
func keywordsOf(text string, words []bm25.Word, mentions []mention) []keyword {
	words = words[:min(len(words), maxWordsRead)]
	onlyStops := !slices.ContainsFunc(words, func(word bm25.Word) bool { return usages()[word.Whole]&stopWord == 0 })
	keywords, inAddresses := make([]keyword, 0, len(words)), wordsOfAddresses(text)
	for i, word := range words {
		t := keyword{word, usages()[word.Whole], 1}
		switch {
		case t.use&stopWord != 0 && !onlyStops:
			continue
		case inAddresses[word.Whole] > 0:
			inAddresses[word.Whole]--
			t.use, t.emphasis = 0, addressShare
		case slices.ContainsFunc(mentions, func(m mention) bool { return m.marked && strings.EqualFold(m.whole, word.Whole) }):
			t.emphasis = markedGain
		case t.use&fillerWord != 0:
			t.emphasis = fillerShare
		case len(keywords) == 0 && t.use&verb != 0:
			t.emphasis = verbShare
		}
		if slices.ContainsFunc(words[max(i-2, 0):i], func(before bm25.Word) bool { return usages()[before.Whole]&locator != 0 }) {
			t.emphasis *= locationGain
		}
		keywords = append(keywords, t)
	}
	for i := range keywords {
		keywords[i].emphasis *= 1 - laterWordLoss*float64(i)/float64(len(keywords))
	}
	return keywords
}

// requestedFileType returns the type of file that a query opens by asking for: "tests for", "an example of".
func requestedFileType(words []bm25.Word) usage {
	for i := 1; i < min(len(words), 3) && len(words) <= maxWordsAsking; i++ {
		if asks := usages()[words[i-1].Whole] & asksAny; asks != 0 && usages()[words[i].Whole]&introducer != 0 {
			return asks
		}
		if usages()[words[i-1].Whole]&verb != 0 { // "add tests for" is about the code
			break
		}
	}
	return 0
}

// wordsOfAddresses counts the words of the web addresses in a longer text. They are a message's data, and rarely in the code.
func wordsOfAddresses(text string) map[string]int {
	if !strings.Contains(text, "://") {
		return nil
	}
	counts := map[string]int{}
	for token := range strings.FieldsSeq(text) {
		if len(token) < len(text) && (strings.Contains(token, "http://") || strings.Contains(token, "https://")) {
			for _, word := range bm25.Words(token) {
				counts[word.Whole]++
			}
		}
	}
	return counts
}
