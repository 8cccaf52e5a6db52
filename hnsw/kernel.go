package hnsw

import "math"

// floatBlock is the number of floats that the assembly kernels take per step.
const floatBlock = 32

// dots stores in products[i] the dot product of query and row ids[i] of codes. The query's length is the rows'
// stride, a positive multiple of rowAlignment. The caller must have checked the ids: the assembly does not.
func dots(products []int32, query, codes []int8, ids []uint32) {
	products = products[:len(ids)]
	if hasSIMD() {
		dotsSIMD(products, query, codes, ids)
	} else {
		dotsPortable(products, query, codes, ids)
	}
}

// dot returns the dot product of two rows.
func dot(a, b []int8) int32 {
	var product [1]int32
	dots(product[:], a, b[:len(a)], []uint32{0})
	return product[0]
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

func dotsPortable(products []int32, query, codes []int8, ids []uint32) {
	for i, id := range ids {
		row := codes[int(id)*len(query):][:len(query)]
		var sum int32
		for j, code := range query {
			sum += int32(code) * int32(row[j])
		}
		products[i] = sum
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
