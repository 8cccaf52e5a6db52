package bench

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"sindexer/internal/semantic/models"
	"sindexer/pipeline"
)

// latencyPasses is how often each side answers a repository's queries, after one pass that is not timed.
const latencyPasses = 3

// libraryTimes are the milliseconds of a library's cold builds and of its searches.
type libraryTimes struct{ Builds, Searches samples }

// add takes in one repository's times, less those of the first pass over its queries.
func (t *libraryTimes) add(more libraryTimes) {
	t.Builds = append(t.Builds, more.Builds...)
	t.Searches = append(t.Searches, more.Searches[len(more.Searches)/(1+latencyPasses):]...)
}

func (t *libraryTimes) report(b *testing.B, name string) {
	b.ReportMetric(t.Builds.mean(), name+"-build-ms")
	reportLatency(b, name, t.Searches)
}

// BenchmarkRepositories times a cold Engine.Index and then Engine.Search beside Semble's library calls, pooling all
// repositories. With BENCH_MODEL both sides use that model; without it, ours searches by keyword.
func BenchmarkRepositories(b *testing.B) {
	roots, model := repositories(b), os.Getenv("BENCH_MODEL")
	semble := strings.Fields(os.Getenv("BENCH_SEMBLE"))
	var ours, theirs libraryTimes
	for b.Loop() {
		for _, root := range roots {
			queries := queryTexts(b, cmp.Or(os.Getenv("BENCH_QUERIES"), "queries"), filepath.Base(root))
			if len(queries) == 0 {
				continue
			}
			readAll(b, root)
			ours.add(timeLibrary(b, root, model, queries))
			if len(semble) > 0 {
				theirs.add(timeSemble(b, semble, root, model, queries))
			}
		}
	}
	if len(ours.Builds) == 0 {
		b.Fatal("no folder in BENCH_REPOS has queries")
	}
	ours.report(b, "sindexer")
	if len(semble) > 0 {
		theirs.report(b, "semble")
		reportRatio(b, "semble", theirs.Searches, ours.Searches)
		b.ReportMetric(theirs.Searches.percentile(99)/ours.Searches.percentile(99), "semble/sindexer-p99")
		b.ReportMetric(theirs.Builds.mean()/ours.Builds.mean(), "semble/sindexer-build")
	}
}

func timeLibrary(tb testing.TB, root, model string, queries []string) libraryTimes {
	home := tb.TempDir()
	if model != "" {
		must(tb, models.Use(filepath.Join(home, "sindexer"), model))
	}
	start := time.Now()
	engine := openLibrary(tb, home, root)
	defer engine.Close()
	times := libraryTimes{Builds: samples{milliseconds(time.Since(start))}}
	if model != "" {
		results, err := engine.Search(tb.Context(), root, pipeline.Query{Text: queries[0], Mode: pipeline.ModeSemantic})
		if err != nil || len(results.Warnings) > 0 {
			tb.Fatalf("the vectors of %s are not ready: %v %q", root, err, results.Warnings)
		}
	}
	for range 1 + latencyPasses {
		times.Searches = append(times.Searches, timeQueries(tb, librarySearcher(tb, engine, root), queries)...)
	}
	return times
}

// timeSemble runs the driver, which times the calls inside its own process.
func timeSemble(tb testing.TB, command []string, root, model string, queries []string) (times libraryTimes) {
	request, err := json.Marshal(object{"root": root, "model": model, "queries": queries, "passes": 1 + latencyPasses})
	must(tb, err)
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Env = append(os.Environ(), "SEMBLE_CACHE_LOCATION="+tb.TempDir())
	cmd.Stdin = bytes.NewReader(request)
	must(tb, json.Unmarshal(outputOf(tb, cmd), &times))
	return times
}
