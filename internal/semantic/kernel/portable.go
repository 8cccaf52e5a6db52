package kernel

import (
	"encoding/binary"
	"math"
)

var portable = routines{
	name: "portable", tileColumns: panelColumns, tile: tilePortable, spread: spreadPortable, round: roundPortable,
	product: productPortable, exponentials: exponentialsPortable, gelu: geluPortable, add: addPortable,
	rescale: rescalePortable, turn: turnPortable,
}

// tilePortable multiplies TileRows rows of depth bytes by a panel.
func tilePortable(out []float32, stride int, in []byte, depth int, scales []float32, panel []byte) {
	le, trailer := binary.LittleEndian, panel[depth*panelColumns:]
	for row, scale := range scales {
		var sums [panelColumns]int32
		for i := 0; i < depth; i += 4 {
			x, w := (*[4]byte)(in[row*depth+i:]), (*[4 * panelColumns]byte)(panel[i*panelColumns:])
			a, b, c, d := int32(int8(x[0])), int32(int8(x[1])), int32(int8(x[2])), int32(int8(x[3]))
			for j := range sums {
				sums[j] += a*int32(int8(w[4*j])) + b*int32(int8(w[4*j+1])) + c*int32(int8(w[4*j+2])) + d*int32(int8(w[4*j+3]))
			}
		}
		for j, sum := range sums {
			out[row*stride+j] = float32(sum)*math.Float32frombits(le.Uint32(trailer[scalesAt+4*j:]))*scale +
				math.Float32frombits(le.Uint32(trailer[biasesAt+4*j:]))
		}
	}
}

// spreadPortable writes the Hadamard transform of each Block, and returns the largest magnitude in them.
func spreadPortable(out, in []float32) (largest float32) {
	copy(out, in)
	for step := 1; step < Block; step *= 2 {
		for i := range out {
			if i&step == 0 {
				out[i], out[i+step] = out[i]+out[i+step], out[i]-out[i+step]
			}
		}
	}
	for _, x := range out {
		largest = max(largest, x, -x)
	}
	return largest
}

func roundPortable(out []byte, in []float32, factor float32, flip uint32) {
	for i, x := range in {
		out[i] = byte(int8(math.RoundToEven(float64(x*factor)))) ^ byte(flip)
	}
}

// productPortable multiplies productRows rows of a by b. Both b and out have Lanes columns.
func productPortable(out, a []float32, rowStep, depthStep int, b []float32) {
	for row := range productRows {
		var sums [Lanes]float32
		for i := range len(b) / Lanes {
			x := a[row*rowStep+i*depthStep]
			for lane, y := range (*[Lanes]float32)(b[i*Lanes:]) {
				sums[lane] += x * y
			}
		}
		copy(out[row*Lanes:], sums[:])
	}
}

// exponentialsPortable replaces each score with 2 to the power of its distance from its column's highest, and sums
// each column.
func exponentialsPortable(scores []float32, sums *[Lanes]float32) {
	for lane := range sums {
		highest, sum := scores[lane], float32(0)
		for i := lane; i < len(scores); i += Lanes {
			highest = max(highest, scores[i])
		}
		for i := lane; i < len(scores); i += Lanes {
			scores[i] = float32(math.Exp2(float64(max(scores[i]-highest, lowestExponent))))
			sum += scores[i]
		}
		sums[lane] = sum
	}
}

// lowestExponent keeps products clear of the subnormal numbers, which are slow.
const lowestExponent = -60

func geluPortable(x, gate []float32) {
	for i, v := range x {
		x[i] = v * float32(1+math.Erf(float64(v)/math.Sqrt2)) / 2 * gate[i]
	}
}

// addPortable adds y to x, and returns the sums of the results and of their squares.
func addPortable(x, y []float32) (sum, squares float32) {
	for i := range x {
		x[i] += y[i]
		sum, squares = sum+x[i], squares+x[i]*x[i]
	}
	return sum, squares
}

func rescalePortable(out, x, weights, biases []float32, mean, factor float32) {
	for i := range out {
		out[i] = (x[i]-mean)*factor*weights[i] + biases[i]
	}
}

func turnPortable(x, angles []float32) {
	for half := len(angles) / 2; len(x) > 0; x = x[2*half:] {
		for i, cosine := range angles[:half] {
			a, b, sine := x[i], x[half+i], angles[half+i]
			x[i], x[half+i] = a*cosine-b*sine, b*cosine+a*sine
		}
	}
}
