package rank

import (
	"strings"

	"sindexer/bm25"
	"sindexer/internal/search/query"
)

// Kind is the sort of a query. Each has its own weights.
type Kind int

const (
	// Topic names a subject or asks how it works: "retry middleware". The file that is about it answers best.
	Topic Kind = iota
	// Detail describes a behaviour, a change or a fault: "drop credentials on a redirect". The lines that say so answer best.
	Detail
	// Report is a bug report or a task with a title and a body. The lines that are to change answer best.
	Report
	// WithinFile is no kind of query. Its weights order the chunks of one file for a Report.
	WithinFile
	kindCount
)

// KindOf tells the sort of a query from its grammar.
func KindOf(q query.Query) Kind {
	if q.Report != nil {
		return Report
	}
	return kindOf(q.Text, bm25.Words(q.Text))
}

func kindOf(text string, words []bm25.Word) Kind {
	if len(words) < 2 || words[0].Whole == "how" && !strings.Contains(text, "\n") {
		return Topic
	}
	first := words[0].Whole
	past := strings.HasSuffix(first, "ed")
	opensWithVerb := usages()[first]&verb != 0 || past && usages()[bm25.Stem(first)]&verb != 0
	quotes := strings.ContainsAny(text, "`\"\n;[") || strings.Contains(text, ": ")
	capitalised := len(words[0].Parts) == 0 && text[0]-'A' < 26 && text[1]-'a' < 26
	evidence := 2*has(opensWithVerb) + 2*has(quotes) + has(capitalised) + has(past)
	for _, word := range words[1:] {
		use := usages()[word.Whole]
		evidence += 2*has(use&clauseWord != 0) + has(use&particle != 0) - has(word.Whole == "and")
	}
	if evidence >= 2 {
		return Detail
	}
	return Topic
}
