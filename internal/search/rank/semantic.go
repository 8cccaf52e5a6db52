package rank

import (
	"math"

	"sindexer/bm25"
)

// Neighbours is how many of the nearest chunks join the candidates of a hybrid search.
const Neighbours = 50

// Semantic is what a model says about a query.
type Semantic struct {
	// Nearest lists the chunks nearest to the query that pass the search's filters, nearest first.
	Nearest []bm25.Address
	// Similarity returns the cosine of the query and a chunk, if the chunk has a vector.
	Similarity func(bm25.Address) (float32, bool)
	// Only ranks by the model alone.
	Only bool
}

// nearest returns the model's candidates for which the query's phrase rules hold.
func (r *ranker) nearest() (matches []bm25.Match) {
	onlyPhrases := len(r.rules.optional) > 0 && r.Query.Free == ""
	for _, at := range r.Semantic.Nearest {
		if r.rules.hold(at) && (!onlyPhrases || r.rules.withPhrase(at)) {
			matches = append(matches, bm25.Match{Address: at})
		}
	}
	return matches
}

func (r *ranker) bySimilarity() (hits []Hit, confidence string) {
	for _, match := range r.nearest() {
		cosine, _ := r.Semantic.Similarity(match.Address)
		hit := Hit{Address: match.Address, Score: float64(cosine)}
		hit.signals[similarity] = cosine / weights[similarity].By[hit.kind]
		hits = append(hits, hit)
	}
	if len(hits) == 0 {
		return nil, "none"
	}
	// Cosines differ by model and say little about whether there is an answer, so a hybrid search has to tell.
	hybrid := *r.Semantic
	hybrid.Nearest = hybrid.Nearest[:min(len(hybrid.Nearest), Neighbours)]
	r.Semantic, r.Count = &hybrid, 0
	_, confidence = r.bySignals()
	return hits, confidence
}

// scoreMeaning adds the model's signals. Models differ in the range of their cosines, so a similarity counts in
// standard deviations from the pool's mean, which is also where a chunk without a vector stands.
func (r *ranker) scoreMeaning(pool []Hit) {
	var sum, squares, count float64
	cosines := make([]float64, len(pool))
	for i := range pool {
		cosines[i] = math.NaN()
		if cosine, ok := r.Semantic.Similarity(pool[i].Address); ok {
			cosines[i] = float64(cosine)
			sum, squares, count = sum+cosines[i], squares+cosines[i]*cosines[i], count+1
		}
	}
	const leastDeviation = 1e-3
	mean := sum / count
	deviation := math.Sqrt(max(squares/count-mean*mean, 0)) + leastDeviation
	unmatched := 1 - r.greatestShare(pool)
	for i, cosine := range cosines {
		if !math.IsNaN(cosine) {
			pool[i].signals[similarity] = float32((cosine - mean) / deviation)
			pool[i].signals[similarityAlone] = pool[i].signals[similarity] * float32(unmatched*unmatched)
			pool[i].signals[shortfall] *= float32(has(cosine < mean+deviation)) // the model may vouch for it
		}
	}
	for start, end := range filesIn(pool) {
		best := pool[start].signals[similarity]
		for i := start; i < end; i++ {
			best = max(best, pool[i].signals[similarity])
		}
		for i := start; i < end; i++ {
			pool[i].signals[fileSimilarity] = best
		}
	}
}

// greatestShare is the greatest share of the query that one chunk holds.
func (r *ranker) greatestShare(pool []Hit) (best float64) {
	for i := range pool {
		best = max(best, r.weightOf(pool[i].concepts))
	}
	return best / max(r.weightOf(1<<len(r.concepts)-1), 1e-9)
}
