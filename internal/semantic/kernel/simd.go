//go:build (amd64 || arm64) && !purego

package kernel

import "math"

// simd are the routines for AVX2 or NEON, but for tile.
var simd = routines{
	tileColumns: panelColumns, spread: spreadSIMD, round: roundSIMD, product: productInQuarters,
	exponentials: exponentialsSIMD, gelu: geluSIMD, add: addSIMD, rescale: rescaleSIMD, turn: turnSIMD,
}

// constants are read by the assembly.
var constants = [...]float32{ //nolint:unused // see above
	// 2 to the power of x, for x within a half of 0, is a polynomial with these coefficients.
	1, 0.69312420, 0.24022649, 0.05590643, 0.00966637,
	lowestExponent,
	// The normal distribution function is within 0.0001 of the logistic function of x(a + bx² + cx⁴). These are a, b
	// and c for an exponent of 2, and the square of the x beyond which the function is taken to be flat.
	-1.5950158 * math.Log2E, -0.07401129 * math.Log2E, 0.00070303358 * math.Log2E, 50,
	-lowestExponent,
}

// signs has the factors for the steps of a Hadamard transform that stay within a register.
var signs = [3][8]float32{ //nolint:unused // the assembly reads it
	{1, -1, 1, -1, 1, -1, 1, -1}, {1, 1, -1, -1, 1, 1, -1, -1}, {1, 1, 1, 1, -1, -1, -1, -1},
}

func productInQuarters(out, a []float32, rowStep, depthStep int, b []float32) {
	for row := 0; row < productRows; row += productRows / 2 {
		for lane := 0; lane < Lanes; lane += Lanes / 2 {
			quarterSIMD(&out[row*Lanes+lane], &a[row*rowStep], rowStep, depthStep, &b[lane], len(b)/Lanes)
		}
	}
}

// quarterSIMD is productPortable for four rows and 16 lanes.
//
//go:noescape
func quarterSIMD(out, a *float32, rowStep, depthStep int, b *float32, depth int)

//go:noescape
func spreadSIMD(out, in []float32) (largest float32)

//go:noescape
func roundSIMD(out []byte, in []float32, factor float32, flip uint32)

//go:noescape
func exponentialsSIMD(scores []float32, sums *[Lanes]float32)

//go:noescape
func geluSIMD(x, gate []float32)

//go:noescape
func addSIMD(x, y []float32) (sum, squares float32)

//go:noescape
func rescaleSIMD(out, x, weights, biases []float32, mean, factor float32)

//go:noescape
func turnSIMD(x, angles []float32)
