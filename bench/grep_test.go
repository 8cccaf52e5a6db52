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

// grepper is a command that takes ripgrep's flags, and what it has taken and printed for each pattern.
type grepper struct {
	name, home string
	command    []string
	times      []samples
	lines      []lineCounter
}

func newGrepper(name, home string, command ...string) *grepper {
	return &grepper{name, home, command, make([]samples, len(grepPatterns)), make([]lineCounter, len(grepPatterns))}
}

// BenchmarkGrep times whole commands, with their output read from a pipe: beside ripgrep with no index and with a
// stored one, and with a server running beside ripgrep and tgrep's server.
func BenchmarkGrep(b *testing.B) {
	eachCorpus(b, func(b *testing.B, root string) {
		ours, ripgrep := ourIndexer(b), required(b, "BENCH_RIPGREP")
		besideRipgrep := func(b *testing.B, home string) (us *grepper) {
			us, them := newGrepper("sindexer", home, ours.binary, "grep"), newGrepper("ripgrep", home, ripgrep)
			newGrepper("", home, ours.binary, "grep").round(b, root) // a server fills its filters
			for b.Loop() {
				us.round(b, root)
				them.round(b, root)
			}
			them.report(b, us)
			return us
		}
		b.Run("no-index", func(b *testing.B) { besideRipgrep(b, b.TempDir()) })
		b.Run("stored", func(b *testing.B) { besideRipgrep(b, ours.home(b, root)) })
		b.Run("server", func(b *testing.B) {
			server := ours.serveGraph(b, root)
			us := besideRipgrep(b, ours.home(b, root))
			// tgrep's watcher hears of every file that is opened, which slows the others, so the servers take turns.
			if server.close(); os.Getenv("BENCH_TGREP") != "" {
				them := serveTgrep(b, os.Getenv("BENCH_TGREP"), root)
				newGrepper("", them.home, them.command...).round(b, root) // it fills its cache
				for range us.times[0] {
					them.round(b, root)
				}
				them.report(b, us)
			}
		})
	})
}

func serveTgrep(b *testing.B, binary, root string) *grepper {
	home := b.TempDir()
	outputOf(b, isolated(home, binary, "index", root, "--index-path", home))
	server := isolated(home, binary, "serve", root, "--index-path", home)
	must(b, server.Start())
	b.Cleanup(func() { _, _ = server.Process.Kill(), server.Wait() })
	for !bytes.Contains(outputOf(b, isolated(home, binary, "status", root, "--index-path", home)), []byte("Port:")) {
		time.Sleep(100 * time.Millisecond)
	}
	return newGrepper("tgrep", home, binary, "--index-path", home)
}

// report compares a rival with sindexer.
func (g *grepper) report(b *testing.B, us *grepper) {
	var logs samples
	for p, pattern := range grepPatterns {
		ours, theirs := us.times[p].median(), g.times[p].median()
		logs = append(logs, math.Log(theirs/ours))
		// A benchmark's log is cut after ten lines.
		fmt.Printf("%-36s sindexer %7.1f ms %7d lines, %s %7.1f ms %7d lines: %.2f\n",
			strings.Join(pattern, " "), ours, us.lines[p], g.name, theirs, g.lines[p], theirs/ours)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(math.Exp(logs.mean()), g.name+"/sindexer")
	b.ReportMetric(math.Exp(logs[:len(logs)-withoutLiteral].mean()), g.name+"/sindexer-literal")
	b.ReportMetric(math.Exp(slices.Min(logs)), g.name+"/sindexer-worst")
}

type lineCounter int

func (c *lineCounter) Write(text []byte) (int, error) {
	*c += lineCounter(bytes.Count(text, []byte("\n")))
	return len(text), nil
}

// round runs each pattern once.
func (g *grepper) round(tb testing.TB, root string) {
	for p, pattern := range grepPatterns {
		cmd := isolated(g.home, g.command[0], slices.Concat(g.command[1:], []string{"-n"}, pattern, []string{root})...)
		g.lines[p], cmd.Stdout = 0, &g.lines[p]
		start := time.Now()
		if err := cmd.Run(); err != nil && cmd.ProcessState.ExitCode() != 1 {
			tb.Fatalf("%s: %v", cmd, err)
		}
		g.times[p] = append(g.times[p], milliseconds(time.Since(start)))
	}
}
