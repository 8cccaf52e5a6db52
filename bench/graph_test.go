package bench

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"sindexer/pipeline"
)

// BenchmarkGraphBuild has a server index a corpus from nothing, and times the first pass and then the code graph.
func BenchmarkGraphBuild(b *testing.B) {
	eachCorpus(b, func(b *testing.B, root string) {
		readAll(b, root)
		binary := sindexerBinary(b)
		var first, whole, memory samples
		var status pipeline.Status
		for b.Loop() {
			start := time.Now()
			server := connect(b, isolated(b.TempDir(), binary))
			peak := watchMemory(server.cmd.Process.Pid)
			server.update(root)
			first = append(first, time.Since(start).Seconds())
			for partial := true; partial; {
				text, _ := server.references(root, "no_such_name", "callers")
				partial = strings.Contains(text, "not read yet")
			}
			whole, memory = append(whole, time.Since(start).Seconds()), append(memory, peak())
			if server.call("get_indexing_status", object{"path": root}, &status); status.GraphMissing > 0 {
				b.Fatalf("%d files are not in the graph", status.GraphMissing)
			}
			server.close()
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(first.median(), "first-pass-s")
		b.ReportMetric(whole.median(), "with-graph-s")
		b.ReportMetric(whole.median()/first.median(), "with-graph/first-pass")
		b.ReportMetric(float64(status.IndexBytes)/float64(status.IndexedBytes), "index/text")
		b.ReportMetric(slices.Max(memory)/megabyte, "peak-MB")
	})
}

// references asks find_references, and returns the reply as it was sent.
func (c *client) references(root, name, relation string) (reply string, elapsed time.Duration) {
	arguments := object{"path": root, "name": name, "relation": relation}
	raw, elapsed := c.request("tools/call", object{"name": "find_references", "arguments": arguments})
	if strings.Contains(string(raw), `"isError":true`) {
		c.tb.Fatalf("%v: %s", arguments, raw)
	}
	return string(raw), elapsed
}

// BenchmarkGraphEdit times the first call of callers after a file has got a new call, which must be in the answer.
func BenchmarkGraphEdit(b *testing.B) {
	const rounds = 50
	eachCorpus(b, func(b *testing.B, root string) {
		d := newDraft(b, root, 1)
		const inC, inJava = "void edited(void) { %s(); }", "class Edited { void f() { %s(); } }"
		form := map[string]string{".go": "func edited() { %s() }", ".c": inC, ".h": inC, ".java": inJava}[filepath.Ext(d.paths[0])]
		server := ourIndexer(b).serveGraph(b, root)
		defer server.close()
		var times samples
		for b.Loop() {
			for range rounds {
				d.edits++
				name := marker(d.edits)
				must(b, os.WriteFile(d.paths[0], fmt.Appendf(slices.Clip(d.texts[0]), "\n"+cmp.Or(form, "%s()")+"\n", name), 0o600))
				reply, elapsed := server.references(root, name, "callers")
				if !strings.Contains(reply, ": 1 call") {
					b.Fatalf("the edit is not in the answer: %s", reply)
				}
				times = append(times, milliseconds(elapsed))
			}
		}
		reportLatency(b, "mcp", times)
	})
}

// BenchmarkGraphNames times, in a running server, the questions that BENCH_REFERENCES lists as RELATION:NAME, such as
// callers:kmalloc. It reports the first call apart, and fails unless the total is exact.
func BenchmarkGraphNames(b *testing.B) {
	const rounds = 20
	if os.Getenv("BENCH_REFERENCES") == "" {
		b.Skip("BENCH_REFERENCES is not set")
	}
	eachCorpus(b, func(b *testing.B, root string) {
		server := ourIndexer(b).serveGraph(b, root)
		defer server.close()
		for question := range strings.FieldsSeq(os.Getenv("BENCH_REFERENCES")) {
			b.Run(question, func(b *testing.B) {
				relation, name, _ := strings.Cut(question, ":")
				var times samples
				for server.tb = b; b.Loop(); {
					for range rounds {
						reply, elapsed := server.references(root, name, relation)
						if strings.Contains(reply, ": at least") || strings.Contains(reply, ": 0 ") {
							b.Fatalf("no exact total: %.300s", reply)
						}
						times = append(times, milliseconds(elapsed))
					}
				}
				reportLatency(b, "mcp", times[1:])
				b.ReportMetric(times[0], "first-ms")
			})
		}
		server.tb = b
	})
}

// storeGraph returns the home of our index of a root, after completing its code graph.
func (x indexer) storeGraph(tb testing.TB, root string) (home string) {
	home = x.home(tb, root)
	outputOf(tb, isolated(home, x.binary, "index", root, "--graph"))
	return home
}

// serveGraph starts a server that has a root's index and code graph open.
func (x indexer) serveGraph(tb testing.TB, root string) *client {
	x.storeGraph(tb, root)
	server := x.serve(tb, root)
	server.references(root, "open_the_graph", "callers")
	return server
}
