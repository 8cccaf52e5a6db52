package hnsw

import (
	"bytes"
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/RoaringBitmap/roaring/v2"
)

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

// near returns the centre plus Gaussian noise.
func near(random *rand.Rand, centre []float32, spread float32) []float32 {
	vector := slices.Clone(centre)
	for i := range vector {
		vector[i] += spread * float32(random.NormFloat64())
	}
	return vector
}

func scattered(random *rand.Rand, count, dimensions int) [][]float32 {
	rows := make([][]float32, count)
	for i := range rows {
		rows[i] = near(random, make([]float32, dimensions), 1)
	}
	return rows
}

func indexOf(rows [][]float32) *Index {
	x := New(len(rows[0]))
	for _, row := range rows {
		x.Add(row)
	}
	return x
}

func link(t testing.TB, x *Index) *Index {
	t.Helper()
	if err := x.Link(t.Context(), 2); err != nil {
		t.Fatal(err)
	}
	return x
}

func encoded(x *Index) []byte { return bytes.Join(x.Encode(), nil) }

func reopen(t testing.TB, data []byte) *Index {
	t.Helper()
	x, err := Open(data)
	if err != nil {
		t.Fatal(err)
	}
	return x
}

// bruteForce scores and sorts every wanted row.
func bruteForce(x *Index, vector []float32, k int, allowed *roaring.Bitmap) []Result {
	query := NewQuery(vector)
	var all []Result
	for id := range uint32(x.Len()) {
		if !x.deleted.has(id) && (allowed == nil || allowed.Contains(id)) {
			all = append(all, Result{id, x.Similarity(query, id)})
		}
	}
	slices.SortFunc(all, func(a, b Result) int {
		return cmp.Or(cmp.Compare(b.Similarity, a.Similarity), cmp.Compare(a.ID, b.ID))
	})
	return all[:min(k, len(all))]
}
