// Fit refits the ranker's weights to labelled queries, and reports scores cross-validated by repository.
// The weights that it prints belong in internal/search/rank/weights.go. See docs/ranking.md.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"path/filepath"
	"slices"
	"strings"

	"sindexer/internal/search/rank"
	"sindexer/pipeline"
)

const (
	repeated = "repeated"
	novel    = "novel"
	folds    = 5
	steps    = 6
)

// fixed are the signals whose weights are set by what the product promises, or that the queries hardly exercise.
var fixed = []string{"definition", "generated", "named_file", "named_line", novel, "phrase", repeated, "shortfall", "similarity_alone", "vendored"}

var (
	public = flag.String("public", "", "folder with the public queries, in labelled/ and commits/")
	trees  = flag.String("trees", "", "folder with the trees that the public queries are about")
	own    = flag.String("queries", "bench/queries", "folder with the line-level queries")
	repos  = flag.String("repos", "", "folder with the whole repositories that those are about")
	home   = flag.String("home", "", "folder that keeps the indexes, and for -hybrid the model in use")
	hybrid = flag.Bool("hybrid", false, "fit the weights of the model's signals, and no others")
	ablate = flag.Bool("ablate", false, "also refit without each family of signals, and without each signal")
)

func main() {
	flag.Parse()
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	sets := []*set{
		{name: "labelled", queries: filepath.Join(*public, "labelled"), trees: *trees, weight: 1},
		{name: "commits", queries: filepath.Join(*public, "commits"), trees: *trees, weight: 1.6},
		// The same queries among tests and documents teach what those should cost.
		{name: "whole", queries: filepath.Join(*public, "labelled"), trees: *repos, weight: 0.2},
		{name: "lines", queries: *own, trees: *repos, weight: 0.4},
	}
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
	e.report()
	if *hybrid {
		return nil
	}
	return e.calibrate(ctx, engine, absent)
}

type experiment struct {
	model
	sets      []*set
	questions []*question
}

// those says of each signal whether its name passes a test.
func (m model) those(test func(name string) bool) []bool {
	passed := make([]bool, len(m.names))
	for i, name := range m.names {
		passed[i] = test(name)
	}
	return passed
}

func isFitted(name string) bool {
	return !slices.Contains(fixed, name) && !slices.Contains(ofSearch, name) && strings.Contains(name, "similarity") == *hybrid
}

func (m model) printWeights(weights []float64, shown []bool) {
	for i, name := range m.names {
		if shown[i] {
			fmt.Printf("weight %-18s %6.2f %6.2f\n", name, forKind(weights, rank.Topic)[i], forKind(weights, rank.Detail)[i])
		}
	}
}

func (e *experiment) report() {
	free := e.those(isFitted)
	weights := fit(e.questions, e.current, free, steps)
	e.printWeights(weights, free)
	e.print("current", func(*question) []float64 { return e.current })
	e.print("fitted", func(*question) []float64 { return weights })
	e.print("cross-validated", e.crossValidate(weights, free))
	if *ablate {
		e.ablate(weights, free)
	}
}

// crossValidate returns, for each question, weights fitted without its repository.
func (e *experiment) crossValidate(start []float64, free []bool) func(*question) []float64 {
	var repositories []string
	foldOf := func(q *question) int {
		name := filepath.Base(q.root)
		if !slices.Contains(repositories, name) {
			repositories = append(repositories, name)
		}
		return slices.Index(repositories, name) % folds
	}
	var weights [folds][]float64
	for fold := range folds {
		others := slices.DeleteFunc(slices.Clone(e.questions), func(q *question) bool { return foldOf(q) == fold })
		weights[fold] = fit(others, start, free, steps)
	}
	return func(q *question) []float64 { return weights[foldOf(q)] }
}

// print shows each set's NDCG@10, and the loss that the fit lowers.
func (e *experiment) print(title string, weightsFor func(*question) []float64) {
	sums, totals, s := map[*set]float64{}, map[*set]float64{}, newSlope(len(e.names))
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
