package main

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"sindexer/internal/search/rank"
)

// A few hundred reports have to fit dozens of weights, so they are pulled towards zero harder than the others.
var (
	withinFilePrior = prior{ridge: 3}
	filePrior       = prior{ridge: 4}
)

// stages holds the weights that rank a report: those that order a file's chunks, and those that order the files.
type stages struct{ withinFile, file []float64 }

func currentStages() stages { return stages{column(rank.WithinFile), column(rank.Report)} }

// fitStages fits first which chunk of a changed file was changed, and then, given each file's best chunk, which files were.
func fitStages(reports []*report, start stages, steps int) stages {
	var chunks, files []*question
	for _, r := range reports {
		for _, f := range r.files {
			if slices.ContainsFunc(f.chunks, func(c candidate) bool { return c.answers != 0 }) {
				chunks = append(chunks, &question{Relevant: []answer{{}}, weight: r.weight / math.Sqrt(float64(len(r.Edits))), candidates: f.chunks})
			}
		}
	}
	fitted := stages{withinFile: withinFilePrior.fitAlone(chunks, start.withinFile, freeIn(start.withinFile, setForReports), steps)}
	for _, r := range reports {
		files = append(files, r.whichFiles(fitted.withinFile))
	}
	fitted.file = filePrior.fitAlone(files, start.file, freeIn(start.file, setForReports), steps)
	return fitted
}

// whichFiles returns the choice among a report's files.
func (r *report) whichFiles(withinFile []float64) *question {
	changed := slices.Sorted(maps.Keys(r.Edits))
	q, best := &question{Relevant: make([]answer, len(changed)), weight: r.weight}, indexOf("best_chunk")
	for _, f := range r.files {
		c := f.candidate // which shares its values with the report's, where they serve only until the next call
		c.values[best] = math.Inf(-1)
		for _, chunk := range f.chunks {
			c.values[best] = max(c.values[best], dot(chunk.values, withinFile))
		}
		if i := slices.Index(changed, f.path); i >= 0 {
			c.answers = 1 << i
		}
		q.candidates = append(q.candidates, c)
	}
	return q
}

// reportHit is a chunk in a report's ranking.
type reportHit struct {
	score                    float64
	file                     int
	inChangedFile, isChanged bool
}

// ranked orders a report's chunks as the ranker would with other weights.
func (r *report) ranked(s stages) (hits []reportHit) {
	best, penalty := indexOf("best_chunk"), s.withinFile[indexOf(repeated)]
	for i, f := range r.whichFiles(s.withinFile).candidates {
		fileScore := dot(f.values, s.file)
		for _, chunk := range r.files[i].chunks {
			behind := dot(chunk.values, s.withinFile) - f.values[best]
			if behind < 0 {
				behind += penalty
			}
			hits = append(hits, reportHit{fileScore + behind, i, f.answers != 0, chunk.answers != 0})
		}
	}
	slices.SortStableFunc(hits, func(a, b reportHit) int { return cmp.Compare(b.score, a.score) })
	return hits
}

// crossValidateStages returns, for each report, weights fitted without its repository.
func crossValidateStages(reports []*report, start stages) func(*report) stages {
	var fitted [folds]stages
	foldOf := foldsOf{}
	for fold := range folds {
		others := slices.DeleteFunc(slices.Clone(reports), func(r *report) bool { return foldOf.of(r.repository) == fold })
		fitted[fold] = fitStages(others, start, steps)
	}
	return func(r *report) stages { return fitted[foldOf.of(r.repository)] }
}

// printReports shows the share of reports with a changed file first, with all changed files among the first files,
// and with a changed line in the first chunks.
func printReports(title string, reports []*report, stagesFor func(*report) stages) {
	shares := map[string]float64{}
	count := func(name string, success bool) {
		if success {
			shares[name] += 1 / float64(len(reports))
		}
	}
	loss, total := newSlope(len(names)), 0.0
	for _, r := range reports {
		s := stagesFor(r)
		hits := r.ranked(s)
		var files []int
		found, lastPlace := 0, 0
		for _, hit := range hits {
			if !slices.Contains(files, hit.file) {
				if files = append(files, hit.file); hit.inChangedFile {
					found, lastPlace = found+1, len(files)
				}
			}
		}
		count("file@1", len(hits) > 0 && hits[0].inChangedFile)
		for _, first := range []int{5, 10} {
			count(fmt.Sprint("file@", first), found == len(r.Edits) && lastPlace <= first)
			count(fmt.Sprint("chunk@", first), slices.ContainsFunc(hits[:min(len(hits), first)], func(h reportHit) bool { return h.isChanged }))
		}
		loss.add(r.whichFiles(s.withinFile), alone(s.file))
		total += r.weight
	}
	fmt.Printf("%-26s", title)
	for _, name := range []string{"file@1", "file@5", "file@10", "chunk@5", "chunk@10"} {
		fmt.Printf("  %s %.3f", name, shares[name])
	}
	fmt.Printf("  loss %.4f\n", loss.loss/total)
}
