package rank

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strings"

	"sindexer/bm25"
)

// These bound the work for a pasted page of text.
const (
	maxWordsRead     = 1024
	maxWordsLookedUp = 192
	maxConcepts      = 40
	maxTerms         = 64
	// A query with more concepts than this is not expanded with other spellings.
	maxConceptsVaried = 16
	// A longer text mentions tests, examples and versions without asking for them.
	maxWordsAsking = 20
)

// concept is a plain word of the query, or a part of an identifier.
type concept struct {
	word, stem string
	// emphasis is its weight in the query, whatever the index holds. Weight adds its rarity.
	emphasis, weight float64
	body             *bm25.Postings
}

// conceptSet has bit i set for concept i.
type conceptSet uint64

// form is how a term comes from the query.
type form uint8

const (
	stemmed   form = iota
	inflected      // the word as written
	respelled      // an abbreviation or a close relative
	compound       // an identifier of several parts, as written
	related        // a synonym
	joined         // neighbouring words as one identifier
	corrected      // what a word that the index lacks may have been meant to be
)

// term is an index term that stands for some of the query's concepts.
type term struct {
	text        string
	form        form
	concepts    conceptSet
	body, title *bm25.Postings
	// Its weight among chunks, among files and among paths.
	weight, fileWeight, titleWeight float64
	// share is its weight in the query, and uses how much each part of a report has it.
	share float64
	uses  byPart
}

// queryTerms is a query's words in the terms of one index.
type queryTerms struct {
	corpus    *bm25.Corpus
	concepts  []concept
	terms     []term
	mostTerms int
	// How many identifiers of several parts it has, and how many of those the index lacks.
	compounds, unknownCompounds int
	uses                        usage // of all its words
	// requested is the type of file that its first words ask for, if any.
	requested usage
}

func newQueryTerms(corpus *bm25.Corpus, text string, words []bm25.Word, mentions []mention) queryTerms {
	w := queryTerms{corpus: corpus, requested: requestedFileType(words), mostTerms: maxTerms}
	keywords := keywordsOf(text, words, mentions)
	w.findConcepts(keywords)
	w.terms = make([]term, 0, 4*len(w.concepts))
	for i, c := range w.concepts {
		w.add(c.stem, stemmed, 1<<i, c.emphasis, c.body)
	}
	w.addCompounds(keywords)
	if len(w.concepts) <= maxConceptsVaried {
		w.addVariants()
		w.addJoined(keywords)
		w.addSynonyms()
		w.addCorrections()
	}
	return w
}

func (w *queryTerms) findConcepts(words []keyword) {
	w.concepts = make([]concept, 0, min(2*len(words), maxWordsLookedUp))
	for _, word := range words {
		if len(words) <= maxWordsAsking {
			w.uses |= word.use
		}
		if len(word.Parts) == 0 {
			w.addConcept(word.Whole, word.emphasis)
		}
		for _, part := range word.Parts {
			if bm25.IsIndexedPart(part) {
				w.addConcept(part, word.emphasis*partShare)
			}
		}
	}
	if len(w.concepts) > maxConcepts {
		keywords := func(c concept) float64 { return c.weight * has(c.body.Chunks > 0) }
		slices.SortStableFunc(w.concepts, func(a, b concept) int { return cmp.Compare(keywords(b), keywords(a)) })
		w.concepts = w.concepts[:maxConcepts]
	}
}

func (w *queryTerms) addConcept(word string, emphasis float64) {
	if len(w.concepts) == maxWordsLookedUp {
		return
	}
	stem := bm25.Stem(word)
	i := slices.IndexFunc(w.concepts, func(c concept) bool { return c.stem == stem })
	if i < 0 {
		i, w.concepts = len(w.concepts), append(w.concepts, concept{word: word, stem: stem, body: w.corpus.Lookup(stem)})
	}
	c := &w.concepts[i]
	// A word that recurs within the files that have it is a subject, and not just English.
	emphasis *= math.Pow(float64(c.body.Chunks+1)/float64(c.body.Documents+1), recurrencePower)
	c.emphasis = max(c.emphasis, emphasis) + repeatGain*min(c.emphasis, emphasis)*has(c.emphasis < 2*emphasis)
	c.weight = c.emphasis * bm25.IDF(c.body.Chunks, w.corpus.Chunks)
}

