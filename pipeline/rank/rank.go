// Package rank orders the chunks of an index for a query.
//
// The keyword index gives a pool of candidates. Each then gets a score that is a weighted sum of a few signals, and
// further chunks of a file that is already shown are held back. weights.go has every number that was fitted.
package rank

import (
	"iter"
	"math"
	"slices"
	"sync"

	"sindexer/bm25"
	"sindexer/pipeline/query"
	"sindexer/pipeline/segment"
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

	signals  signals
	kind     Kind
	concepts conceptSet
}

// Ranking is the outcome of a search.
type Ranking struct {
	Hits []Hit
	// Needles are the query's words as they may stand in a line, with their weights.
	Needles []Needle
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
	wording
	kind     Kind
	sequence sequence
	speller  speller
	rules    phraseRules
	name     *name // set if the query may be the name of something
	mentions []mention
	places   []place
	phrased  map[bm25.Address]bool // the candidates that hold a quoted phrase
	*buffers
}

// buffers is the memory that one search leaves to the next.
type buffers struct {
	file    candidateFile
	scratch []Hit
}

var spareBuffers = sync.Pool{New: func() any { return new(buffers) }}

// Rank searches an index. Call it inside [storage.Guard].
func Rank(request Request) Ranking {
	text := request.Query.Text
	words, mentions := bm25.Words(text), mentionsIn(text)
	r := ranker{
		Request: request, wording: newWording(request.Set.Corpus, words, mentions), kind: kindOf(text, words),
		name: nameIn(text), mentions: mentions, places: placesIn(text), buffers: spareBuffers.Get().(*buffers),
	}
	defer spareBuffers.Put(r.buffers)
	r.rules = r.phraseRules()
	r.speller.learn(&r.wording)
	r.sequence.learn(&r.wording, words)
	ranking := Ranking{Needles: r.needles()}
	if request.Semantic != nil && request.Semantic.Only {
		ranking.Hits, ranking.Confidence = r.bySimilarity()
	} else {
		ranking.Hits, ranking.Confidence = r.bySignals()
	}
	ranking.Hits = ranking.Hits[:min(len(ranking.Hits), request.Count)]
	return ranking
}

func (r *ranker) bySignals() (hits []Hit, confidence string) {
	pool := r.pool(r.seeds())
	if len(pool) == 0 {
		return nil, "none"
	}
	factor := r.scale(pool)
	if r.Semantic != nil {
		r.scoreMeaning(pool)
	}
	order := r.order(pool)
	if len(r.sequence.words) > 1 {
		for _, i := range order[:min(len(order), chunksRead)] {
			pool[i].Text = r.Text(pool[i].Address)
			r.scoreOrder(&pool[i], factor)
		}
		order = r.order(pool)
	}
	hits = make([]Hit, min(len(pool), max(r.Count, judgedHits)))
	for i := range hits {
		hits[i] = pool[order[i]]
	}
	whole := r.judge(hits[:min(len(hits), judgedHits)])
	logOdds := whole.sum(r.kind)
	for i := range hits {
		copy(hits[i].signals[firstOfSearch:], whole[firstOfSearch:])
		hits[i].Score += logOdds
	}
	return r.withRest(hits), r.confidence(logOdds)
}

// scale makes the signals that sum the weights of words comparable between short and long queries.
// It returns the factor.
func (r *ranker) scale(pool []Hit) float32 {
	const usual = 10 // the weight of three rare words
	var best float32
	for i := range pool {
		best = max(best, pool[i].signals[coverage])
	}
	total := r.weightOf(1<<len(r.concepts) - 1)
	factor := float32(1 / (usual * math.Pow((float64(best)+1)/usual, bestPower) * math.Pow((total+1)/15, totalPower)))
	for i := range pool {
		for j := range firstUnscaled {
			pool[i].signals[j] *= factor
		}
	}
	return factor
}

// order scores the pool and returns its indexes, best first, holding back the further chunks of each file.
// The pool is in the order of files, so its indexes break ties alike however files are spread over segments.
func (r *ranker) order(pool []Hit) []int32 {
	order := make([]int32, len(pool))
	for i := range pool {
		hit := &pool[i]
		order[i], hit.kind, hit.signals[repeated], hit.signals[novel] = int32(i), r.kind, 0, 0
		hit.Score = hit.signals.sum(r.kind)
	}
	byScore := func(a, b int32) int {
		switch x, y := pool[a].Score, pool[b].Score; {
		case x > y:
			return -1
		case x < y:
			return 1
		}
		return int(a - b)
	}
	for start, end := range filesIn(pool) {
		slices.SortFunc(order[start:end], byScore)
		r.holdBack(pool, order[start:end])
	}
	slices.SortFunc(order, byScore)
	return order
}

// holdBack lowers the scores of a file's chunks after its best, and less so where they answer more of the query.
func (r *ranker) holdBack(pool []Hit, bestFirst []int32) {
	answered := pool[bestFirst[0]].concepts
	for better, i := range bestFirst[1:] {
		hit := &pool[i]
		s := &hit.signals
		s[repeated] = float32(Repetition(better + 1))
		if fresh := hit.concepts &^ answered; fresh != 0 {
			s[novel] = float32(r.weightOf(fresh) / r.weightOf(hit.concepts))
		}
		hit.Score += float64(s[repeated]*weights[repeated].by[r.kind]) + float64(s[novel]*weights[novel].by[r.kind])
		answered |= hit.concepts
	}
}

// filesIn yields the range of each file's chunks in the pool.
func filesIn(pool []Hit) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for start, end := 0, 0; start < len(pool); start = end {
			for end < len(pool) && pool[end].Document == pool[start].Document && pool[end].Segment == pool[start].Segment {
				end++
			}
			if !yield(start, end) {
				return
			}
		}
	}
}

// Repetition is the signal "repeated" for a chunk with so many better ones in its file. It hardly grows after the
// first, so that a file with several answers can show them all.
func Repetition(better int) float64 { return 1.2 * float64(better) / (float64(better) + 0.2) }
