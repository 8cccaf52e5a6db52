package rank

import (
	"math"
	"slices"
)

// orderForReport scores the pool in two stages and returns it best first. The weights of [WithinFile] say which of a
// file's chunks is to change. Those of [Report] say which file, by the most that any of its chunks has of each signal.
// A file's best chunk gets the file's score, and the others as much less as they are less likely.
func (r *ranker) orderForReport(pool []Hit) []sortKey {
	r.sorted = zeroed(r.sorted, len(pool))
	for start, end := range filesIn(pool) {
		chunks, file := pool[start:end], pool[start].file
		if file == nil {
			file = new(signals)
		}
		*file = chunks[0].signals
		best := 0
		for i := range chunks {
			hit := &chunks[i]
			hit.kind, hit.file, hit.signals[repeated] = Report, file, 0
			if hit.Score = hit.signals.sum(WithinFile); hit.Score > chunks[best].Score {
				best = i
			}
			file.gather(&hit.signals)
		}
		bestScore := chunks[best].Score
		file[bestChunk], file[repeated] = float32(bestScore), 0
		fileScore := file.sum(Report)
		for i := range chunks {
			hit := &chunks[i]
			hit.signals[repeated] = float32(has(i != best))
			hit.Score += fileScore - bestScore + float64(hit.signals[repeated]*weights[repeated].By[WithinFile])
			r.sorted[start+i] = keyOf(hit.Score, start+i)
		}
	}
	slices.Sort(r.sorted)
	return r.sorted
}

// gather adds a chunk's signals to its file's. A file is not a test, or beside the point, for one chunk that is.
func (s *signals) gather(chunk *signals) {
	lesser := [...]signal{sideRole, askedRole, askedPlainly, shortfall}
	var least [len(lesser)]float32
	for i, which := range lesser {
		least[i] = min(s[which], chunk[which])
	}
	for i, value := range chunk {
		if value > s[i] {
			s[i] = value
		}
	}
	for i, which := range lesser {
		s[which] = least[i]
	}
}

// leadOf returns the log odds, by the scores alone, that an answer in the pool is in a file of the first hits.
func leadOf(pool []Hit, order []sortKey) float32 {
	const doubt = 0.01
	var first, others float64
	for start, end := range filesIn(pool) {
		best := math.Inf(-1)
		for i := start; i < end; i++ {
			best = max(best, pool[i].Score)
		}
		chance := math.Exp(best - pool[order[0].index()].Score)
		if best >= pool[order[min(len(order), AnswerWithin)-1].index()].Score {
			first += chance
		} else {
			others += chance
		}
	}
	return float32(math.Log(first / (others + doubt*first)))
}
