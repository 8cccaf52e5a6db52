package rank

import (
	"iter"
	"slices"
)

// sortKey is a score and an index in the pool, in a number that sorts best first. The pool is in the order of paths,
// so its indexes break ties alike however files are spread over segments.
type sortKey uint64

func keyOf(score float64, index int) sortKey {
	const steps, ceiling = 1 << 20, 1 << 22 // for each point, and above any score
	return sortKey(int64((ceiling-score)*steps))<<poolIndexBits | sortKey(index)
}

const poolIndexBits = 20

func (p sortKey) index() int { return int(p % (1 << poolIndexBits)) }

// order scores the pool and returns it best first, holding back the further chunks of each file.
func (r *ranker) order(pool []Hit) []sortKey {
	if r.kind == Report {
		return r.orderForReport(pool)
	}
	r.sorted = zeroed(r.sorted, len(pool))
	order := r.sorted
	for i := range pool {
		hit := &pool[i]
		hit.kind, hit.signals[repeated], hit.signals[novel] = r.kind, 0, 0
		hit.Score = hit.signals.sum(r.kind)
		order[i] = keyOf(hit.Score, i)
	}
	for start, end := range filesIn(pool) {
		slices.Sort(order[start:end])
		r.holdBack(pool, order[start:end])
	}
	slices.Sort(order)
	return order
}

// holdBack lowers the scores of a file's chunks after its best, and less so where they answer more of the query.
func (r *ranker) holdBack(pool []Hit, bestFirst []sortKey) {
	answered := pool[bestFirst[0].index()].concepts
	for better, p := range bestFirst[1:] {
		hit := &pool[p.index()]
		s := &hit.signals
		s[repeated] = float32(Repetition(better+1)) * (1 - r.discount)
		if fresh := hit.concepts &^ answered; fresh != 0 {
			s[novel] = float32(r.weightOf(fresh)/r.weightOf(hit.concepts)) * (1 - r.discount)
		}
		hit.Score += float64(s[repeated]*weights[repeated].By[r.kind]) + float64(s[novel]*weights[novel].By[r.kind])
		bestFirst[better+1], answered = keyOf(hit.Score, p.index()), answered|hit.concepts
	}
}

// filesIn yields the range of each file's chunks in the pool.
func filesIn(pool []Hit) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for start, end := 0, 0; start < len(pool); start = end {
			for end < len(pool) && pool[end].Document == pool[start].Document && pool[end].Segment == pool[start].Segment {
				end++
			}
			if !yield(start, end) {
				return
			}
		}
	}
}

// Repetition is the signal "repeated" for a chunk with so many better ones in its file. It hardly grows after the
// first, so that a file with several answers can show them all.
func Repetition(better int) float64 { return 1.2 * float64(better) / (float64(better) + 0.2) }
