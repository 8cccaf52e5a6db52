package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// eachProcessor runs a test with each set of routines that this processor has, on the same numbers.
func eachProcessor(t *testing.T, test func(t *testing.T, normal func(count int) []float32)) {
	defer func(before *routines) { fastest = before }(fastest)
	for _, r := range supported() {
		fastest = &r
		random := rand.New(rand.NewPCG(1, 2))
		t.Run(r.name, func(t *testing.T) {
			test(t, func(count int) (values []float32) {
				for range count {
					values = append(values, float32(random.NormFloat64()))
				}
				return values
			})
		})
	}
}

func expectNear(t *testing.T, got float32, want, tolerance float64) {
	t.Helper()
	if math.IsNaN(float64(got)) || math.Abs(float64(got)-want) > tolerance {
		t.Fatalf("got %v, want %v", got, want)
	}
}

func dot(a, b []float32) (sum float64) {
	for i, x := range a {
		sum += float64(x) * float64(b[i])
	}
	return sum
}

func TestMatrix(t *testing.T) {
	const inputs, outputs, count = 192, 128, 7
	var first []float32
	eachProcessor(t, func(t *testing.T, normal func(int) []float32) {
		weights, biases, in := normal(inputs*outputs), normal(outputs), normal(count*inputs)
		in[5] = 40 // an outlier
		clear(in[inputs : 2*inputs])
		// These become the largest bytes throughout, which must not saturate a sum.
		clear(in[2*inputs : 3*inputs])
		clear(weights[:inputs])
		for i := 0; i < inputs; i += Block {
			in[2*inputs+i], weights[i] = 3, -3
		}
		rows, out := NewRows(2*TileRows, inputs), make([]float32, 2*TileRows*outputs)
		for i := range count {
			rows.Set(i, in[i*inputs:][:inputs])
		}
		Matrix{inputs, outputs, Pack(weights, biases)}.Apply(out, rows, count)
		if first == nil {
			first = out
		}
		for i, got := range out[:count*outputs] {
			x, w := in[i/outputs*inputs:][:inputs], weights[i%outputs*inputs:][:inputs]
			expectNear(t, got, dot(x, w)+float64(biases[i%outputs]), 0.003*math.Sqrt(dot(x, x)*dot(w, w))+1e-6)
			expectNear(t, got, float64(first[i]), 1e-4)
		}
	})
}

func TestAttention(t *testing.T) {
	eachProcessor(t, func(t *testing.T, normal func(int) []float32) {
		var attention Attention
		for _, c := range [][4]int{{32, 75, 1000, 75}, {16, 1, 3, 1}, {64, 101, 5, 101}, {48, 90, 40, 33}} {
			size, tokens, reach, count := c[0], c[1], c[2], c[3]
			h := Head{normal(size * tokens), normal(size * (tokens + KeyPadding)), normal(size * tokens), size, tokens, reach}
			h.Queries[0] = 500
			out := make([]float32, count*2*size)
			attention.Attend(out, 2*size, h, count)
			for token := range count {
				sums, total := make([]float64, size), 0.0
				for key := max(token-reach, 0); key <= min(token+reach, tokens-1); key++ {
					weight := math.Exp(dot(h.Queries[token*size:][:size], h.Keys[key*size:]) / math.Sqrt(float64(size)))
					total += weight
					for i := range sums {
						sums[i] += weight * float64(h.Values[key*size+i])
					}
				}
				for i, sum := range sums {
					expectNear(t, out[token*2*size+i], sum/total, 1e-4)
				}
			}
		}
	})
}

func TestGELU(t *testing.T) {
	eachProcessor(t, func(t *testing.T, normal func(int) []float32) {
		x, gates := make([]float32, 16*Block), normal(16*Block)
		for i := range x {
			x[i] = float32(i-len(x)/2) / 40
		}
		x[0], x[1] = -1e6, 1e6
		out := slices.Clone(x)
		GELU(out, gates)
		for i, got := range out {
			want := float64(x[i]*gates[i]) * math.Erfc(-float64(x[i])/math.Sqrt2) / 2
			expectNear(t, got, want, 2e-4+1e-6*math.Abs(want))
		}
	})
}

func TestAddAndNormalize(t *testing.T) {
	const n = 3 * Block
	eachProcessor(t, func(t *testing.T, normal func(int) []float32) {
		x, y, weights, biases, out := normal(n), normal(n), normal(n), normal(n), make([]float32, n)
		sums := slices.Clone(x)
		AddAndNormalize(out, sums, y, weights, biases, 0.5)
		mean := dot(sums, slices.Repeat([]float32{1}, n)) / n
		deviation := math.Sqrt(dot(sums, sums)/n - mean*mean + 0.5)
		for i, got := range out {
			expectNear(t, sums[i], float64(x[i]+y[i]), 0)
			expectNear(t, got, (float64(sums[i])-mean)/deviation*float64(weights[i])+float64(biases[i]), 1e-5)
		}
	})
}

func TestTurn(t *testing.T) {
	const half = 16
	eachProcessor(t, func(t *testing.T, normal func(int) []float32) {
		x, angles := normal(6*half), normal(2*half)
		out := slices.Clone(x)
		Turn(out, angles)
		for i := range x {
			if i/half%2 == 0 {
				want := complex(x[i], x[i+half]) * complex(angles[i%half], angles[i%half+half])
				expectNear(t, out[i], float64(real(want)), 1e-5)
				expectNear(t, out[i+half], float64(imag(want)), 1e-5)
			}
		}
	})
}
