package hnsw

import "math"

// floatBlock is the number of floats that the assembly kernels take per step.
const floatBlock = 32

// cosines stores in out[i] the similarity of the query and row ids[i]. The query must have the rows' stride, and
// the caller must have checked the ids: the assembly does not.
func cosines(out []float32, query Query, rows *vectors, ids []uint32) {
	out = out[:len(ids)]
	if hasSIMD() {
		cosinesSIMD(out, query.codes, rows.codes, ids, rows.scales, query.scale)
	} else {
		cosinesPortable(out, query.codes, rows.codes, ids, rows.scales, query.scale)
	}
}

// cosine returns the similarity of two vectors of the same stride.
func cosine(a, b Query) float32 {
	var out [1]float32
	cosines(out[:], a, &vectors{codes: b.codes[:len(a.codes)], scales: []float32{b.scale}}, []uint32{0})
	return out[0]
}

// maxMagnitude returns the bits of the largest absolute value. A NaN counts as larger than infinity.
func maxMagnitude(vector []float32) uint32 {
	whole := simdPrefix(vector)
	largest := maxMagnitudePortable(vector[whole:])
	if whole > 0 {
		largest = max(largest, maxMagnitudeSIMD(vector[:whole]))
	}
	return largest
}

// scaleToCodes rounds each component times factor to the nearest code, ties to even. The results must fit.
func scaleToCodes(codes []int8, vector []float32, factor float32) {
	whole := simdPrefix(vector)
	scaleToCodesPortable(codes[whole:len(vector)], vector[whole:], factor)
	if whole > 0 {
		scaleToCodesSIMD(codes, vector[:whole], factor)
	}
}

// simdPrefix returns how many leading components the assembly kernels can take.
func simdPrefix(vector []float32) int {
	if !hasSIMD() {
		return 0
	}
	return len(vector) / floatBlock * floatBlock
}

func cosinesPortable(out []float32, query, codes []int8, ids []uint32, scales []float32, queryScale float32) {
	for i, id := range ids {
		row := codes[int(id)*len(query):][:len(query)]
		var sum int32
		for j, code := range query {
			sum += int32(code) * int32(row[j])
		}
		out[i] = float32(sum) * (queryScale * scales[id])
	}
}

func maxMagnitudePortable(vector []float32) uint32 {
	var largest uint32
	for _, component := range vector {
		largest = max(largest, math.Float32bits(component)&^signBit)
	}
	return largest
}

func scaleToCodesPortable(codes []int8, vector []float32, factor float32) {
	for i, component := range vector {
		codes[i] = int8(math.RoundToEven(float64(float32(component * factor))))
	}
}
