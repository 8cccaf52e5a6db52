//go:build unix

package vectors

import (
	"fmt"
	"slices"
	"sort"
	"testing"
)

const (
	neighbours = 10
	maxEffort  = 640
	rounds     = 15
)

// BenchmarkRivals compares build time, size, and queries per second at equal recall.
func BenchmarkRivals(b *testing.B) {
	d := loadDataset(b)
	python := newDriver(b, d)
	truth := python.start(b, "exact", neighbours).search(0).IDs
	engines := []engine{
		startOurs(b, d, neighbours), python.start(b, "hnswlib", neighbours), python.start(b, "usearch", neighbours),
	}
	b.Run("build", func(b *testing.B) {
		b.Logf("%d rows of %d dimensions", len(d.rows), len(d.rows[0]))
		reportBuilds(b, engines)
	})
	// The lower target keeps in the comparison an engine whose quantisation rules out the higher.
	for _, target := range []float64{0.95, 0.90} {
		b.Run(fmt.Sprintf("recall=%.2f", target), func(b *testing.B) {
			var sides []*side
			for i, e := range engines {
				effort, recall := leastEffort(target, func(effort int) float64 { return d.recall(e.search(effort).IDs, truth) })
				if recall >= target {
					sides = append(sides, &side{engine: e, effort: effort, recall: recall})
					continue
				}
				b.Logf("%-8s reaches a recall of only %.4f at effort %d", e.name, recall, effort)
				if i == 0 {
					b.FailNow()
				}
			}
			compareQueries(b, sides)
		})
	}
}

// reportBuilds takes our engine first.
func reportBuilds(b *testing.B, engines []engine) {
	ours := engines[0].build
	for i, e := range engines {
		b.Logf("%-8s %.1f s (%.1f s CPU), %.1f MB", e.name, e.build.Wall, e.build.CPU, float64(e.build.Bytes)/1e6)
		if i > 0 {
			b.ReportMetric(e.build.Wall/ours.Wall, "speed/"+e.name)
			b.ReportMetric(float64(ours.Bytes)/float64(e.build.Bytes), "size/"+e.name)
		}
	}
	b.ReportMetric(0, "ns/op")
}

// leastEffort finds the least effort that reaches the target, by doubling and then bisection, or gives up at
// maxEffort.
func leastEffort(target float64, recallAt func(effort int) float64) (effort int, recall float64) {
	for effort = neighbours; ; effort *= 2 {
		if recall = recallAt(effort); recall >= target {
			break
		}
		if effort >= maxEffort {
			return effort, recall
		}
	}
	effort = neighbours + sort.Search(effort-neighbours, func(i int) bool { return recallAt(neighbours+i) >= target })
	return effort, recallAt(effort)
}

// side is an engine at its least effort that reaches a target.
type side struct {
	engine
	effort    int
	recall    float64
	wall, cpu []float64 // Seconds for all queries, per round.
}

// compareQueries times the sides in turn. Ours is the first.
func compareQueries(b *testing.B, sides []*side) {
	for b.Loop() {
		for range rounds {
			for _, s := range sides {
				spent := s.search(s.effort)
				s.wall, s.cpu = append(s.wall, spent.Wall), append(s.cpu, spent.CPU)
			}
		}
	}
	for i, s := range sides {
		b.Logf("%-8s effort %d, recall %.4f: %.0f queries/s (%.1f µs CPU each)",
			s.name, s.effort, s.recall, queryCount/median(s.wall), median(s.cpu)/queryCount*1e6)
		if i > 0 {
			b.ReportMetric(median(s.wall)/median(sides[0].wall), "speed/"+s.name)
		}
	}
	b.ReportMetric(0, "ns/op")
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
