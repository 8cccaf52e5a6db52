package bench

import (
	"bytes"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"sindexer/pipeline"
)

// question is one use of a navigation tool, as each interface spells it.
type question struct {
	name, tool string
	// subjects returns what to ask about, and the other three ask about one of them.
	subjects  func(tb testing.TB, engine *pipeline.Engine, root string, n int) []string
	arguments func(subject string) object
	verb      func(root, subject string) []string
	library   func(tb testing.TB, engine *pipeline.Engine, root, subject string) (total int, err error)
}

func definedNames(tb testing.TB, _ *pipeline.Engine, root string, n int) []string {
	return identifiers(tb, root, n)
}

func functionNames(tb testing.TB, engine *pipeline.Engine, root string, n int) (names []string) {
	for _, name := range identifiers(tb, root, 4*n) {
		found, err := engine.FindSymbol(tb.Context(), root, pipeline.SymbolQuery{Name: name, Kinds: []string{"function"}, Paging: pipeline.Paging{Offset: 1 << 20}})
		if must(tb, err); found.Total > 0 && len(names) < n {
			names = append(names, name)
		}
	}
	return names
}

func calledNames(tb testing.TB, engine *pipeline.Engine, root string, n int) []string {
	return slices.DeleteFunc(functionNames(tb, engine, root, n), func(name string) bool {
		reply, err := engine.FindReferences(tb.Context(), root, pipeline.ReferenceQuery{Name: name, Relation: "callers"})
		must(tb, err)
		return reply.Total == 0
	})
}

func indexedFiles(tb testing.TB, engine *pipeline.Engine, root string, n int) (files []string) {
	for _, d := range firstDefinitions(tb, engine, root, n) {
		files = append(files, d.RelativePath)
	}
	return files
}

func firstDefinitions(tb testing.TB, engine *pipeline.Engine, root string, n int) (first []pipeline.Definition) {
	for _, name := range identifiers(tb, root, n) {
		found, err := engine.FindSymbol(tb.Context(), root, pipeline.SymbolQuery{Name: name})
		must(tb, err)
		first = append(first, found.Results[:min(1, len(found.Results))]...)
	}
	return first
}

func relationQuestion(relation string, depth int, subjects func(testing.TB, *pipeline.Engine, string, int) []string) question {
	return question{
		strings.TrimSuffix(fmt.Sprint(relation, "-depth-", depth), "-depth-1"), "find_references", subjects,
		func(name string) object { return object{"name": name, "relation": relation, "depth": depth} },
		func(root, name string) []string {
			return []string{"refs", root, name, "--relation", relation, "--depth", fmt.Sprint(depth)}
		},
		func(tb testing.TB, engine *pipeline.Engine, root, name string) (int, error) {
			reply, err := engine.FindReferences(tb.Context(), root, pipeline.ReferenceQuery{Name: name, Relation: relation, Depth: depth})
			return reply.Total, err
		},
	}
}

// importedFiles returns files that some file imports, each as often as a sample of files does.
func importedFiles(tb testing.TB, engine *pipeline.Engine, root string, n int) (files []string) {
	for i, file := range indexedFiles(tb, engine, root, n) {
		reply, err := engine.FindReferences(tb.Context(), root, pipeline.ReferenceQuery{Name: file, Relation: "imports"})
		if must(tb, err); len(reply.Results) > 0 {
			files = append(files, reply.Results[i%len(reply.Results)].RelativePath)
		}
	}
	return files
}

func exploreQuestion(name string, subjects func(testing.TB, *pipeline.Engine, string, int) []string) question {
	return question{
		name, "explore", subjects,
		func(target string) object { return object{"target": target} },
		func(root, target string) []string { return []string{"overview", root, target} },
		func(tb testing.TB, engine *pipeline.Engine, root, target string) (int, error) {
			reply, err := engine.Explore(tb.Context(), root, pipeline.ExploreQuery{Target: target})
			return reply.Total, err
		},
	}
}

