package hnsw

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// checkGraph fails unless the links are well formed and every linked, live row can be reached from the entry.
func checkGraph(t rapid.TB, x *Index) {
	reached := bitset(nil).grown(x.Len())
	if x.entry != noRow {
		x.markReachable(reached, x.entry)
	}
	for id := range uint32(x.linked()) {
		if !reached.has(id) && !x.deleted.has(id) {
			t.Fatalf("row %d cannot be reached", id)
		}
		if duplicate, ok := x.duplicateAfter(id); ok && reached.has(id) {
			reached.add(duplicate)
		}
		for level := range levelOf(id) + 1 {
			links := x.used(x.links(id, level))
			for i, target := range links {
				if target == id || levelOf(target) < level || slices.Contains(links[:i], target) {
					t.Fatalf("row %d has the links %v on level %d", id, links, level)
				}
			}
		}
	}
}

func TestAnyHistoryKeepsTheGraphWhole(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		random := seeded(rapid.Uint64().Draw(r, "seed"))
		centres := scattered(random, 3, rapid.SampledFrom([]int{1, 2, 48}).Draw(r, "dimensions"))
		x := New(len(centres[0]))
		r.Repeat(map[string]func(*rapid.T){
			"add": func(r *rapid.T) {
				centre := rapid.SampledFrom(centres).Draw(r, "centre")
				spread := rapid.SampledFrom([]float32{0, 0.002, 0.05, 1}).Draw(r, "spread")
				for range rapid.IntRange(1, 80).Draw(r, "count") {
					x.Add(near(random, centre, spread))
				}
			},
			"delete": func(r *rapid.T) {
				for range rapid.IntRange(1, 40).Draw(r, "count") {
					x.Delete(random.Uint32N(uint32(x.Len() + 1)))
				}
			},
			"link":   func(r *rapid.T) { checkGraph(r, link(t, x)) },
			"reopen": func(*rapid.T) { x = reopen(t, encoded(x)) },
		})
	})
}

// Spokes are nearer to their hub than to each other, so each links only to the hub, which has no room for all.
func TestSpokesOfAHubStayReachable(t *testing.T) {
	const spokes = 300
	x := New(spokes + 1)
	for i := range spokes + 1 {
		vector := make([]float32, spokes+1)
		vector[i], vector[0] = 0.2, 1
		x.Add(vector)
		link(t, x)
	}
	checkGraph(t, x)
}

func TestRecallAmongDuplicates(t *testing.T) {
	for _, spread := range []float32{0, 0.01, 0.1} {
		t.Run(fmt.Sprint("spread ", spread), func(t *testing.T) {
			random := seeded(1)
			rows := topicRows(random, 4000)
			queries := topicRows(random, 100)
			for i := range 10 {
				for range 500 {
					rows = append(rows, near(random, rows[i*400], spread))
				}
				queries = append(queries, near(random, rows[i*400], 0.3))
			}
			x := link(t, indexOf(rows))
			checkGraph(t, x)
			checkRecall(t, x, queries, 10, minDefaultEffort, nil)
		})
	}
}

func TestDuplicatesOutliveTheirNode(t *testing.T) {
	x := openTopicIndex(t)
	first := x.AddFrom(x, 100)
	link(t, x).Delete(100)
	second := x.AddFrom(x, 100)
	got := link(t, x).Search(x.Vector(100, nil), 2, nil)
	if got[0].ID != first || got[1].ID != second {
		t.Errorf("got %v, want rows %d and %d", got, first, second)
	}
}

func TestGraphDoesNotDependOnWorkers(t *testing.T) {
	rows := topicRows(seeded(1), 2000)
	one, many := indexOf(rows), indexOf(rows)
	if err := errors.Join(one.Link(t.Context(), 1), many.Link(t.Context(), 7)); err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(encoded(one), encoded(many)) {
		t.Error("the graphs differ")
	}
}

// expiring is a context that ends after it has been asked a number of times.
type expiring struct {
	context.Context
	checks int
}

func (c *expiring) Err() error {
	if c.checks--; c.checks < 0 {
		return context.Canceled
	}
	return nil
}

func TestCancelledLinkChangesNothing(t *testing.T) {
	rows := topicRows(seeded(1), 600)
	x := link(t, indexOf(rows[:300]))
	for _, row := range rows {
		x.Add(row)
	}
	before := encoded(x)
	if err := x.Link(&expiring{t.Context(), 50}, 2); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want a cancellation", err)
	}
	if !bytes.Equal(encoded(x), before) {
		t.Error("the index changed")
	}
	checkGraph(t, link(t, x))
}
