package bench

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"sindexer/pipeline"
)

// indexer is a tool that can build an index of root in home.
type indexer struct {
	name, binary string
	build        func(tb testing.TB, binary, home, root string) buildCost
}

type buildCost struct{ seconds, memoryBytes, indexBytes float64 }

func ourIndexer(tb testing.TB) indexer { return indexer{"sindexer", sindexerBinary(tb), buildOurs} }
func rustIndexer() indexer             { return indexer{"rust", os.Getenv("BENCH_RUST"), buildRust} }
func zoektIndexer() indexer            { return indexer{"zoekt", os.Getenv("BENCH_ZOEKT"), buildZoekt} }

func buildOurs(tb testing.TB, binary, home, root string) buildCost {
	return buildByCommand(tb, home, isolated(home, binary, "index", root))
}

func buildZoekt(tb testing.TB, binary, home, root string) buildCost {
	sameLimit := strconv.Itoa(pipeline.DefaultMaxFileSize)
	cmd := isolated(home, binary, "-disable_ctags", "-file_limit", sameLimit, "-index", home, root)
	return buildByCommand(tb, home, cmd)
}

func buildByCommand(tb testing.TB, home string, cmd *exec.Cmd) buildCost {
	start := time.Now()
	must(tb, cmd.Start())
	peak := watchMemory(cmd.Process.Pid)
	err := cmd.Wait()
	cost := buildCost{seconds: time.Since(start).Seconds(), memoryBytes: peak()}
	if err != nil {
		tb.Fatalf("%s: %v", cmd, err)
	}
	cost.indexBytes = folderBytes(tb, home)
	return cost
}

// buildRust goes through MCP, which every revision of that tool has. The manifest that it writes inside the root
// would make its next build incremental, and its searches do not read it.
func buildRust(tb testing.TB, binary, home, root string) buildCost {
	manifest := filepath.Join(root, ".sindexer")
	must(tb, os.RemoveAll(manifest))
	defer os.RemoveAll(manifest)

	start := time.Now()
	server := connect(tb, isolated(home, binary))
	defer server.close()
	peak := watchMemory(server.cmd.Process.Pid)
	var result pipeline.IndexResult
	server.call("index_codebase", object{"path": root}, &result)
	cost := buildCost{seconds: time.Since(start).Seconds(), memoryBytes: peak()}
	if result.FilesIndexed == 0 {
		tb.Fatalf("%s indexed nothing in %s", binary, root)
	}
	cost.indexBytes = folderBytes(tb, home) + folderBytes(tb, manifest)
	return cost
}

type indexKey struct{ tool, root string }

// homes remembers where each finished index is, so that later benchmarks of the run need not build it again.
var homes = map[indexKey]string{}

func (x indexer) buildCold(tb testing.TB, root string) buildCost {
	key := indexKey{x.name, root}
	must(tb, os.RemoveAll(homes[key]))
	delete(homes, key)
	home, err := os.MkdirTemp(scratch, x.name) //nolint:usetesting // the index outlives this benchmark
	must(tb, err)
	cost := x.build(tb, x.binary, home, root)
	homes[key] = home
	return cost
}

// home returns the folder with the tool's index of root, which it builds if need be.
func (x indexer) home(tb testing.TB, root string) string {
	if homes[indexKey{x.name, root}] == "" {
		x.buildCold(tb, root)
	}
	return homes[indexKey{x.name, root}]
}

// serve starts the tool's server on its index of root, with more variables if given.
func (x indexer) serve(tb testing.TB, root string, env ...string) *client {
	cmd := isolated(x.home(tb, root), x.binary)
	cmd.Env = append(cmd.Env, env...)
	return connect(tb, cmd)
}

// BenchmarkColdIndex builds each tool's index from nothing, with the corpus in the page cache.
func BenchmarkColdIndex(b *testing.B) {
	eachCorpus(b, func(b *testing.B, root string) {
		tools := []indexer{ourIndexer(b)}
		for _, rival := range []indexer{rustIndexer(), zoektIndexer()} {
			if rival.binary != "" {
				tools = append(tools, rival)
			}
		}
		readAll(b, root)
		costs := make([][]buildCost, len(tools))
		for b.Loop() {
			for i, tool := range tools {
				costs[i] = append(costs[i], tool.buildCold(b, root))
			}
		}
		reportBuilds(b, tools, costs, indexedBytes(b, root))
	})
}

// readAll brings a tree into the page cache.
func readAll(tb testing.TB, root string) {
	eachFile(tb, root, func(path string) {
		_, err := os.ReadFile(path)
		must(tb, err)
	})
}

func indexedBytes(tb testing.TB, root string) float64 {
	server := ourIndexer(tb).serve(tb, root)
	defer server.close()
	var status pipeline.Status
	server.call("get_indexing_status", object{"path": root}, &status)
	if status.State != pipeline.Completed || status.IndexedBytes == 0 {
		tb.Fatalf("the index of %s is %s, with %d bytes of text", root, status.State, status.IndexedBytes)
	}
	return float64(status.IndexedBytes)
}

// reportBuilds gives each tool's median time, and its largest memory and index.
func reportBuilds(b *testing.B, tools []indexer, costs [][]buildCost, textBytes float64) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(textBytes/megabyte, "text-MB")
	seconds := make([]samples, len(tools))
	for i, tool := range tools {
		var memory, size float64
		for _, cost := range costs[i] {
			seconds[i] = append(seconds[i], cost.seconds)
			memory, size = max(memory, cost.memoryBytes), max(size, cost.indexBytes)
		}
		b.ReportMetric(seconds[i].median(), tool.name+"-s")
		b.ReportMetric(size/megabyte, tool.name+"-index-MB")
		b.ReportMetric(size/textBytes, tool.name+"-index/text")
		if memory > 0 {
			b.ReportMetric(memory/megabyte, tool.name+"-peak-MB")
		}
		if i > 0 {
			reportRatio(b, tool.name, seconds[i], seconds[0])
		}
	}
}
