package hnsw

import (
	"slices"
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

func TestGraphRecall(t *testing.T) {
	rows := scattered(seeded(1), 12000, 16)
	x := link(t, indexOf(rows))
	for _, q := range scattered(seeded(2), 20, 16) {
		if got, want := x.Search(q, 5, nil), bruteForce(x, q, 5, nil); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}
