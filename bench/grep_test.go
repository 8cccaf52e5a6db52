package bench

import (
	"bytes"
	"math"
	"os"
	"os/exec"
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

// BenchmarkGrep times whole commands, with their output read from a pipe. Only tgrep has an index.
func BenchmarkGrep(b *testing.B) {
	eachCorpus(b, func(b *testing.B, root string) {
		home := b.TempDir()
		names, commands := []string{"sindexer", "ripgrep"}, [][]string{{sindexerBinary(b), "grep"}, {required(b, "BENCH_RIPGREP")}}
		if tgrep := os.Getenv("BENCH_TGREP"); tgrep != "" {
			outputOf(b, isolated(home, tgrep, "index", root, "--index-path", home))
			names, commands = append(names, "tgrep"), append(commands, []string{tgrep, "--index-path", home})
		}
		times := map[[2]int]samples{}
		for b.Loop() {
			for p, pattern := range grepPatterns {
				for c, command := range commands {
					cmd := isolated(home, command[0], slices.Concat(command[1:], []string{"-n"}, pattern, []string{root})...)
					elapsed, lines := timeGrep(b, cmd)
					if times[[2]int{p, c}] = append(times[[2]int{p, c}], elapsed); len(times[[2]int{p, c}]) == 1 {
						b.Logf("%s %s: %d lines", names[c], strings.Join(pattern, " "), lines)
					}
				}
			}
		}
		b.ReportMetric(0, "ns/op")
		for c := 1; c < len(commands); c++ {
			var logs samples
			for p, pattern := range grepPatterns {
				ours, theirs := times[[2]int{p, 0}].median(), times[[2]int{p, c}].median()
				logs = append(logs, math.Log(theirs/ours))
				b.Logf("%-36s sindexer %6.0f ms, %s %6.0f ms: %.2f", strings.Join(pattern, " "), ours, names[c], theirs, theirs/ours)
			}
			b.ReportMetric(math.Exp(logs.mean()), names[c]+"/sindexer")
			b.ReportMetric(math.Exp(slices.Min(logs)), names[c]+"/sindexer-worst")
		}
	})
}

type lineCounter int

func (c *lineCounter) Write(text []byte) (int, error) {
	*c += lineCounter(bytes.Count(text, []byte("\n")))
	return len(text), nil
}

func timeGrep(tb testing.TB, cmd *exec.Cmd) (ms float64, lines lineCounter) {
	cmd.Stdout = &lines
	start := time.Now()
	if err := cmd.Run(); err != nil && cmd.ProcessState.ExitCode() != 1 {
		tb.Fatalf("%s: %v", cmd, err)
	}
	return milliseconds(time.Since(start)), lines
}
