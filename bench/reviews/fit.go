package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"sindexer/internal/navigate/changes"
)

// printFit prints the weights that all trials give, and how each repository fares with those that the others give.
func printFit(trials []trial) {
	for i := range trials {
		t := &trials[i]
		// Only the first 60 have all their signals.
		t.Candidates = t.Candidates[:min(len(t.Candidates), 60)]
	}
	// The same weights must serve a shallow clone, so each trial also enters without its history.
	bare := slices.Clone(trials)
	for i := range bare {
		bare[i].Candidates = nil
		for _, c := range trials[i].Candidates {
			bare[i].Candidates = append(bare[i].Candidates, &changes.TestFile{Path: c.Path, Signals: c.Signals.WithoutHistory()})
		}
	}
	fmt.Printf("%.2f\n", fit(slices.Concat(trials, bare)))
	hits := 0
	for _, name := range fitted {
		weights := fit(slices.DeleteFunc(slices.Concat(trials, bare), func(t trial) bool { return t.Repository == name }))
		for i := range trials {
			if t := &trials[i]; t.Repository == name {
				hits += t.hit(t.ranked(&weights), 5)
			}
		}
	}
	fmt.Printf("Leaving each repository out of the fit in turn: %.1f%% in the first five\n", 100*float64(hits)/float64(len(trials)))
}

func (t *trial) ranked(weights *changes.Signals) (files []string) {
	for _, c := range slices.SortedStableFunc(slices.Values(t.Candidates), func(a, b *changes.TestFile) int {
		return cmp.Compare(b.Signals.Dot(weights), a.Signals.Dot(weights))
	}) {
		files = append(files, c.Path)
	}
	return files
}

// fit climbs the likelihood of the wanted files under a softmax over each trial's candidates, and draws each weight towards 1.
// None may be negative, since each signal is evidence for a file.
func fit(trials []trial) (weights changes.Signals) {
	const rounds, rate, penalty = 200, 1.0, 0.01
	for range rounds {
		var gradient changes.Signals
		for i := range trials {
			trials[i].addGradient(&gradient, &weights)
		}
		for i := range weights {
			weights[i] = max(0, weights[i]+rate*(gradient[i]/float64(len(trials))-penalty*(weights[i]-1)))
		}
	}
	return weights
}

func (t *trial) addGradient(gradient, weights *changes.Signals) {
	odds, total, wanted := make([]float64, len(t.Candidates)), 0.0, 0.0
	for i, c := range t.Candidates {
		if !slices.Contains(t.Sources, c.Path) { // one with tests of its own is never a hit, which says nothing against them
			odds[i] = math.Exp(c.Signals.Dot(weights))
		}
		if total += odds[i]; t.wants(c.Path) {
			wanted++
		}
	}
	if wanted == 0 {
		return
	}
	for i, c := range t.Candidates {
		step := -odds[i] / total
		if t.wants(c.Path) {
			step += 1 / wanted
		}
		for signal, value := range c.Signals {
			gradient[signal] += step * value
		}
	}
}
