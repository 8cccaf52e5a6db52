package rank

import (
	"cmp"
	"slices"
	"strings"

	"sindexer/bm25"
	"sindexer/internal/search/query"
)

// These bound the work for a report.
const (
	maxReportWords   = 256 // looked up
	maxReportTerms   = 96  // of those, kept
	maxTitleVariants = 16
)

// quoted stands beside the parts of a report for what it has in backticks, which also counts for its own part.
const quoted = query.PartCount

// byPart holds a number for each part of a report.
type byPart [quoted + 1]float32

// reportWord is a term of a report before it is known to be worth searching for.
type reportWord struct {
	concept
	// parts is set for an identifier of several, whose stem is then the whole of it.
	parts []string
	uses  byPart
}

// wordCounter counts the terms of a report.
type wordCounter struct {
	words          []*reportWord
	byWord, byStem map[string]*reportWord
}

func (c *wordCounter) count(word string, parts []string, part query.Part, share float32) {
	entry := c.byWord[word]
	if entry == nil {
		stem := bm25.Word{Whole: word, Parts: parts}.Head()
		if entry = c.byStem[stem]; entry == nil {
			entry = &reportWord{concept: concept{word: word, stem: stem}, parts: parts}
			c.byStem[stem], c.words = entry, append(c.words, entry)
		}
		c.byWord[word] = entry
	}
	entry.uses[part] += share
}

func (c *wordCounter) read(text string, part query.Part, isQuoted bool) {
	for _, word := range bm25.Words(text) {
		use, share := usages()[word.Whole], float32(1)
		switch {
		case len(word.Whole) < 2, len(word.Whole) < 3 && word.Whole[0]-'0' < 10, use&stopWord != 0 && !isQuoted:
			continue
		case use&fillerWord != 0 && !isQuoted:
			share = fillerShare
		}
		c.count(word.Whole, word.Parts, part, share)
		for _, piece := range word.Parts {
			if bm25.IsIndexedPart(piece) && usages()[piece]&stopWord == 0 {
				c.count(piece, nil, part, reportPartShare)
			}
		}
	}
}

// wordsOfReport returns the terms of a report, those that it stresses most first.
func wordsOfReport(spans []query.Span) []*reportWord {
	c := wordCounter{byWord: map[string]*reportWord{}, byStem: map[string]*reportWord{}}
	for _, p := range spans {
		isQuoted := false
		for piece := range strings.SplitSeq(p.Text, "`") {
			if c.read(piece, p.Part, isQuoted); isQuoted {
				c.read(piece, quoted, true)
			}
			isQuoted = !isQuoted
		}
	}
	for _, word := range c.words {
		for part, uses := range word.uses {
			word.uses[part] = uses * (1 + reportK1) / (uses + reportK1)
			word.emphasis += float64(partShares[part] * word.uses[part])
		}
	}
	slices.SortStableFunc(c.words, func(a, b *reportWord) int { return cmp.Compare(b.emphasis, a.emphasis) })
	return c.words[:min(len(c.words), maxReportWords)]
}

// newReportTerms keeps those of a report's words that tell most in an index.
func newReportTerms(corpus *bm25.Corpus, title []bm25.Word, words []*reportWord) queryTerms {
	w := queryTerms{corpus: corpus, requested: requestedFileType(title), mostTerms: maxReportTerms + maxTitleVariants}
	words = slices.Clone(words)
	for _, word := range words {
		word.body = corpus.Lookup(word.stem)
		// A sample's own names are unknown to any index, but a title's say that the subject may be absent.
		word.weight = word.emphasis * bm25.IDF(word.body.Chunks, corpus.Chunks) * has(word.body.Chunks > 0 || word.uses[query.Title] > 0)
		if word.parts != nil {
			w.compounds, w.unknownCompounds = w.compounds+1, w.unknownCompounds+int(has(word.body.Chunks == 0))
		}
	}
	slices.SortStableFunc(words, func(a, b *reportWord) int { return cmp.Compare(b.weight, a.weight) })
	words = words[:min(len(words), maxReportTerms)]
	sets := map[string]conceptSet{}
	for _, word := range words {
		if word.parts == nil && word.weight > 0 && len(w.concepts) < maxConcepts {
			sets[word.stem], w.concepts = 1<<len(w.concepts), append(w.concepts, word.concept)
		}
	}
	for _, word := range words {
		f, set := stemmed, sets[word.stem]
		for _, part := range word.parts {
			f, set = compound, set|sets[bm25.Stem(part)]
		}
		if t := w.add(word.stem, f, set, word.emphasis, word.body); t != nil {
			t.uses = word.uses
		}
	}
	w.addTitleVariants(title, sets)
	w.addCorrections() // of the title, since no other word that the index lacks is kept
	return w
}

// addTitleVariants adds other spellings of a title's words, given the concept of each stem.
func (w *queryTerms) addTitleVariants(title []bm25.Word, sets map[string]conceptSet) {
	add := func(text string, f form, set conceptSet, share float64) {
		if t := w.add(text, f, set, share*float64(partShares[query.Title]), nil); t != nil {
			t.uses[query.Title] = float32(share)
		}
	}
	var before conceptSet
	for i, word := range title[:min(len(title), maxWordsAsking)] {
		stem, use := word.Head(), usages()[word.Whole]
		set := sets[stem]
		if set != 0 && before != 0 {
			add(strings.TrimSuffix(title[i-1].Whole+word.Whole, "s"), joined, set|before, joinedShare)
		}
		if w.uses, before = w.uses|use, set; set == 0 || use&fillerWord != 0 {
			continue
		}
		add(agentNounVariant(word.Whole, stem), respelled, set, relativeShare)
		for _, spelling := range spellingsByStem()[stem] {
			add(spelling, respelled, set, spellingShare)
		}
	}
}
