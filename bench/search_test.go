package bench

import (
	"encoding/json"
	"os"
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
