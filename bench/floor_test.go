package bench

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sindexer/pipeline"
)

// TestRankingKeepsItsFloor puts model-written queries and bug reports to the standard library's package net, which is
// wherever Go is. No weight is fitted to them. Each line of floor.txt has the answer, a tab and the query.
func TestRankingKeepsItsFloor(t *testing.T) {
	floors := map[string]float64{"query": 0.85, "report": 0.7} // of the mean reciprocal rank
	goroot := strings.TrimSpace(string(outputOf(t, exec.CommandContext(t.Context(), "go", "env", "GOROOT"))))
	root := resolved(t, filepath.Join(goroot, "src", "net"))
	engine := openLibrary(t, t.TempDir(), root)
	defer engine.Close()
	scores := map[string]samples{}
	lines, err := os.ReadFile(filepath.Join("queries", "floor.txt"))
	must(t, err)
	for line := range strings.Lines(string(lines)) {
		answer, text, _ := strings.Cut(strings.TrimSpace(line), "\t")
		sort, score := "query", 0.0
		if strings.Contains(text, `\n`) {
			sort, text = "report", strings.ReplaceAll(text, `\n`, "\n")
		}
		results := searchLibrary(t, engine, root, text)
		if rank := slices.IndexFunc(results.Hits, func(hit pipeline.Hit) bool { return hit.RelativePath == answer }); rank >= 0 {
			score = 1 / float64(rank+1)
		}
		if scores[sort] = append(scores[sort], score); score < 1 {
			logMiss(t, results, "%.2f %.60q wants %s", score, text, answer)
		}
	}
	for sort, floor := range floors {
		score := scores[sort].mean()
		if t.Logf("%s: %.3f of %d", sort, score, len(scores[sort])); !(score >= floor) {
			t.Errorf("the mean reciprocal rank of a %s should be at least %.2f", sort, floor)
		}
	}
}
