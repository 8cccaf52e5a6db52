package main

import (
	"context"
	"fmt"
	"slices"

	"sindexer/internal/search/rank"
	"sindexer/pipeline"
)

// ofSearch are the signals that describe a whole search, and whose sum gives its confidence.
var ofSearch = []string{
	"baseline", "best_count", "best_coverage", "best_name", "best_order", "best_score", "unknown_names", "unknown_words",
}

// answerWithin is how many hits may come up to an answer for a search to have succeeded.
const answerWithin = 5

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
func (e *experiment) outcome(q *question) *question {
	success, failure := candidate{values: make([]float64, len(e.names))}, candidate{file: 1, values: make([]float64, len(e.names))}
	for i, name := range e.names {
		if slices.Contains(ofSearch, name) {
			success.values[i] = q.candidates[0].values[i]
		}
	}
	top := e.ranked(q, e.current)
	if slices.ContainsFunc(top[:min(len(top), answerWithin)], func(c *candidate) bool { return c.answers != 0 }) {
		success.answers = 1
	} else {
		failure.answers = 1
	}
	return &question{set: q.set, root: q.root, kind: q.kind, weight: q.weight, Relevant: []answer{{}}, candidates: []candidate{success, failure}}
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
	outcomes := experiment{model: e.model}
	for _, q := range asked {
		if len(q.candidates) > 0 {
			outcomes.questions = append(outcomes.questions, e.outcome(q))
		}
	}
	free := e.those(func(name string) bool { return slices.Contains(ofSearch, name) })
	weights := fit(outcomes.questions, e.current, free, 2*steps)
	e.printWeights(weights, free)
	weightsFor := outcomes.crossValidate(weights, free)
	for _, s := range append(slices.Clip(e.sets), stray, lacking) {
		outcomes.printLevels(s, weightsFor)
	}
	return nil
}

func (e *experiment) printLevels(s *set, weightsFor func(*question) []float64) {
	searches, successes := map[string]int{}, map[string]int{}
	for _, q := range e.questions {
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
