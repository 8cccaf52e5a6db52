package rank

import (
	"math"
	"math/bits"

	"sindexer/bm25"
)

// judgedHits is how many of the first hits the confidence goes by.
const judgedHits = 3

// AnswerWithin is how many hits may come up to an answer for a search to have succeeded.
const AnswerWithin = 5

// judge returns the signals that describe a search as a whole. Their sum is the log odds that its first hits hold an
// answer. Every hit's score includes it, which makes the scores of different indexes comparable.
func (r *ranker) judge(first []Hit) (s signals) {
	var known conceptSet
	for i := range r.terms {
		if t := &r.terms[i]; t.form != corrected { // a correction is a guess
			known |= t.concepts
		}
	}
	all := conceptSet(1<<len(r.concepts) - 1)
	total := max(r.weightOf(all), math.SmallestNonzeroFloat32)
	const soundScore = 5
	s[baseline], s[bestScore] = 1, float32(max(0, min(first[0].Score/soundScore, 3)))
	s[unknownWords] = float32(r.weightOf(all&^known) / total)
	s[unknownNames] = float32(r.unknownCompounds) / float32(max(r.compounds, 1))
	for i := range first {
		hit := &first[i]
		held := r.conceptsAt(hit.Address)
		s[bestCoverage] = max(s[bestCoverage], float32(r.weightOf(held)/total))
		s[bestCount] = max(s[bestCount], float32(math.Log1p(float64(bits.OnesCount64(uint64(held))))))
		s[bestName] = max(s[bestName], hit.signals[fileNameShare], hit.signals[namedFile])
		if hit.signals[definition] > 0 { // an operator has no words
			s[bestCoverage] = 1
		}
		s[bestOrder] = max(s[bestOrder], min(hit.signals[wordPairs]+hit.signals[wordTriples], 1))
	}
	return s
}

// conceptsAt returns the concepts in a chunk or its path.
func (r *ranker) conceptsAt(at bm25.Address) (held conceptSet) {
	for i := range r.terms {
		if t := &r.terms[i]; t.concepts&^held != 0 && (t.body.MarkAt(at) != 0 || t.title.MarkAt(at) != 0) {
			held |= t.concepts
		}
	}
	return held
}

// Confidence names the log odds that a search's first hits hold an answer.
func Confidence(logOdds float64) string {
	switch chance := 1 / (1 + math.Exp(-logOdds)); {
	case chance >= highChance:
		return "high"
	case chance >= mediumChance:
		return "medium"
	case chance >= lowChance:
		return "low"
	}
	return "none"
}

// confidence is estimated from word matches, so it is never "none" for what a model found, or for a one-word query
// whose word is in a hit.
func (r *ranker) confidence(logOdds float64, whole *signals) string {
	found := len(r.concepts) == 1 && whole[bestCoverage] > 0
	if level := Confidence(logOdds); level != "none" || r.Semantic == nil && !found {
		return level
	}
	return "low"
}
