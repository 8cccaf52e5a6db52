package rank

import (
	"cmp"
	"slices"
	"strings"

	"sindexer/bm25"
	"sindexer/pipeline/segment"
)

// maxTerms bounds the work for a pasted page of text. The rarest terms are kept.
const maxTerms = 48

// intent is what a query's text asks for, in the terms of one index.
type intent struct {
	terms []term
	total float64 // the sum of the terms' weights
	name  *name   // set if the query is the name of something
}

type term struct {
	text        string
	body, title *bm25.Postings
	weight      float64
	fileWeight  float64
}

// name is a bare or qualified identifier.
type name struct {
	head  string
	hash  uint32
	owner []byte
}

var stopWords = strings.Fields(`a an and are as at be by do does for from how i in into is it of on or that the their this
	to was what when where which who why with`)

func understand(corpus *bm25.Corpus, text string) intent {
	in := intent{name: nameIn(text)}
	shares := map[string]float64{}
	add := func(term string, share float64) { shares[term] = max(shares[term], share) }
	addForms := func(word string, share float64) {
		stem := bm25.Stem(word)
		add(stem, share)
		if word != stem {
			add(word, share/4)
		}
	}
	words := bm25.Words(text)
	isStop := func(word bm25.Word) bool { return slices.Contains(stopWords, word.Whole) }
	if content := slices.DeleteFunc(slices.Clone(words), isStop); len(content) > 0 {
		words = content
	}
	for _, word := range words {
		if len(word.Parts) == 0 {
			addForms(word.Whole, 1)
			continue
		}
		add(word.Whole, 1)
		add(bm25.Stem(word.Whole), 0.5)
		for _, part := range word.Parts {
			if bm25.IsIndexedPart(part) {
				addForms(part, 0.5)
			}
		}
	}
	for text, share := range shares {
		t := term{text: text, body: corpus.Lookup(text), title: corpus.LookupTitle(text)}
		if t.body.Passages+t.title.Documents > 0 {
			t.weight = share * bm25.IDF(t.body.Passages, corpus.Passages)
			t.fileWeight = share * bm25.IDF(t.body.Documents, corpus.Documents)
			in.terms = append(in.terms, t)
		}
	}
	slices.SortFunc(in.terms, func(a, b term) int { return cmp.Or(cmp.Compare(b.weight, a.weight), strings.Compare(a.text, b.text)) })
	in.terms = in.terms[:min(len(in.terms), maxTerms)]
	for _, t := range in.terms {
		in.total += t.weight
	}
	return in
}

// nameIn returns the identifier that text is, if it is one.
func nameIn(text string) *name {
	if strings.ContainsAny(text, " \t\n") {
		return nil
	}
	text = strings.NewReplacer("::", ".", "->", ".", "#", ".", ":", ".", `\`, ".").Replace(strings.TrimSuffix(text, "()"))
	dot := strings.LastIndexByte(text, '.')
	words := bm25.Words(text[dot+1:])
	if len(words) == 0 {
		return nil
	}
	return &name{head: words[0].Head(), hash: segment.NameHash([]byte(text[dot+1:])), owner: []byte(text[:max(dot, 0)])}
}

func (in *intent) needles() []Needle {
	needles := make([]Needle, len(in.terms))
	for i, t := range in.terms {
		needles[i] = Needle{t.text, t.weight}
		if len(t.text) > 3 { // the stem of "query" is "queri"
			needles[i].Text = strings.TrimSuffix(t.text, "i")
		}
	}
	return needles
}
