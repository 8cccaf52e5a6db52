package bench

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"sindexer/internal/files/gitobject/gittest"
)

// BenchmarkSibling indexes a new checkout of a corpus beside the index of another, and then alone.
func BenchmarkSibling(b *testing.B) {
	eachCorpus(b, func(b *testing.B, corpus string) {
		first := gittest.New(b)
		first.Git("--work-tree", corpus, "add", "--all", "--force")
		first.Git("commit", "--quiet", "--message", "corpus")
		first.Git("reset", "--quiet", "--hard")
		worktree, clone := filepath.Join(b.TempDir(), "worktree"), filepath.Join(b.TempDir(), "clone")
		first.Git("worktree", "add", "--quiet", worktree)
		first.Git("clone", "--quiet", ".", clone)
		for _, root := range []string{worktree, clone} {
			name := filepath.Base(root)
			b.Run(name, func(b *testing.B) { compareWithCold(b, first.Dir, root) })
			b.Run(name+"-graph", func(b *testing.B) { compareWithCold(b, first.Dir, root, "--graph") })
		}
	})
}

func compareWithCold(b *testing.B, first, root string, flags ...string) {
	binary, home := sindexerBinary(b), b.TempDir()
	index := func(home, root string) (seconds, newBytes float64) {
		before, start := distinctBytes(b, home), time.Now()
		outputOf(b, isolated(home, binary, append([]string{"index", root}, flags...)...))
		return time.Since(start).Seconds(), distinctBytes(b, home) - before
	}
	index(home, first)
	readAll(b, root)
	var beside, cold, disk samples
	for b.Loop() {
		seconds, newBytes := index(home, root)
		outputOf(b, isolated(home, binary, "clear", root))
		empty := b.TempDir()
		coldSeconds, coldBytes := index(empty, root)
		must(b, os.RemoveAll(empty))
		beside, cold, disk = append(beside, seconds), append(cold, coldSeconds), append(disk, newBytes/coldBytes)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(beside.median(), "sibling-s")
	b.ReportMetric(cold.median(), "cold-s")
	b.ReportMetric(beside.median()/cold.median(), "time/cold")
	b.ReportMetric(slices.Max(disk), "disk/cold")
}

// distinctBytes counts a file with several names once.
func distinctBytes(tb testing.TB, dir string) (total float64) {
	var seen []fs.FileInfo
	eachFile(tb, dir, func(path string) {
		info, err := os.Stat(path)
		must(tb, err)
		if !slices.ContainsFunc(seen, func(other fs.FileInfo) bool { return os.SameFile(info, other) }) {
			seen, total = append(seen, info), total+float64(info.Size())
		}
	})
	return total
}
