package hnsw

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func floatCosine(a, b []float32) float64 {
	var ab, aa, bb float64
	for i := range a {
		x, y := float64(a[i]), float64(b[i])
		ab, aa, bb = ab+x*y, aa+x*x, bb+y*y
	}
	return ab / math.Sqrt(aa*bb)
}

func TestQuantisationKeepsCosines(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		random := seeded(rapid.Uint64().Draw(t, "seed"))
		zero := make([]float32, rapid.IntRange(1, MaxDimensions).Draw(t, "dimensions"))
		length := rapid.SampledFrom([]float32{1e-25, 1, 1e30}).Draw(t, "length")
		row := near(random, zero, length)
		query := near(random, row, length)
		x := indexOf([][]float32{row})
		if got, want := x.Similarity(NewQuery(query), 0), floatCosine(query, row); math.Abs(float64(got)-want) > 0.01 {
			t.Fatalf("similarity is %v, want %v", got, want)
		}
		stored := x.Vector(0, nil)
		if got := floatCosine(stored, row); got < 0.9998 {
			t.Fatalf("the stored vector has a cosine of %v with the original", got)
		}
		if x.Add(stored); !slices.Equal(x.row(0), x.row(1)) {
			t.Fatal("quantising again changed the codes")
		}
	})
}

func TestVectorIsOfUnitLength(t *testing.T) {
	got := indexOf([][]float32{{-5, 5, 5, -5}}).Vector(0, make([]float32, 9))
	if want := []float32{-0.5, 0.5, 0.5, -0.5}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestVectorsWithoutDirectionMatchNothing(t *testing.T) {
	for _, bad := range []float64{0, 1e-42, math.NaN(), math.Inf(1), math.Inf(-1)} {
		vector, good := make([]float32, 40), slices.Repeat([]float32{1}, 40)
		vector[3] = float32(bad)
		x := indexOf([][]float32{vector, good})
		x.AddFrom(x, 0)
		if got := link(t, x).Search(good, 5, nil); len(got) != 1 || got[0].ID != 1 {
			t.Errorf("%v as a row: got %v, want only row 1", bad, got)
		}
		if got := x.Search(vector, 5, nil); len(got) != 0 {
			t.Errorf("%v as a query: got %v", bad, got)
		}
	}
}

func TestAddFromCopiesExactly(t *testing.T) {
	source, target := indexOf(scattered(seeded(1), 5, 100)), New(100)
	source.Delete(3)
	id := target.AddFrom(source, 3)
	if !slices.Equal(target.Vector(id, nil), source.Vector(3, nil)) || target.deleted.has(id) {
		t.Error("the copy differs or is deleted")
	}
}

func TestWrongDimensionsPanic(t *testing.T) {
	x := indexOf([][]float32{{1, 2}})
	for name, call := range map[string]func(){
		"New(0)":     func() { New(0) },
		"New(8193)":  func() { New(MaxDimensions + 1) },
		"Add":        func() { x.Add([]float32{1}) },
		"AddFrom":    func() { New(3).AddFrom(x, 0) },
		"Search":     func() { x.Search([]float32{1, 2, 3}, 1, nil) },
		"Similarity": func() { x.Similarity(NewQuery(make([]float32, 100)), 0) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			call()
		})
	}
}

func BenchmarkQuantize(b *testing.B) {
	vector, row := scattered(seeded(1), 1, 256)[0], make([]int8, 256)
	for b.Loop() {
		quantize(row, vector)
	}
}
