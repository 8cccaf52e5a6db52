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

	"sindexer/pipeline"
)

// eachQueryKind runs a sub-benchmark with names that root defines, and one with sentences.
func eachQueryKind(b *testing.B, root string, run func(b *testing.B, queries []string)) {
	b.Run("identifiers", func(b *testing.B) { run(b, identifiers(b, root, 200)) })
	b.Run("sentences", func(b *testing.B) { run(b, sentences(b)) })
}

// BenchmarkSearchCode times the search_code round trip beside the Rust tool's.
func BenchmarkSearchCode(b *testing.B) {
	eachCorpus(b, func(b *testing.B, root string) {
		eachQueryKind(b, root, func(b *testing.B, queries []string) {
			var sides []side
			for _, tool := range []indexer{ourIndexer(b), rustIndexer()} {
				if tool.binary != "" {
					server := tool.serve(b, root)
					defer server.close()
					sides = append(sides, side{tool.name, server.searcher(root)})
				}
			}
			compare(b, queries, sides...)
		})
	})
}

// BenchmarkOneShot times a whole command-line search, with its scan for changes, beside ripgrep.
func BenchmarkOneShot(b *testing.B) {
	eachCorpus(b, func(b *testing.B, root string) {
		ours := ourIndexer(b)
		home := ours.home(b, root)
		sides := []side{{ours.name, func(query string) (bool, time.Duration) {
			start := time.Now()
			output := outputOf(b, isolated(home, ours.binary, "search", root, query))
			elapsed := time.Since(start)
			var results pipeline.Results
			must(b, json.Unmarshal(output, &results))
			return results.Count > 0, elapsed
		}}}
		if ripgrep := os.Getenv("BENCH_RIPGREP"); ripgrep != "" {
			sides = append(sides, side{"ripgrep", func(query string) (bool, time.Duration) {
				start := time.Now()
				output := outputOf(b, isolated(home, ripgrep, "--line-number", "--fixed-strings", query, root))
				return len(output) > 0, time.Since(start)
			}})
		}
		compare(b, identifiers(b, root, 15), sides...)
	})
}

func librarySearcher(tb testing.TB, engine *pipeline.Engine, root string) searcher {
	return func(query string) (bool, time.Duration) {
		start := time.Now()
		return searchLibrary(tb, engine, root, query).Count > 0, time.Since(start)
	}
}

// BenchmarkLibrary times Engine.Search, with its check for changes and its snippets.
func BenchmarkLibrary(b *testing.B) {
	eachCorpus(b, func(b *testing.B, root string) {
		eachQueryKind(b, root, func(b *testing.B, queries []string) {
			engine := openLibrary(b, ourIndexer(b).home(b, root), root)
			defer engine.Close()
			compare(b, queries, side{"sindexer", librarySearcher(b, engine, root)})
		})
	})
}

// latencyPasses is how often each side answers a repository's queries, after one pass that is not timed.
const latencyPasses = 3

// BenchmarkRepositories times Engine.Search beside Semble's library call, pooling all repositories' queries.
func BenchmarkRepositories(b *testing.B) {
	roots := repositories(b)
	semble := strings.Fields(os.Getenv("BENCH_SEMBLE"))
	var ours, theirs samples
	for b.Loop() {
		for _, root := range roots {
			queries := queryTexts(b, cmp.Or(os.Getenv("BENCH_QUERIES"), "queries"), filepath.Base(root))
			if len(queries) == 0 {
				continue
			}
			ours = append(ours, timeLibrary(b, root, queries)...)
			if len(semble) > 0 {
				theirs = append(theirs, timeSemble(b, semble, root, queries)...)
			}
		}
	}
	if len(ours) == 0 {
		b.Fatal("no folder in BENCH_REPOS has queries")
	}
	reportLatency(b, "sindexer", ours)
	if len(theirs) > 0 {
		reportLatency(b, "semble", theirs)
		reportRatio(b, "semble", theirs, ours)
	}
}

func timeLibrary(tb testing.TB, root string, queries []string) (times samples) {
	engine := openLibrary(tb, tb.TempDir(), root)
	defer engine.Close()
	for range 1 + latencyPasses {
		times = append(times, timeQueries(tb, librarySearcher(tb, engine, root), queries)...)
	}
	return times[len(queries):]
}

// timeSemble runs the driver, which times the calls inside its own process.
func timeSemble(tb testing.TB, command []string, root string, queries []string) (times samples) {
	request, err := json.Marshal(object{"root": root, "queries": queries, "passes": 1 + latencyPasses})
	must(tb, err)
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Env = append(os.Environ(), "SEMBLE_CACHE_LOCATION="+tb.TempDir()) // it needs the caller's model settings
	cmd.Stdin = bytes.NewReader(request)
	must(tb, json.Unmarshal(outputOf(tb, cmd), &times))
	return times[len(queries):]
}
