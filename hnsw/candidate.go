package hnsw

import "math"

const signBit = 1 << 31

// candidate packs a row and its similarity into one integer, so that the better candidate is the smaller: the
// more similar, then the lower id. The lowest bit tells whether a walk has followed the row's links.
type candidate uint64

const (
	expanded       candidate = 1
	worstCandidate candidate = math.MaxUint64
)

func newCandidate(id uint32, similarity float32) candidate {
	return candidate(reverseOrder(math.Float32bits(similarity)))<<32 | candidate(id)<<1
}

// reverseOrder maps the bits of floats to integers that sort the opposite way. It is its own inverse.
func reverseOrder(float uint32) uint32 {
	return float ^ uint32(^int32(float)>>31)>>1
}

func (c candidate) id() uint32 { return uint32(c) >> 1 }

func (c candidate) similarity() float32 { return math.Float32frombits(reverseOrder(uint32(c >> 32))) }

// oneIf compiles to no branch. Loops over candidates use it where the outcome is too random to predict.
func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// scorer compares a query with rows, in reused buffers.
type scorer struct {
	out    []float32
	scored []candidate
}

// cosines returns the similarities of the query and rows, valid until the next call.
func (s *scorer) cosines(v *vectors, query Query, ids []uint32) []float32 {
	if len(ids) > len(s.out) {
		s.out, s.scored = make([]float32, 2*len(ids)), make([]candidate, 2*len(ids))
	}
	cosines(s.out, query, v, ids)
	return s.out[:len(ids)]
}

// score returns those of the rows that are better than limit, valid until the next call.
func (s *scorer) score(v *vectors, query Query, ids []uint32, limit candidate) []candidate {
	similarities := s.cosines(v, query, ids)
	scored, kept := s.scored, 0
	for i, id := range ids {
		c := newCandidate(id, similarities[i])
		scored[kept] = c
		kept += oneIf(c < limit)
	}
	return scored[:kept]
}
