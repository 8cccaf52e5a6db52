package rank

import (
	"math"
	"slices"
	"strings"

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
	// Trust, from 0 to 1, is how far the model may take the place of keywords that match badly.
	Trust float64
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

// fuse orders a pool again, with the model's signals beside those of the keywords. The more doubtful the keywords'
// own order is, the less they count and the more the model does.
func (r *ranker) fuse(pool []Hit, byKeywords []sortKey) []sortKey {
	const mostDiscount = 0.9
	doubt := float32(r.Semantic.Trust * r.doubt(pool, byKeywords))
	r.scoreMeaning(pool)
	r.discount = mostDiscount * doubt
	for i := range pool {
		s := &pool[i].signals
		for j := range similarity {
			if j < askedRole || j > generated { // what sort of file it is matters all the same
				s[j] *= 1 - r.discount
			}
		}
		s[similarityAlone] = doubt * s[similarity]
	}
	return r.order(pool)
}

// doubt is the chance that the model knows better than the keywords. It grows as their first hits are less likely to
// hold an answer and no chunk has the query's words. Questions are put in the asker's words, and descriptions of a
// change in the code's.
func (r *ranker) doubt(pool []Hit, order []sortKey) float64 {
	const base, perShare, ifDetail, ifQuestion = 4, -10, -1.9, 2
	first := make([]Hit, min(len(order), judgedHits))
	for i := range first {
		first[i] = pool[order[i].index()]
	}
	whole := r.judge(first)
	whole[lead] = leadOf(pool, order)
	logOdds := base - whole.sum(r.kind) + perShare*r.greatestShare(pool) +
		ifDetail*float64(has(r.kind == Detail)) + ifQuestion*float64(has(isQuestion(r.Query.Text)))
	return 1 / (1 + math.Exp(-logOdds))
}

func isQuestion(text string) bool {
	first, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(text)), " ")
	return strings.HasSuffix(text, "?") || slices.Contains(strings.Fields("what where which who why when how is are does do can"), first)
}

// scoreMeaning sets the similarities. Models differ in the range of their cosines, so one counts in standard
// deviations from the pool's mean, which is also where a chunk without a vector stands.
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
	for i, cosine := range cosines {
		if !math.IsNaN(cosine) {
			pool[i].signals[similarity] = float32((cosine - mean) / deviation)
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
