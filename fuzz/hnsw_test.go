package fuzz

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"github.com/RoaringBitmap/roaring/v2"

	"sindexer/hnsw"
)

// FuzzVectorIndex checks that whatever hnsw.Open accepts can be searched and extended.
func FuzzVectorIndex(f *testing.F) {
	for _, rows := range []int{0, 3, 100} { // At the least effort, 100 rows are enough for a walk.
		x := hnsw.New(2)
		for i := range rows {
			sin, cos := math.Sincos(float64(i % 90))
			x.Add([]float32{float32(sin), float32(cos)})
		}
		if err := x.Link(f.Context(), 1); err != nil {
			f.Fatal(err)
		}
		f.Add(bytes.Join(x.Encode(), nil))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		original := slices.Clone(data)
		x, err := hnsw.Open(data)
		if err != nil {
			return
		}
		query := slices.Repeat([]float32{1}, x.Dimensions())
		search := func() {
			for _, result := range slices.Concat(
				x.SearchWithEffort(query, 1, 1, nil), x.Search(query, 5, roaring.BitmapOf(0, 2, 99, 1<<31)),
			) {
				x.Vector(result.ID, nil) // Panics unless the row exists.
			}
		}
		search()
		x.Delete(0)
		x.Add(query)
		if err := x.Link(t.Context(), 1); err != nil {
			t.Fatal(err)
		}
		search()
		if !bytes.Equal(data, original) {
			t.Fatal("the opened bytes were written")
		}
	})
}
