package main

import (
	"cmp"
	"context"
	"math"
	"slices"

	"sindexer/internal/search/query"
	"sindexer/internal/search/rank"
	"sindexer/pipeline"
)

const (
	candidatesKept = 60
	topHits        = 10
)

// candidate is a hit with the values of its signals.
type candidate struct {
	path    string
	line    int
	file    int    // numbers the files among a question's candidates
	answers uint64 // bit i is set if it shows answer i
	// values leaves out the two signals that depend on the order within a file.
	values  []float64
	novelty float64
}

// model holds the ranker's weights for short queries. Such a vector has first what a Topic and a Detail share, and
// then half of what a Detail has more, so that the fit can keep those differences small.
type model struct{ current []float64 }

func currentModel() model {
	m, topic, detail := model{make([]float64, 2*len(names))}, column(rank.Topic), column(rank.Detail)
	for i := range names {
		m.current[i], m.current[len(names)+i] = (detail[i]+topic[i])/2, (detail[i]-topic[i])/2
	}
	return m
}

// side is -1 for a Topic and 1 for a Detail.
func side(kind rank.Kind) float64 { return 2*float64(kind) - 1 }

// forKind returns the weight of each signal for one kind of query.
func forKind(weights []float64, kind rank.Kind) []float64 {
	own := slices.Clone(weights[:len(weights)/2])
	addScaled(own, side(kind), weights[len(own):])
	return own
}

// gather asks the engine, and works each signal's value out from its share of the score.
func (m model) gather(ctx context.Context, engine *pipeline.Engine, q *question) error {
	search := pipeline.Query{Text: q.Query, Mode: pipeline.ModeKeyword, Limit: candidatesKept, MaxTokens: 1 << 20, Explain: true}
	results, err := engine.Search(ctx, q.root, search)
	q.candidates, q.kind = nil, rank.KindOf(query.Parse(q.Query))
	files, current := map[string]int{}, forKind(m.current, q.kind)
	for _, hit := range results.Hits {
		if len(hit.Explain) == 0 { // beyond the pool
			break
		}
		if _, seen := files[hit.RelativePath]; !seen {
			files[hit.RelativePath] = len(files)
		}
		c := candidate{path: hit.RelativePath, line: hit.StartLine, file: files[hit.RelativePath], values: make([]float64, len(names))}
		for i, name := range names {
			switch value := float64(hit.Explain[name]) / current[i]; {
			case name == repeated, current[i] == 0:
			case name == novel:
				c.novelty = value
			default:
				c.values[i] = value
			}
		}
		for i, a := range q.Relevant {
			if a.shownBy(&hit) {
				c.answers |= 1 << i
			}
		}
		q.candidates = append(q.candidates, c)
	}
	return err
}

func dot(a, b []float64) (sum float64) {
	for i, x := range a {
		sum += x * b[i]
	}
	return sum
}

// ranked orders a question's candidates as the engine would with other weights.
func (m model) ranked(q *question, weights []float64) []*candidate {
	type scored struct {
		*candidate
		score float64
	}
	weights = forKind(weights, q.kind)
	all := make([]scored, len(q.candidates))
	for i := range all {
		all[i] = scored{&q.candidates[i], dot(q.candidates[i].values, weights)}
	}
	byScore := func(a, b scored) int { return cmp.Compare(b.score, a.score) }
	slices.SortFunc(all, byScore)
	var better [candidatesKept]int
	penalty, relief := weights[indexOf(repeated)], weights[indexOf(novel)]
	for i := range all {
		if n := better[all[i].file]; n > 0 {
			all[i].score += penalty*rank.Repetition(n) + relief*all[i].novelty
		}
		better[all[i].file]++
	}
	slices.SortFunc(all, byScore)
	top := make([]*candidate, min(len(all), topHits))
	for i := range top {
		top[i] = all[i].candidate
	}
	return top
}

// ndcg is NDCG@10 with gain 1 for each hit that shows a new answer.
func (m model) ndcg(q *question, weights []float64) float64 {
	var gained, ideal float64
	var shown uint64
	for i, c := range m.ranked(q, weights) {
		if c.answers&^shown != 0 {
			gained += 1 / math.Log2(float64(i+2))
		}
		shown |= c.answers
	}
	for i := range q.Relevant {
		ideal += 1 / math.Log2(float64(i+2))
	}
	return gained / ideal
}
