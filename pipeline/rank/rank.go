// Package rank orders the chunks of an index for a query.
//
// The keyword index gives a pool of candidates. Each then gets a score that is a weighted sum of a few signals, and
// further chunks of a file that is already shown are held back. weights.go has every number that was fitted.
package rank

import (
	"cmp"
	"slices"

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
	// Line, if not 0, is where the name that was asked for is defined.
	Line    int
	signals signals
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

// poolSize is how many of the keyword index's best chunks are scored in full. Later ones keep its order.
const poolSize = 200

// Rank searches an index. Call it inside [storage.Guard].
func Rank(request Request) Ranking {
	r := ranker{Request: request, intent: understand(request.Set.Corpus, request.Query.Text)}
	var hits []Hit
	if request.Semantic != nil && request.Semantic.Only {
		hits = r.bySimilarity()
	} else {
		hits = r.bySignals()
	}
	hits = hits[:min(len(hits), request.Count)]
	return Ranking{Hits: hits, Needles: r.needles(), Confidence: r.confidence(hits)}
}

func (r *ranker) bySignals() []Hit {
	pool, rest := r.candidates()
	for i := range pool {
		r.score(&pool[i])
	}
	hits := r.order(pool)
	for _, match := range rest {
		hits = append(hits, Hit{Address: match.Address, Score: hits[len(hits)-1].Score - 1e-4})
	}
	return hits
}

type ranker struct {
	Request
	intent
	phrased map[bm25.Address]bool // the candidates that hold a quoted phrase
	files   map[*segment.File]*signals
}

// order sorts the pool, holding back each further chunk of a file a little more.
func (r *ranker) order(pool []Hit) []Hit {
	byScore := func(a, b Hit) int {
		if a.Score != b.Score {
			return cmp.Compare(b.Score, a.Score)
		}
		return r.Set.Compare(a.Address, b.Address)
	}
	slices.SortFunc(pool, byScore)
	shown := map[*segment.File]int{}
	for i := range pool {
		file := r.Set.File(pool[i].Address)
		pool[i].signals[repeated] = float64(shown[file]) / float64(shown[file]+1)
		pool[i].Score = pool[i].signals.sum()
		shown[file]++
	}
	slices.SortFunc(pool, byScore)
	return pool
}

func (r *ranker) confidence(hits []Hit) string {
	if len(hits) == 0 {
		return "none"
	}
	switch best := &hits[0].signals; {
	case best[definition] > 0 || best[coverage] > 0.85:
		return "high"
	case best[coverage] > 0.6:
		return "medium"
	}
	return "low"
}