func questions() []question {
	return []question{
		{
			"symbol", "find_symbol", definedNames,
			func(name string) object { return object{"name": name} },
			func(root, name string) []string { return []string{"symbol", root, name} },
			func(tb testing.TB, engine *pipeline.Engine, root, name string) (int, error) {
				reply, err := engine.FindSymbol(tb.Context(), root, pipeline.SymbolQuery{Name: name})
				return reply.Total, err
			},
		},
		relationQuestion("callers", 1, calledNames), relationQuestion("callers", 4, calledNames),
		relationQuestion("callees", 1, functionNames), relationQuestion("callees", 4, functionNames),
		relationQuestion("importers", 1, importedFiles), relationQuestion("uses", 1, definedNames),
		exploreQuestion("outline", indexedFiles),
		exploreQuestion("folder", func(tb testing.TB, engine *pipeline.Engine, root string, n int) (folders []string) {
			for _, file := range indexedFiles(tb, engine, root, n) {
				folders = append(folders, path.Dir(file))
			}
			return folders
		}),
		exploreQuestion("root", func(testing.TB, *pipeline.Engine, string, int) []string { return []string{".", ".", "."} }),
		{
			"chunk", "get_chunk",
			func(tb testing.TB, engine *pipeline.Engine, root string, n int) (ids []string) {
				for _, d := range firstDefinitions(tb, engine, root, n) {
					ids = append(ids, d.ID)
				}
				return ids
			},
			func(id string) object { return object{"id": id} },
			func(root, id string) []string { return []string{"chunk", root, id} },
			func(tb testing.TB, engine *pipeline.Engine, root, id string) (int, error) {
				reply, err := engine.GetChunk(tb.Context(), root, pipeline.ChunkQuery{ID: id})
				return reply.Total, err
			},
		},
	}
}

// BenchmarkNavigation times each navigation tool through MCP and the library. Each subject is
// asked about once by a process that has the index open, so no reply comes from a file parsed for the same question.
func BenchmarkNavigation(b *testing.B) {
	const subjectCount = 200
	eachCorpus(b, func(b *testing.B, root string) {
		ours := ourIndexer(b)
		home := ours.storeGraph(b, root)
		for _, q := range questions() {
			b.Run(q.name, func(b *testing.B) {
				engine := openLibrary(b, home, root)
				subjects := q.subjects(b, engine, root, subjectCount)
				must(b, engine.Close())
				var overMCP, inLibrary samples
				for b.Loop() {
					overMCP = append(overMCP, q.timeServer(b, ours, root, subjects)...)
					inLibrary = append(inLibrary, q.timeLibrary(b, home, root, subjects)...)
				}
				reportLatency(b, "mcp", overMCP)
				reportLatency(b, "library", inLibrary)
			})
		}
	})
}

func (q question) timeServer(tb testing.TB, ours indexer, root string, subjects []string) samples {
	server := ours.serveGraph(tb, root)
	defer server.close()
	return timeQueries(tb, func(subject string) (bool, time.Duration) {
		arguments := q.arguments(subject)
		arguments["path"] = root
		raw, elapsed := server.request("tools/call", object{"name": q.tool, "arguments": arguments})
		if bytes.Contains(raw, []byte(`"isError":true`)) {
			tb.Fatalf("%s %v: %s", q.tool, arguments, raw)
		}
		return bytes.Contains(raw, []byte("|")), elapsed
	}, subjects)
}

func (q question) timeLibrary(tb testing.TB, home, root string, subjects []string) samples {
	engine := openLibrary(tb, home, root)
	defer engine.Close()
	searchLibrary(tb, engine, root, "open the index")
	return timeQueries(tb, func(subject string) (bool, time.Duration) {
		start := time.Now()
		total, err := q.library(tb, engine, root, subject)
		must(tb, err)
		return total > 0, time.Since(start)
	}, subjects)
}

// BenchmarkLines times search_code in the modes exact and regex, which count every matching line, beside ripgrep's
// count of them: for rare identifiers, and for patterns whose only literal is short or common.
func BenchmarkLines(b *testing.B) {
	eachCorpus(b, func(b *testing.B, root string) {
		server := ourIndexer(b).serve(b, root)
		defer server.close()
		run := func(name, mode string, patterns ...string) {
			sides := []side{{"sindexer", func(pattern string) (bool, time.Duration) {
				var results pipeline.Results
				elapsed := server.call("search_code", object{"path": root, "query": pattern, "mode": mode}, &results)
				if results.Partial {
					b.Fatalf("the search for %q is partial", pattern)
				}
				return *results.Total > 0, elapsed
			}}}
			if ripgrep := os.Getenv("BENCH_RIPGREP"); ripgrep != "" {
				sides = append(sides, side{"ripgrep", func(pattern string) (bool, time.Duration) {
					start := time.Now()
					output := outputOf(b, isolated(b.TempDir(), ripgrep, "--count", "--regexp", pattern, root))
					return len(output) > 0, time.Since(start)
				}})
			}
			b.Run(name, func(b *testing.B) { compare(b, patterns, sides...) })
		}
		run("identifiers", "exact", identifiers(b, root, 20)...)
		for i, pattern := range strings.Fields(`int err\b \w+_len\b (?i)the \w\s=\s0x1 [a-z]+ing\( \)\);`) {
			run(fmt.Sprint("pattern", i), "regex", pattern)
		}
	})
}