// conceptsOf returns the concepts that a word is made of.
func (w *queryTerms) conceptsOf(word keyword) (set conceptSet) {
	for i := range w.concepts {
		if c := &w.concepts[i]; c.word == word.Whole || slices.Contains(word.Parts, c.word) {
			set |= 1 << i
		}
	}
	return set
}

// addCompounds adds the identifiers of several parts, also stemmed for where the code has them as one word.
func (w *queryTerms) addCompounds(words []keyword) {
	for _, word := range words[:min(len(words), maxWordsLookedUp)] {
		if len(word.Parts) > 0 {
			body := w.corpus.Lookup(word.Whole)
			w.compounds, w.unknownCompounds = w.compounds+1, w.unknownCompounds+int(has(body.Chunks == 0))
			w.add(word.Whole, compound, w.conceptsOf(word), 1, body)
			w.add(bm25.Stem(word.Whole), joined, w.conceptsOf(word), joinedShare, nil)
		}
	}
}

func (w *queryTerms) addVariants() {
	for i, c := range w.concepts {
		w.add(c.word, inflected, 1<<i, c.emphasis*inflectedShare, nil)
		if usages()[c.word]&fillerWord != 0 {
			continue
		}
		w.add(agentNounVariant(c.word, c.stem), respelled, 1<<i, c.emphasis*relativeShare, nil)
		for _, spelling := range spellingsByStem()[c.stem] {
			w.add(spelling, respelled, 1<<i, c.emphasis*spellingShare, nil)
		}
	}
}

func (w *queryTerms) addSynonyms() {
	for i, c := range w.concepts {
		for _, synonym := range synonymsByStem()[c.stem] {
			w.add(synonym, related, 1<<i, c.emphasis*synonymShare, nil)
		}
	}
}

func (w *queryTerms) addJoined(words []keyword) {
	for i := 1; i < min(len(words), maxConceptsVaried); i++ {
		pair, set := words[i-1].Whole+words[i].Whole, w.conceptsOf(words[i-1])|w.conceptsOf(words[i])
		w.add(pair, joined, set, joinedShare, nil)
		w.add(strings.TrimSuffix(pair, "s"), joined, set, joinedShare, nil)
	}
}

// add adds a term and returns it, unless it is known or the index lacks it. Its postings are looked up if they are nil.
func (w *queryTerms) add(text string, f form, concepts conceptSet, share float64, body *bm25.Postings) *term {
	if text == "" || len(w.terms) == w.mostTerms || slices.ContainsFunc(w.terms, func(t term) bool { return t.text == text }) {
		return nil
	}
	if body == nil {
		body = w.corpus.Lookup(text)
	}
	if body.Chunks == 0 && (f == inflected || f == related) { // too slight to be sought in paths alone
		return nil
	}
	t := term{text: text, form: f, concepts: concepts, share: share, body: body, title: w.corpus.LookupTitle(text)}
	if body.Chunks+t.title.Documents == 0 {
		return nil
	}
	chunks, documents := body.Chunks, body.Documents
	if f == respelled || f == related { // a rare spelling of a common word is no rarer a subject
		own := w.concepts[bits.TrailingZeros64(uint64(concepts))].body
		chunks, documents = max(chunks, own.Chunks), max(documents, own.Documents)
	}
	t.weight = share * bm25.IDF(chunks, w.corpus.Chunks)
	t.fileWeight = share * bm25.IDF(documents, w.corpus.Documents)
	t.titleWeight = share * bm25.IDF(t.title.Documents, w.corpus.Documents)
	w.terms = append(w.terms, t)
	return &w.terms[len(w.terms)-1]
}

// weightOf sums the weights of a set of concepts.
func (w *queryTerms) weightOf(set conceptSet) (weight float64) {
	for ; set != 0; set &= set - 1 {
		weight += w.concepts[bits.TrailingZeros64(uint64(set))].weight
	}
	return weight
}

// root is the start that a term shares with the words it stands for: the stem of "query" is "queri".
func (t *term) root() string {
	if len(t.text) > 3 && t.form != compound {
		return strings.TrimSuffix(t.text, "i")
	}
	return t.text
}

func (w *queryTerms) needles() []Needle {
	needles := make([]Needle, 0, len(w.terms))
	for i := range w.terms {
		if t := &w.terms[i]; t.body.Chunks > 0 && t.form != inflected {
			needles = append(needles, Needle{t.root(), t.weight})
		}
	}
	return needles
}
