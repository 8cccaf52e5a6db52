package bench

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"sindexer/pipeline"
)

// TestFusion scores the questions in a newcomer's words by keywords, by the model and by both. It goes over the
// repositories in BENCH_REPOS that have all their vectors in BENCH_HOME, and makes none itself.
func TestFusion(t *testing.T) {
	repositories, home := os.Getenv("BENCH_REPOS"), os.Getenv("BENCH_HOME")
	if repositories == "" || home == "" {
		t.Skip("set BENCH_REPOS and BENCH_HOME")
	}
	engine, err := pipeline.Open(pipeline.Config{Home: home, NoWatch: true})
	must(t, err)
	defer engine.Close()
	entries, err := os.ReadDir(repositories)
	must(t, err)
	modes := []string{pipeline.ModeKeyword, pipeline.ModeSemantic, pipeline.ModeAuto}
	sums, scored := map[string]float64{}, 0
	for _, entry := range entries {
		root, data := filepath.Join(repositories, entry.Name()), readQueryFile(t, "newcomer", entry.Name())
		status, err := engine.Status(t.Context(), root, pipeline.StatusOptions{})
		if err != nil || data == nil || status.Semantic == nil || status.Semantic.Missing > 0 {
			continue
		}
		var set querySet
		must(t, json.Unmarshal(data, &set))
		scored++
		for _, mode := range modes {
			for _, q := range set.Queries {
				// Whole chunks, since snippets are chosen by words that these questions avoid.
				results, err := engine.Search(t.Context(), root, pipeline.Query{Text: q.Query, Mode: mode, MaxTokens: 1 << 16})
				must(t, err)
				sums[mode] += ndcg(results.Hits, q.Relevant) / float64(len(set.Queries))
			}
		}
	}
	for _, mode := range modes {
		t.Logf("%-8s NDCG@10 %.3f over %d repositories", mode, sums[mode]/float64(scored), scored)
	}
	if sums[pipeline.ModeAuto] <= sums[pipeline.ModeKeyword] {
		t.Error("the model adds nothing")
	}
}
