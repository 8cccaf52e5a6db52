package rank

import "sindexer/bm25"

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
func (r *ranker) nearest(rules *phraseRules) (matches []bm25.Match) {
	onlyPhrases := len(rules.optional) > 0 && r.Query.Free == ""
	for _, at := range r.Semantic.Nearest {
		if rules.hold(at) && (!onlyPhrases || rules.withPhrase(at)) {
			matches = append(matches, bm25.Match{Address: at})
		}
	}
	return matches
}

func (r *ranker) bySimilarity() (hits []Hit) {
	for _, match := range r.nearest(r.phraseRules()) {
		hit := Hit{Address: match.Address}
		hit.signals[similarity] = r.similarityOf(match.Address)
		hit.Score = hit.signals.sum()
		hits = append(hits, hit)
	}
	return hits
}

func (r *ranker) similarityOf(at bm25.Address) float64 {
	if r.Semantic == nil {
		return 0
	}
	cosine, _ := r.Semantic.Similarity(at)
	return float64(cosine)
}
