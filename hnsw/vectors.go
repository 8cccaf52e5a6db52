package hnsw

import "math"

const (
	// rowAlignment is one cache line, and the step of the dot product kernels.
	rowAlignment = 64

	// maxCode is not 128, so that two products always fit the kernels' 16-bit lanes.
	maxCode = 127

	// minMagnitude is the least component that can be scaled up to maxCode without overflow.
	minMagnitude = 1e-36
)

// vectors holds quantised rows. A row's codes times its scale are a unit vector.
type vectors struct {
	dimensions int
	stride     int // Codes per row: the dimensions, then zeros up to a multiple of rowAlignment.
	codes      []int8
	scales     []float32
}

func newVectors(dimensions int) vectors {
	return vectors{dimensions: dimensions, stride: roundUp(dimensions, rowAlignment)}
}

func roundUp(n, step int) int { return (n + step - 1) / step * step }

func (v *vectors) row(id uint32) []int8 {
	start := int(id) * v.stride
	return v.codes[start : start+v.stride]
}

// query returns a stored row in the form of a query.
func (v *vectors) query(id uint32) Query { return Query{v.row(id), v.scales[id]} }

// quantize fills a zeroed row so that the vector's largest component becomes ±maxCode, and returns the row's
// scale. For a vector without a direction, the row and the scale are zero.
func quantize(row []int8, vector []float32) float32 {
	largest := math.Float32frombits(maxMagnitude(vector))
	if !(largest >= minMagnitude && largest <= math.MaxFloat32) {
		return 0
	}
	scaleToCodes(row, vector, maxCode/largest)
	unscaled := Query{row, 1}
	return float32(1 / math.Sqrt(float64(cosine(unscaled, unscaled))))
}

// Query is a quantised vector, ready to be compared with the rows of any index of the same dimensions.
type Query struct {
	codes []int8
	scale float32
}

// NewQuery prepares a vector for Similarity.
func NewQuery(vector []float32) *Query {
	q := new(Query)
	q.set(vector)
	return q
}

func (q *Query) set(vector []float32) {
	q.codes = append(q.codes[:0], make([]int8, roundUp(len(vector), rowAlignment))...)
	q.scale = quantize(q.codes, vector)
}

// Similarity returns the cosine of the query and a row, deleted or not, exactly as Search reports it.
// It panics if there is no such row.
func (x *Index) Similarity(query *Query, id uint32) float32 {
	if len(query.codes) != x.stride {
		panic("hnsw: query prepared for other dimensions")
	}
	return cosine(*query, x.query(id))
}
