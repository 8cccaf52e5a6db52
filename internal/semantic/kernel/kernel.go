// Package kernel holds the arithmetic of a transformer, in assembly for AVX2, AVX-VNNI, AVX-512 and NEON, and in
// portable Go. Nothing here allocates in a forward pass or starts a goroutine.
package kernel

import "math"

// Block divides the length of every vector that this package takes, except those of one attention head.
const Block = 64

// routines are the inner loops for one kind of processor. The portable ones say what each does.
type routines struct {
	name string
	// flip turns signed bytes into what tile takes: it is 0x80 in each byte if that is unsigned, and otherwise 0.
	flip         uint32
	tileColumns  int
	tile         func(out []float32, stride int, in []byte, depth int, scales []float32, panels []byte)
	spread       func(out, in []float32) (largest float32)
	round        func(out []byte, in []float32, factor float32, flip uint32)
	product      func(out, a []float32, rowStep, depthStep int, b []float32)
	exponentials func(scores []float32, sums *[Lanes]float32)
	gelu         func(x, gate []float32)
	add          func(x, y []float32) (sum, squares float32)
	rescale      func(out, x, weights, biases []float32, mean, factor float32)
	turn         func(x, angles []float32)
}

// fastest is the last of the routines that this processor can run.
var fastest = func() *routines { all := supported(); return &all[len(all)-1] }()

// Name says which instructions are in use.
func Name() string { return fastest.name }

// AddAndNormalize adds y to x, and writes the layer norm of the result to out, which may be x.
func AddAndNormalize(out, x, y, weights, biases []float32, epsilon float32) {
	n := len(x)
	sum, squares := fastest.add(x, y[:n])
	mean := sum / float32(n)
	variance := max(squares/float32(n)-mean*mean, 0)
	fastest.rescale(out[:n], x, weights[:n], biases[:n], mean, float32(1/math.Sqrt(float64(variance+epsilon))))
}

// GELU replaces x with its Gaussian error linear unit times gate.
func GELU(x, gate []float32) { fastest.gelu(x, gate[:len(x)]) }

// Turn applies rotary position embedding to each head in x. angles is as long as a head, which is a multiple of 16:
// first the cosines and then the sines.
func Turn(x, angles []float32) { fastest.turn(x[:len(x)/len(angles)*len(angles)], angles) }
