package bench

import (
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

const megabyte = 1e6

// samples are repeated measurements of one quantity.
type samples []float64

// percentile is by nearest rank.
func (s samples) percentile(p float64) float64 {
	return slices.Sorted(slices.Values(s))[int(math.Ceil(p*float64(len(s))/100))-1]
}

func (s samples) median() float64 { return s.percentile(50) }

func (s samples) mean() float64 {
	sum := 0.0
	for _, x := range s {
		sum += x
	}
	return sum / float64(len(s))
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// searcher runs one query, and says whether it found anything and how long it took.
type searcher func(query string) (found bool, elapsed time.Duration)

// timeQueries returns each query's milliseconds. A tool that finds next to nothing has no index, and its speed
// would mean nothing.
func timeQueries(tb testing.TB, search searcher, queries []string) samples {
	tb.Helper()
	times, answered := make(samples, len(queries)), 0
	for i, query := range queries {
		found, elapsed := search(query)
		times[i] = milliseconds(elapsed)
		if found {
			answered++
		}
	}
	if answered*4 < len(queries) {
		tb.Fatalf("only %d of %d queries found anything", answered, len(queries))
	}
	return times
}

// side is one tool in a comparison.
type side struct {
	name   string
	search searcher
}

// compare times the sides in turn, after a pass that warms each. The first side is sindexer.
func compare(b *testing.B, queries []string, sides ...side) {
	for _, s := range sides {
		timeQueries(b, s.search, queries)
	}
	times := make([]samples, len(sides))
	for b.Loop() {
		for i, s := range sides {
			times[i] = append(times[i], timeQueries(b, s.search, queries)...)
		}
	}
	for i, s := range sides {
		reportLatency(b, s.name, times[i])
		if i > 0 {
			reportRatio(b, s.name, times[i], times[0])
			b.ReportMetric(times[i].percentile(99)/times[0].percentile(99), s.name+"/sindexer-p99")
		}
	}
}

func reportLatency(b *testing.B, name string, times samples) {
	b.ReportMetric(0, "ns/op") // hides the time of a whole round, which mixes the sides
	b.ReportMetric(times.median(), name+"-p50-ms")
	b.ReportMetric(times.percentile(99), name+"-p99-ms")
}

// reportRatio says how many times as long a rival takes.
func reportRatio(b *testing.B, rival string, theirs, ours samples) {
	b.ReportMetric(theirs.median()/ours.median(), rival+"/sindexer")
}

// watchMemory samples a process's anonymous resident memory, which leaves out mapped files, until the function
// that it returns is called. That gives the peak in bytes, or 0 on a system without Linux's /proc.
func watchMemory(pid int) (peak func() float64) {
	stop, result := make(chan struct{}), make(chan float64)
	go func() {
		most := 0.0
		for tick := time.Tick(10 * time.Millisecond); ; {
			select {
			case <-tick:
				most = max(most, anonymousBytes(pid))
			case <-stop:
				result <- most
				return
			}
		}
	}()
	return func() float64 {
		close(stop)
		return <-result
	}
}

func anonymousBytes(pid int) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid)) // the process may have just ended
	_, value, _ := strings.Cut(string(status), "RssAnon:")
	var kibibytes float64
	if _, err := fmt.Sscan(value, &kibibytes); err != nil {
		return 0
	}
	return kibibytes * 1024
}

// eachFile visits the regular files under dir.
func eachFile(tb testing.TB, dir string, visit func(path string)) {
	must(tb, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			visit(path)
		}
		return err
	}))
}

func folderBytes(tb testing.TB, dir string) (total float64) {
	eachFile(tb, dir, func(path string) {
		info, err := os.Stat(path)
		must(tb, err)
		total += float64(info.Size())
	})
	return total
}

func TestPercentileIsByNearestRank(t *testing.T) {
	for p, want := range map[float64]float64{1: 10, 50: 20, 51: 30, 99: 40} {
		if got := (samples{40, 10, 30, 20}).percentile(p); got != want {
			t.Errorf("percentile %v is %v, want %v", p, got, want)
		}
	}
}
