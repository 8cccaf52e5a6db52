package bench

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sindexer/pipeline"
)

const (
	topHits         = 10
	largestReplyAim = 10_000 // bytes
)

func (a answer) shownBy(hit pipeline.Hit) bool {
	return hit.RelativePath == a.Path && hit.StartLine <= a.EndLine && hit.EndLine >= a.StartLine
}

// ndcg is NDCG@10 with gain 1 for each answer, at the first hit whose lines overlap it. Answers that share a hit
// take the following ranks, so that one hit showing them all is perfect.
func ndcg(hits []pipeline.Hit, answers []answer) float64 {
	discount := func(rank int) float64 { return 1 / math.Log2(float64(rank+2)) }
	var ranks []int
	var gained, ideal float64
	for i, a := range answers {
		ideal += discount(i)
		if rank := slices.IndexFunc(hits[:min(len(hits), topHits)], a.shownBy); rank >= 0 {
			ranks = append(ranks, rank)
		}
	}
	slices.Sort(ranks)
	taken := -1
	for _, rank := range ranks {
		taken = max(rank, taken+1)
		gained += discount(taken)
	}
	return gained / ideal
}

// rankingScores collects one value for each query.
type rankingScores struct {
	ndcg map[string]samples // by type, and under "all"
	// doubted is 1 where the confidence was low or none, by whether the repository has an answer.
	doubted    map[bool]samples
	replyBytes samples
}

func (s *rankingScores) add(t *testing.T, name string, q labelledQuery, results pipeline.Results) {
	var reply strings.Builder
	encoder := json.NewEncoder(&reply)
	encoder.SetEscapeHTML(false) // as the server writes it
	must(t, encoder.Encode(results))
	s.replyBytes = append(s.replyBytes, float64(reply.Len()))
	doubted, score := share(results.Confidence == "low" || results.Confidence == "none"), 0.0
	s.doubted[q.Type != absent] = append(s.doubted[q.Type != absent], doubted)
	if q.Type == absent {
		score = doubted
	} else {
		score = ndcg(results.Hits, q.Relevant)
		s.ndcg[q.Type], s.ndcg["all"] = append(s.ndcg[q.Type], score), append(s.ndcg["all"], score)
	}
	if score < 1 {
		logMiss(t, results, "%.2f %s %s %.80q wants %v", score, name, q.Type, q.Query, q.Relevant)
	}
}

// share turns an outcome into a sample whose mean is the share of true ones.
func share(outcome bool) float64 {
	if outcome {
		return 1
	}
	return 0
}

// logMiss shows a query that fell short and its best hits, if BENCH_MISSES is set.
func logMiss(t *testing.T, results pipeline.Results, format string, args ...any) {
	t.Helper()
	if os.Getenv("BENCH_MISSES") == "" {
		return
	}
	t.Logf(format+"; confidence %s", append(args, results.Confidence)...)
	for _, hit := range results.Hits[:min(len(results.Hits), 3)] {
		t.Logf("      %s:%d-%d %s", hit.RelativePath, hit.StartLine, hit.EndLine, hit.Symbol)
	}
}

// TestRanking scores default searches on the labelled queries.
func TestRanking(t *testing.T) {
	scores := rankingScores{ndcg: map[string]samples{}, doubted: map[bool]samples{}}
	for _, root := range repositories(t) {
		set := labelledQueries(t, filepath.Base(root))
		if len(set.Queries) == 0 {
			continue
		}
		engine := openLibrary(t, t.TempDir(), root)
		for _, q := range set.Queries {
			checkAnswersExist(t, root, set.Commit, q.Relevant)
			scores.add(t, filepath.Base(root), q, searchLibrary(t, engine, root, q.Query))
		}
		must(t, engine.Close())
	}
	if len(scores.replyBytes) == 0 {
		t.Fatal("no folder in BENCH_REPOS is named like a file in queries")
	}
	for _, queryType := range append(slices.Clip(queryTypes), "all") {
		if s := scores.ndcg[queryType]; len(s) > 0 {
			t.Logf("NDCG@10 %-8s %.3f (%d queries)", queryType, s.mean(), len(s))
		}
	}
	t.Logf("confidence low or none: %.1f%% of %d absent queries, %.1f%% of the others",
		100*scores.doubted[false].mean(), len(scores.doubted[false]), 100*scores.doubted[true].mean())
	largest := slices.Max(scores.replyBytes)
	t.Logf("reply: mean %.0f bytes, largest %.0f", scores.replyBytes.mean(), largest)
	if largest >= largestReplyAim {
		t.Errorf("a default reply should be under %d bytes", largestReplyAim)
	}
}

func checkAnswersExist(t *testing.T, root, commit string, answers []answer) {
	for _, a := range answers {
		text, err := os.ReadFile(filepath.Join(root, a.Path))
		if err != nil || strings.Count(string(text), "\n")+1 < a.EndLine {
			t.Fatalf("%s lacks %v; it should be the whole tree at %s", root, a, commit)
		}
	}
}

func TestNDCGCountsOnlyTheLinesShown(t *testing.T) {
	hit := func(start, end int) pipeline.Hit {
		return pipeline.Hit{RelativePath: "a.go", StartLine: start, EndLine: end}
	}
	one := []answer{{"a.go", 10, 20}}
	two := []answer{{"a.go", 30, 40}, {"a.go", 10, 20}}
	for name, c := range map[string]struct {
		hits    []pipeline.Hit
		answers []answer
		want    float64
	}{
		"first":           {[]pipeline.Hit{hit(20, 25)}, one, 1},
		"third":           {[]pipeline.Hit{hit(1, 9), hit(21, 25), hit(5, 10)}, one, 0.5},
		"eleventh":        {append(make([]pipeline.Hit, topHits), hit(10, 20)), one, 0},
		"other file":      {[]pipeline.Hit{hit(10, 20)}, []answer{{"b.go", 10, 20}}, 0},
		"same answer":     {[]pipeline.Hit{hit(10, 12), hit(13, 20)}, two, 0.613},
		"both in one hit": {[]pipeline.Hit{hit(1, 50)}, two, 1},
	} {
		if got := ndcg(c.hits, c.answers); math.Abs(got-c.want) > 0.001 {
			t.Errorf("%s: got %.3f, want %.3f", name, got, c.want)
		}
	}
}
