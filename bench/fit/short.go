package main

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"sindexer/internal/search/rank"
	"sindexer/pipeline"
)

// shortPrior suits weights of questions that add up to about 3. Its ridge matters for signals that few queries have.
var shortPrior = prior{ridge: 1.2e-3, kindRidge: 8e-3}

// experiment is the short queries, which are each a Topic or a Detail, with their candidates.
type experiment struct {
	model
	sets      []*set
	questions []*question
}

func fitShortQueries(ctx context.Context, sets []*set) error {
	engine, err := pipeline.Open(pipeline.Config{Home: *home})
	if err != nil {
		return err
	}
	defer engine.Close()
	e := experiment{model: currentModel(), sets: sets}
	var absent []*question
	for _, s := range sets {
		questions, err := s.read()
		if err != nil {
			return err
		}
		for _, q := range questions {
			if err := e.gather(ctx, engine, q); err != nil {
				return err
			}
			if len(q.Relevant) > 0 {
				e.questions = append(e.questions, q)
			} else {
				absent = append(absent, q)
			}
		}
	}
	e.refit()
	return e.calibrate(ctx, engine, absent)
}

func (e *experiment) refit() {
	free := freeIn(column(rank.Detail), setForShortQueries)
	weights := shortPrior.fit(e.questions, e.current, free, steps)
	keepShort(weights, free)
	e.print("current", func(*question) []float64 { return e.current })
	e.print("fitted", func(*question) []float64 { return weights })
	e.print("cross-validated", shortPrior.crossValidate(e.questions, weights, free))
	if *ablate {
		e.ablate(weights, free)
	}
}

func keepShort(weights []float64, free []bool) {
	keep(rank.Topic, forKind(weights, rank.Topic), free)
	keep(rank.Detail, forKind(weights, rank.Detail), free)
}

// crossValidate returns, for each question, weights fitted without its repository.
func (p prior) crossValidate(questions []*question, start []float64, free []bool) func(*question) []float64 {
	var weights [folds][]float64
	foldOf := foldsOf{}
	for fold := range folds {
		others := slices.DeleteFunc(slices.Clone(questions), func(q *question) bool { return foldOf.of(filepath.Base(q.root)) == fold })
		weights[fold] = p.fit(others, start, free, steps)
	}
	return func(q *question) []float64 { return weights[foldOf.of(filepath.Base(q.root))] }
}

// print shows each set's NDCG@10, and the loss that the fit lowers.
func (e *experiment) print(title string, weightsFor func(*question) []float64) {
	sums, totals, s := map[*set]float64{}, map[*set]float64{}, newSlope(len(names))
	for _, q := range e.questions {
		sums[q.set] += q.weight * e.ndcg(q, weightsFor(q))
		totals[q.set] += q.weight
		s.add(q, weightsFor(q))
	}
	fmt.Printf("%-26s", title)
	for _, set := range e.sets {
		fmt.Printf("  %s %.4f", set.name, sums[set]/totals[set])
	}
	fmt.Printf("  loss %.4f\n", s.loss)
}
