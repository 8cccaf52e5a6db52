package main

import (
	"context"
	"fmt"
	"slices"

	"sindexer/internal/search/rank"
	"sindexer/pipeline"
)

// strays returns some of the questions, each put to another repository, which is taken to have no answer.
func strays(questions []*question, to *set) (strays []*question) {
	const every = 2
	for i := 0; i < len(questions); i += every {
		q, other := questions[i], questions[(i*7919+1)%len(questions)]
		if q.root != other.root && q.Relevant[0].EndLine == 0 {
			strays = append(strays, &question{Query: q.Query, set: to, root: other.root, weight: q.weight})
		}
	}
	return strays
}

// outcome turns a search into a choice between success, which has the search's signals, and failure, which has none.
func outcome(q question, values []float64, succeeded bool) *question {
	success, failure := candidate{values: make([]float64, len(names))}, candidate{file: 1, values: make([]float64, len(names))}
	for _, name := range ofSearch {
		success.values[indexOf(name)] = values[indexOf(name)]
	}
	if succeeded {
		success.answers = 1
	} else {
		failure.answers = 1
	}
	q.Relevant, q.candidates = []answer{{}}, []candidate{success, failure}
	return &q
}

// usedOfSearch says which signals of a whole search a kind of query uses.
func usedOfSearch(kind rank.Kind) []bool {
	used := make([]bool, len(names))
	for _, name := range ofSearch {
		used[indexOf(name)] = table[indexOf(name)].By[kind] != 0
	}
	return used
}

// calibrate fits the weights behind the confidence, and shows for each set how its levels fare, cross-validated.
func (e *experiment) calibrate(ctx context.Context, engine *pipeline.Engine, absent []*question) error {
	stray, lacking := &set{name: "stray"}, &set{name: "absent"}
	for _, q := range absent {
		q.set = lacking
	}
	asked := slices.Concat(e.questions, absent)
	for _, q := range strays(e.questions, stray) {
		if err := e.gather(ctx, engine, q); err != nil {
			return err
		}
		asked = append(asked, q)
	}
	var outcomes []*question
	for _, q := range asked {
		if top := e.ranked(q, e.current); len(top) > 0 {
			answered := slices.ContainsFunc(top[:min(len(top), rank.AnswerWithin)], func(c *candidate) bool { return c.answers != 0 })
			outcomes = append(outcomes, outcome(*q, q.candidates[0].values, answered))
		}
	}
	free := usedOfSearch(rank.Detail)
	weights := shortPrior.fit(outcomes, e.current, free, 2*steps)
	keepShort(weights, free)
	printLevels(append(slices.Clip(e.sets), stray, lacking), outcomes, shortPrior.crossValidate(outcomes, weights, free))
	return nil
}

// calibrateReports is calibrate for reports. Success goes by weights that were fitted without the report's repository,
// since the ranking is better on the reports that it was fitted to.
func calibrateReports(reports []*report, heldOut func(*report) stages) {
	own, stray := &set{name: "reports"}, &set{name: "stray"}
	var outcomes []*question
	for _, r := range reports {
		if hits := r.ranked(heldOut(r)); len(hits) > 0 {
			answered := slices.ContainsFunc(hits[:min(len(hits), rank.AnswerWithin)], func(h reportHit) bool { return h.inChangedFile })
			outcomes = append(outcomes, outcome(question{set: own, root: r.repository, weight: r.weight}, r.whole, answered))
		}
		if r.stray != nil {
			outcomes = append(outcomes, outcome(question{set: stray, root: r.repository, weight: r.weight}, r.stray, false))
		}
	}
	p, free := prior{ridge: 0.3}, usedOfSearch(rank.Report)
	weights := p.fit(outcomes, alone(make([]float64, len(names))), free, 4*steps)
	keep(rank.Report, forKind(weights, rank.Topic), free)
	printLevels([]*set{own, stray}, outcomes, p.crossValidate(outcomes, weights, free))
}

func printLevels(sets []*set, outcomes []*question, weightsFor func(*question) []float64) {
	for _, s := range sets {
		searches, successes := map[string]int{}, map[string]int{}
		for _, q := range outcomes {
			if success := &q.candidates[0]; q.set == s {
				level := rank.Confidence(dot(success.values, forKind(weightsFor(q), q.kind)))
				searches[level]++
				successes[level] += int(success.answers)
			}
		}
		fmt.Printf("answered %-10s", s.name)
		for _, level := range []string{"high", "medium", "low", "none"} {
			fmt.Printf("  %s %d/%d", level, successes[level], searches[level])
		}
		fmt.Println()
	}
}
