// Package rank orders the chunks of an index for a query.
//
// The keyword index gives a pool of candidates. Each then gets a score that is a weighted sum of a few signals, and
// further chunks of a file that is already shown are held back. A bug report is first taken apart, and is ranked in
// two stages: the file, and the chunk within it. weights.go has every number that was fitted.
package rank

import (
	"math"
	"sync"

	"sindexer/bm25"
	"sindexer/internal/index/segment"
	"sindexer/internal/search/history"
	"sindexer/internal/search/query"
)

// Request is a search of one index.
type Request struct {
	Set   *segment.Set
	Query query.Query
	// Allows says whether a chunk passes the search's filters.
	Allows func(bm25.Address) bool
	// Text returns a chunk's text, for phrases.
	Text func(bm25.Address) []byte
	// Semantic is set for a search with a model.
	Semantic *Semantic
	// History, if there is one, counts for a report.
	History *history.Log
	// Count is how many hits are wanted. The order of the first hits does not depend on it.
	Count int
}

// Hit is a ranked chunk.
type Hit struct {
	bm25.Address
	Score float64
	// Line, if not 0, is where the name that was asked for is defined, or a line that the query names.
	Line int
	// Text is the chunk's text, if ranking had to read it.
	Text []byte

	signals signals
	// file is set for a report: the signals of the chunk's file.
	file     *signals
	kind     Kind
	concepts conceptSet
}

// Ranking is the outcome of a search.
type Ranking struct {
	Hits []Hit
	// Needles are the query's words as they may stand in a line, with their weights.
	Needles []Needle
	// Name is the [segment.NameHash] of the name that the query may be, or 0.
	Name uint32
	// Confidence is "high", "medium", "low" or "none".
	Confidence string
}

// Needle is lower-case text whose presence makes a line worth showing.
type Needle struct {
	Text   string
	Weight float64
}

// ranker holds the state of one search.
type ranker struct {
	Request
	queryTerms
	kind        Kind
	sequence    sequence
	nameMatcher nameMatcher
	rules       phraseRules
	name        *name   // set if the query may be the name of something
	report      *report // set for a Report
	mentions    []mention
	fileRefs    []fileRef
	phrased     map[bm25.Address]bool // the candidates that hold a quoted phrase
	// branching and returning say where the words "if" and "return" stand, which tell logic from declarations.
	branching, returning *bm25.Postings
	// strongSeed is the least keyword score of a file of which several chunks are scored.
	strongSeed uint32
	// lastOwner is the owner that was last spelled, and lastOwnerName its signal.
	lastOwner     []byte
	lastOwnerName float32
	// discount is the share of the keywords' signals that has given way to a model.
	discount float32
	buffers
}

// buffers is the memory that one search leaves to the next.
type buffers struct {
	file    candidateFile
	scratch []Hit
	sorted  []sortKey
}

var spareRankers = sync.Pool{New: func() any { return new(ranker) }}

// release keeps the buffers, and lets go of the index.
func (r *ranker) release() {
	r.file.File = nil
	*r = ranker{buffers: r.buffers}
	spareRankers.Put(r)
}

// Rank searches an index. Call it inside [storage.Guard].
func Rank(request Request) Ranking {
	r := spareRankers.Get().(*ranker)
	defer r.release()
	*r = ranker{Request: request, buffers: r.buffers}
	r.readQuery()
	ranking := Ranking{Needles: r.needles()}
	if r.name != nil {
		ranking.Name = r.name.hash
	}
	if request.Semantic != nil && request.Semantic.Only {
		ranking.Hits, ranking.Confidence = r.bySimilarity()
	} else {
		ranking.Hits, ranking.Confidence = r.bySignals()
	}
	ranking.Hits = ranking.Hits[:min(len(ranking.Hits), request.Count)]
	return ranking
}

func (r *ranker) readQuery() {
	var words []bm25.Word
	if text := r.Query.Text; r.Query.Report != nil {
		words, r.kind = openingWords(r.Query.Report), Report
		r.readReport()
	} else {
		words, r.mentions, r.name, r.fileRefs = bm25.Words(text), mentionsIn(text), nameIn(text), fileRefsIn(text)
		r.kind, r.queryTerms = kindOf(text, words), newQueryTerms(r.Set.Corpus, text, words, r.mentions)
	}
	r.rules = r.phraseRules()
	r.nameMatcher.learn(&r.queryTerms)
	r.sequence.learn(&r.queryTerms, words)
}

func (r *ranker) bySignals() (hits []Hit, confidence string) {
	r.branching, r.returning = r.corpus.Lookup("if"), r.corpus.Lookup("return")
	pool := r.pool(r.seeds())
	if len(pool) == 0 {
		return nil, "none"
	}
	factor := r.scale(pool)
	var order []sortKey
	if r.kind == Report { // each step goes by the best so far
		r.compareFiles(pool)
		r.readForReport(pool, r.order(pool), factor)
		r.creditNamesakes(pool, r.order(pool))
		order = r.order(pool)
	} else if order = r.order(pool); len(r.sequence.words) > 1 {
		r.creditNamesakes(pool, order)
		r.readBest(pool, order, factor)
		order = r.order(pool)
	}
	if r.Semantic != nil && r.kind != Report {
		order = r.fuse(pool, order)
	}
	hits = make([]Hit, min(len(pool), max(r.Count, judgedHits)))
	for i := range hits {
		hits[i] = pool[order[i].index()]
	}
	whole := r.judge(hits[:min(len(hits), judgedHits)])
	whole[lead] = leadOf(pool, order)
	logOdds := whole.sum(r.kind)
	for i := range hits {
		copy(hits[i].signals[firstOfSearch:], whole[firstOfSearch:])
		hits[i].Score += logOdds
	}
	return r.withRest(hits), r.confidence(logOdds, &whole)
}

// scale makes the signals that sum the weights of words comparable between short and long queries.
// It returns the factor.
func (r *ranker) scale(pool []Hit) float32 {
	const usualWeight, usualTotal = 10, 15 // those of three rare words, and of a short sentence
	factor := float32(1 / (usualWeight * math.Pow((r.weightOf(1<<len(r.concepts)-1)+1)/usualTotal, totalPower)))
	if r.kind == Report {
		var total float64
		for i := range r.terms {
			total += r.terms[i].weight
		}
		factor = float32(reportScale / math.Sqrt(total+1))
	}
	const slightShare = 0.15
	best := float32(1e-9)
	for i := range pool {
		best = max(best, pool[i].signals[coverage])
	}
	for i := range pool {
		pool[i].signals[shortfall] = max(1-pool[i].signals[coverage]/best/slightShare, 0)
		for j := range firstUnscaled {
			pool[i].signals[j] *= factor
		}
	}
	return factor
}

// readBest reads the text of the best chunks, for the order of their words.
func (r *ranker) readBest(pool []Hit, order []sortKey, factor float32) {
	for _, p := range order[:min(len(order), chunksRead[r.kind])] {
		hit := &pool[p.index()]
		hit.Text = r.Text(hit.Address)
		r.scoreOrder(hit, factor)
	}
}

// Prepare builds the tables that the first search would otherwise have to.
func Prepare() {
	usages()
	spellingsByStem()
	synonymsByStem()
	chunkImpacts()
	titleImpacts()
	definedImpacts()
}
