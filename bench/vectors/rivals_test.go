//go:build unix

package vectors

import (
	"slices"
	"sort"
	"testing"
)

const (
	neighbours   = 10
	targetRecall = 0.95
	maxEffort    = 640
	rounds       = 15
)

// figures describe an engine at its least effort that reaches the target.
type figures struct {
	engine
	effort    int
	recall    float64
	wall, cpu []float64 // Seconds for all queries, per round.
}

// BenchmarkRivals compares build time, size, and queries per second at equal recall.
func BenchmarkRivals(b *testing.B) {
	d := loadDataset(b)
	python := newDriver(b, d)
	truth := python.start(b, "exact", neighbours).search(0).IDs
	var sides []*figures
	for _, e := range []engine{
		startOurs(b, d, neighbours), python.start(b, "hnswlib", neighbours), python.start(b, "usearch", neighbours),
	} {
		effort, recall := leastEffort(func(effort int) float64 { return d.recall(e.search(effort).IDs, truth) })
		sides = append(sides, &figures{engine: e, effort: effort, recall: recall})
	}
	for b.Loop() {
		for range rounds {
			for _, side := range sides {
				spent := side.search(side.effort)
				side.wall, side.cpu = append(side.wall, spent.Wall), append(side.cpu, spent.CPU)
			}
		}
	}
	b.Logf("%d rows of %d dimensions, %d queries", len(d.rows), len(d.rows[0]), len(d.queries))
	for _, side := range sides {
		side.report(b)
	}
	for _, rival := range sides[1:] {
		reportRatios(b, sides[0], rival)
	}
}

// leastEffort finds the least effort that reaches the target, by doubling and then bisection. For an engine that
// never does, it finds the least that comes within 0.005 of the engine's best.
func leastEffort(recallAt func(effort int) float64) (effort int, recall float64) {
	high, best := neighbours, recallAt(neighbours)
	for best < targetRecall && high < maxEffort {
		high *= 2
		best = recallAt(high)
	}
	goal := targetRecall
	if best < goal {
		goal = best - 0.005
	}
	effort = neighbours + sort.Search(high-neighbours, func(i int) bool { return recallAt(neighbours+i) >= goal })
	return effort, recallAt(effort)
}

func (f *figures) report(b *testing.B) {
	b.Logf("%-8s build %.1f s (%.1f s CPU), %.1f MB; effort %d: recall %.4f, %.0f queries/s (%.1f µs CPU each)",
		f.name, f.build.Wall, f.build.CPU, float64(f.build.Bytes)/1e6,
		f.effort, f.recall, queryCount/median(f.wall), median(f.cpu)/queryCount*1e6)
}

func reportRatios(b *testing.B, ours, rival *figures) {
	b.ReportMetric(rival.build.Wall/ours.build.Wall, "build-speed/"+rival.name)
	b.ReportMetric(float64(ours.build.Bytes)/float64(rival.build.Bytes), "size/"+rival.name)
	if min(ours.recall, rival.recall) < targetRecall {
		b.Logf("no speed ratio to %s: a side stays below a recall of %v", rival.name, targetRecall)
		return
	}
	b.ReportMetric(median(rival.wall)/median(ours.wall), "query-speed/"+rival.name)
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
