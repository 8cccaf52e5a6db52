package hnsw

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/RoaringBitmap/roaring/v2"
	"pgregory.net/rapid"
)

func TestExactSearchEqualsBruteForce(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		random := seeded(rapid.Uint64().Draw(r, "seed"))
		rows := scattered(random, rapid.IntRange(1, 700).Draw(r, "rows"), rapid.IntRange(1, 70).Draw(r, "dimensions"))
		x := indexOf(rows)
		for _, id := range rapid.SliceOf(rapid.Uint32Range(0, 800)).Draw(r, "deleted") {
			x.Delete(id)
		}
		var allowed *roaring.Bitmap
		if rapid.Bool().Draw(r, "filtered") {
			allowed = roaring.BitmapOf(rapid.SliceOf(rapid.Uint32()).Draw(r, "allowed")...)
			allowed.AddRange(rapid.Uint64Range(0, 800).Draw(r, "from"), rapid.Uint64Range(0, 1600).Draw(r, "to"))
		}
		query, k := near(random, rows[0], 1), rapid.IntRange(0, 800).Draw(r, "k")
		got, want := reopen(t, encoded(x)).Search(query, k, allowed), bruteForce(x, query, k, allowed)
		if !slices.Equal(got, want) {
			r.Fatalf("got %v, want %v", got, want)
		}
	})
}

// topicIndex has enough rows for Search to walk the graph. They come in runs of one topic, as chunks of a folder do.
var topicIndex = sync.OnceValues(func() ([]byte, error) {
	x := indexOf(topicRows(seeded(1), 24_000))
	err := x.Link(context.Background(), 0)
	return encoded(x), err
})

func topicRows(random *rand.Rand, count int) [][]float32 {
	topics := scattered(seeded(7), 40, 24)
	rows := make([][]float32, count)
	for i := range rows {
		rows[i] = near(random, topics[i*len(topics)/count], 0.7)
	}
	return rows
}

func openTopicIndex(t *testing.T) *Index {
	data, err := topicIndex()
	if err != nil {
		t.Fatal(err)
	}
	return reopen(t, data)
}

func everyNth(n, count int) *roaring.Bitmap {
	rows := roaring.New()
	for id := 0; id < count; id += n {
		rows.AddInt(id)
	}
	return rows
}

func firstRows(count int) *roaring.Bitmap { return everyNth(1, count) }

// checkRecall also checks that the results are k wanted rows, in order, with their true similarities.
func checkRecall(t *testing.T, x *Index, queries [][]float32, k, effort int, allowed *roaring.Bitmap) {
	t.Helper()
	hits := 0
	for _, query := range queries {
		got, want := x.SearchWithEffort(query, k, effort, allowed), x.SearchWithEffort(query, k, x.Len(), allowed)
		found := roaring.New()
		for _, result := range got {
			found.Add(result.ID)
			hits += oneIf(result.Similarity >= want[k-1].Similarity)
		}
		if allowed != nil {
			found.And(allowed)
		}
		if len(got) != k || !slices.Equal(got, bruteForce(x, query, k, found)) {
			t.Fatalf("malformed results %v", got)
		}
	}
	if recall := float64(hits) / float64(k*len(queries)); recall < 0.95 {
		t.Errorf("recall is %.3f", recall)
	}
}

func TestRecallUnderFilters(t *testing.T) {
	x, queries := openTopicIndex(t), topicRows(seeded(2), 80)
	for name, allowed := range map[string]*roaring.Bitmap{
		"none": nil, "half": everyNth(2, x.Len()), "a third": everyNth(3, x.Len()), "narrow": everyNth(300, x.Len()),
		"half of the topics": firstRows(x.Len() / 2), "most topics": firstRows(x.Len() * 9 / 10), "one": firstRows(600),
	} {
		t.Run(name, func(t *testing.T) {
			checkRecall(t, x, queries, 10, 40, allowed)
			checkRecall(t, x, queries, 50, minDefaultEffort, allowed)
		})
	}
}

func TestRecallAfterDeletes(t *testing.T) {
	x, queries := openTopicIndex(t), topicRows(seeded(2), 80)
	x.Delete(x.entry)
	for id := range uint32(x.Len()) {
		if id%3 == 0 || id < 5000 {
			x.Delete(id)
		}
	}
	checkRecall(t, x, queries, 10, 40, nil)
	for id := range uint32(x.Len()) {
		x.Delete(id)
	}
	if got := x.Search(queries[0], 10, nil); len(got) > 0 {
		t.Errorf("found deleted rows: %v", got)
	}
}

func TestRecallAfterInserts(t *testing.T) {
	x, random := openTopicIndex(t), seeded(3)
	newTopic := scattered(random, 1, x.Dimensions())[0]
	queries := topicRows(random, 40)
	for range 40 {
		queries = append(queries, near(random, newTopic, 0.7))
	}
	for range 3 {
		for range 300 {
			x.Add(near(random, newTopic, 0.7))
		}
		checkRecall(t, x, queries, 10, 40, nil)
		checkRecall(t, x, queries, 10, 40, everyNth(2, x.Len()))
		checkRecall(t, link(t, x), queries, 10, 40, nil)
	}
}

func TestWalksOnlyWhereThatIsFaster(t *testing.T) {
	x := openTopicIndex(t)
	walks := func(allowed *roaring.Bitmap) bool {
		s := search{index: x, allowed: allowed, query: x.query(5), k: 10}
		return s.walkGraph(minDefaultEffort)
	}
	if !walks(nil) || !walks(firstRows(x.Len()*3/4)) {
		t.Error("scanned most of the index")
	}
	if walks(everyNth(20, x.Len())) {
		t.Error("walked under a narrow filter")
	}
}

func TestConcurrentSearchesAgree(t *testing.T) {
	x := openTopicIndex(t)
	var group sync.WaitGroup
	for _, query := range topicRows(seeded(4), 8) {
		want := x.Search(query, 20, nil)
		group.Go(func() {
			for range 20 {
				if got := x.Search(query, 20, nil); !slices.Equal(got, want) {
					t.Errorf("got %v, want %v", got, want)
				}
			}
		})
	}
	group.Wait()
}

func TestExtremeArguments(t *testing.T) {
	x, query := openTopicIndex(t), topicRows(seeded(5), 1)[0]
	for _, c := range []struct{ k, effort, want int }{
		{-1, 10, 0}, {5, -1, 5}, {5, math.MaxInt, 5}, {math.MaxInt, 1, x.Len()},
	} {
		if got := len(x.SearchWithEffort(query, c.k, c.effort, nil)); got != c.want {
			t.Errorf("k %d, effort %d: %d results, want %d", c.k, c.effort, got, c.want)
		}
	}
	if got := x.Search(query, 5, roaring.New()); len(got) > 0 {
		t.Errorf("an empty filter let through %v", got)
	}
	if got := link(t, New(len(query))).Search(query, 5, nil); len(got) > 0 {
		t.Errorf("an empty index has %v", got)
	}
}
