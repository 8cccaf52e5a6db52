package bench

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

// grepPatterns are rare and common literals, expressions with a literal, and expressions with none.
var grepPatterns = [][]string{
	{"vfs_read"}, {"spin_lock_irqsave"}, {"no_such_name_anywhere"}, {"-F", "sizeof(*"}, {"-w", "err"},
	{"-i", "deadlock"}, {"-l", "static"}, {"-c", "return"}, {"-C3", "TODO"}, {"--json", "timeout_ms"},
	{`\w+_lock\(&\w+->mutex\)`}, {`TODO|FIXME|XXX|HACK|BUG:`}, {`^#include <linux/(mm|fs)\.h>`}, {"-o", `CONFIG_\w+_DEBUG`}, {`struct \w+_ops \{`},
	{"-t", "c", `copy_(to|from)_user`}, {"-U", `else\n\s+goto`}, {`[A-Z]{12,}\d{3}`}, {`\b\w{40}\s+\w{20}\b`}, {`[a-f0-9]{32}`},
}

// withoutLiteral is how many of the last grepPatterns have no literal.
const withoutLiteral = 3

// grepper is a command that takes ripgrep's flags.
type grepper struct {
	name, home string
	command    []string
}

// BenchmarkGrep times whole commands, with their output read from a pipe: beside ripgrep with no index and with a
// stored one, and with a server running beside ripgrep and tgrep's server.
func BenchmarkGrep(b *testing.B) {
	eachCorpus(b, func(b *testing.B, root string) {
		ours := ourIndexer(b)
		in := func(home string) grepper { return grepper{"sindexer", home, []string{ours.binary, "grep"}} }
		ripgrep := grepper{"ripgrep", b.TempDir(), []string{required(b, "BENCH_RIPGREP")}}
		b.Run("no-index", func(b *testing.B) { compareGreps(b, root, in(b.TempDir()), ripgrep) })
		b.Run("stored", func(b *testing.B) { compareGreps(b, root, in(ours.home(b, root)), ripgrep) })
		b.Run("server", func(b *testing.B) {
			server := ours.serveGraph(b, root)
			defer server.close()
			sides := []grepper{in(ours.home(b, root)), ripgrep}
			if tgrep := os.Getenv("BENCH_TGREP"); tgrep != "" {
				sides = append(sides, serveTgrep(b, tgrep, root))
			}
			for _, side := range sides { // both servers fill caches
				for _, pattern := range grepPatterns {
					side.time(b, pattern, root)
				}
			}
			compareGreps(b, root, sides...)
		})
	})
}

func serveTgrep(b *testing.B, binary, root string) grepper {
	home := b.TempDir()
	outputOf(b, isolated(home, binary, "index", root, "--index-path", home))
	server := isolated(home, binary, "serve", root, "--index-path", home)
	must(b, server.Start())
	b.Cleanup(func() { _, _ = server.Process.Kill(), server.Wait() })
	for !bytes.Contains(outputOf(b, isolated(home, binary, "status", root, "--index-path", home)), []byte("Port:")) {
		time.Sleep(100 * time.Millisecond)
	}
	return grepper{"tgrep", home, []string{binary, "--index-path", home}}
}

func compareGreps(b *testing.B, root string, sides ...grepper) {
	times, lines := map[[2]int]samples{}, map[[2]int]lineCounter{}
	for b.Loop() {
		for p, pattern := range grepPatterns {
			for s, side := range sides {
				elapsed, printed := side.time(b, pattern, root)
				times[[2]int{p, s}], lines[[2]int{p, s}] = append(times[[2]int{p, s}], elapsed), printed
			}
		}
	}
	b.ReportMetric(0, "ns/op")
	for s := 1; s < len(sides); s++ {
		var logs samples
		name, table := sides[s].name, ""
		for p, pattern := range grepPatterns {
			ours, theirs := times[[2]int{p, 0}].median(), times[[2]int{p, s}].median()
			logs = append(logs, math.Log(theirs/ours))
			table += fmt.Sprintf("%-36s sindexer %7.1f ms %7d lines, %s %7.1f ms %7d lines: %.2f\n",
				strings.Join(pattern, " "), ours, lines[[2]int{p, 0}], name, theirs, lines[[2]int{p, s}], theirs/ours)
		}
		fmt.Print(table) // a benchmark's log is cut after ten lines
		b.ReportMetric(math.Exp(logs.mean()), name+"/sindexer")
		b.ReportMetric(math.Exp(logs[:len(logs)-withoutLiteral].mean()), name+"/sindexer-literal")
		b.ReportMetric(math.Exp(slices.Min(logs)), name+"/sindexer-worst")
	}
}

type lineCounter int

func (c *lineCounter) Write(text []byte) (int, error) {
	*c += lineCounter(bytes.Count(text, []byte("\n")))
	return len(text), nil
}

func (g grepper) time(tb testing.TB, pattern []string, root string) (ms float64, lines lineCounter) {
	cmd := isolated(g.home, g.command[0], slices.Concat(g.command[1:], []string{"-n"}, pattern, []string{root})...)
	cmd.Stdout = &lines
	start := time.Now()
	if err := cmd.Run(); err != nil && cmd.ProcessState.ExitCode() != 1 {
		tb.Fatalf("%s: %v", cmd, err)
	}
	return milliseconds(time.Since(start)), lines
}
