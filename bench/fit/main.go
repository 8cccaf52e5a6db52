// Fit refits the ranker's weights to labelled queries and bug reports, shows scores cross-validated by repository,
// and writes internal/search/rank/weights.go. See docs/ranking.md.
package main

import (
	"context"
	"errors"
	"flag"
	"log"
	"path/filepath"

	"sindexer/internal/search/rank"
)

const (
	folds = 5
	steps = 6
)

var (
	public = flag.String("public", "", "folder with the public queries, in labelled/, commits/ and reports/")
	trees  = flag.String("trees", "", "folder with the trees that the short queries are about; without it they are left out")
	own    = flag.String("queries", "bench/queries", "folder with the line-level queries")
	repos  = flag.String("repos", "", "folder with the whole repositories that those are about")
	clones = flag.String("clones", "", "folder with a git folder OWNER+NAME/repo for each file of reports; without it they are left out")
	home   = flag.String("home", "", "folder that keeps the indexes")
	output = flag.String("write", "", "the file of weights to write")

	ablate  = flag.Bool("ablate", false, "also refit without each family of signals")
	withLog = flag.Bool("history", true, "let the reports be ranked with their repositories' commits")
)

func main() {
	flag.Parse()
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	if *home == "" || *trees == "" && *clones == "" {
		return errors.New("give -public, -home, and -trees or -clones")
	}
	if *trees != "" {
		sets := []*set{
			{name: "labelled", queries: filepath.Join(*public, "labelled"), trees: *trees, weight: 1},
			{name: "commits", queries: filepath.Join(*public, "commits"), trees: *trees, weight: 1.6},
			// The same queries among tests and documents teach what those should cost.
			{name: "whole", queries: filepath.Join(*public, "labelled"), trees: *repos, weight: 0.2},
			{name: "lines", queries: *own, trees: *repos, weight: 0.4},
		}
		if err := fitShortQueries(ctx, sets); err != nil {
			return err
		}
	}
	if *clones != "" {
		if err := fitReports(ctx); err != nil {
			return err
		}
	}
	if *output == "" {
		return nil
	}
	return writeTable(*output)
}

func fitReports(ctx context.Context) error {
	reports, err := gatherReports(ctx, *withLog)
	if err != nil {
		return err
	}
	current := currentStages()
	fitted := fitStages(reports, current, 2*steps)
	heldOut := crossValidateStages(reports, fitted)
	printReports("current", reports, func(*report) stages { return current })
	printReports("fitted", reports, func(*report) stages { return fitted })
	printReports("cross-validated", reports, heldOut)
	if *ablate {
		ablateReports(reports, fitted)
	}
	keep(rank.WithinFile, fitted.withinFile, freeIn(current.withinFile, setForReports))
	keep(rank.Report, fitted.file, freeIn(current.file, setForReports))
	calibrateReports(reports, heldOut)
	return nil
}

// foldsOf puts repositories into folds, in turn as they are first seen.
type foldsOf map[string]int

func (f foldsOf) of(repository string) int {
	if _, seen := f[repository]; !seen {
		f[repository] = len(f) % folds
	}
	return f[repository]
}
