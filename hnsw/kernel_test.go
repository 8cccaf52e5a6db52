package hnsw

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestCosinesEqualPortable(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		stride := rowAlignment * rapid.IntRange(1, MaxDimensions/rowAlignment).Draw(t, "lines")
		const rows = 6
		offset := rapid.IntRange(0, 63).Draw(t, "offset")
		random := seeded(rapid.Uint64().Draw(t, "seed"))
		codes := make([]int8, offset+rows*stride)[offset:]
		for i := range codes {
			codes[i] = int8(random.IntN(2*maxCode+1) - maxCode)
		}
		for i := range stride { // The extremes, which would overflow a lane first.
			codes[i], codes[stride+i] = maxCode, -maxCode
		}
		scales := rapid.SliceOfN(rapid.Float32Range(1e-4, 1), rows, rows).Draw(t, "scales")
		v := vectors{stride: stride, codes: codes, scales: scales}
		query := v.query(rapid.Uint32Range(0, rows-1).Draw(t, "query"))
		ids := rapid.SliceOfN(rapid.Uint32Range(0, rows-1), 0, 40).Draw(t, "ids")
		got, want := make([]float32, len(ids)+1), make([]float32, len(ids)+1)
		cosines(got, query, &v, ids)
		cosinesPortable(want, query.codes, codes, ids, scales, query.scale)
		if !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestMaxMagnitudeEqualsPortable(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		vector := scattered(seeded(rapid.Uint64().Draw(t, "seed")), 1, rapid.IntRange(1, 300).Draw(t, "length"))[0]
		special := rapid.SampledFrom([]float64{0, -9, 1e-40, math.Inf(-1), math.NaN()}).Draw(t, "special")
		vector[rapid.IntRange(0, len(vector)-1).Draw(t, "place")] = float32(special)
		if got, want := maxMagnitude(vector), maxMagnitudePortable(vector); got != want {
			t.Fatalf("got %#x, want %#x", got, want)
		}
	})
}

func TestScaleToCodesEqualsPortable(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		random := seeded(rapid.Uint64().Draw(t, "seed"))
		vector := make([]float32, rapid.IntRange(0, 300).Draw(t, "length"))
		for i := range vector {
			vector[i] = float32(random.IntN(2*maxCode+1) - maxCode)
		}
		// A factor of one half makes every odd component a tie.
		factor := rapid.OneOf(rapid.Just[float32](0.5), rapid.Float32Range(0.01, 1)).Draw(t, "factor")
		got, want := make([]int8, len(vector)+1), make([]int8, len(vector)+1)
		scaleToCodes(got, vector, factor)
		scaleToCodesPortable(want, vector, factor)
		if !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
