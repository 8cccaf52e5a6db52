package bm25

import (
	"cmp"
	"slices"
)

// bestMatches keeps the k best matches. It collects up to twice that many and then drops the worse half,
// which costs less than keeping a heap in order.
type bestMatches struct {
	k              int
	selector       Selector
	onePerDocument bool
	matches        []Match
	// threshold is the least score that can still enter. Once full is set, bar is the one to beat.
	threshold uint32
	bar       Match
	full      bool
}

func (b *bestMatches) compare(x, y Match) int {
	if x.Score != y.Score {
		return cmp.Compare(y.Score, x.Score)
	}
	return b.selector.Compare(x.Address, y.Address)
}

// offer considers a chunk. Those of a document are offered one after another.
func (b *bestMatches) offer(at Address, score uint32) {
	var kept *Match
	if n := len(b.matches); b.onePerDocument && n > 0 {
		if last := &b.matches[n-1]; last.Document == at.Document && last.Segment == at.Segment {
			kept = last
		}
	}
	if kept != nil && score < kept.Score {
		return
	}
	match := Match{at, uint32((uint64(score)*uint64(b.selector.Prior(at)) + FullPrior - 1) / FullPrior)}
	if match.Score < b.threshold || b.full && b.compare(match, b.bar) > 0 ||
		kept != nil && b.compare(match, *kept) > 0 || !b.selector.Accept(at) {
		return
	}
	if kept != nil {
		*kept = match
		return
	}
	if len(b.matches) == 2*b.k {
		b.keepBest()
		b.bar = b.matches[b.k-1]
		b.threshold, b.full = b.bar.Score, true
	}
	b.matches = append(b.matches, match)
}

// keepBest drops all but the k best matches, and leaves the worst of those last (quickselect).
func (b *bestMatches) keepBest() {
	m := b.matches
	for low, high := 0, len(m)-1; low < high; {
		pivot, i, j := m[(low+high)/2], low, high
		for i <= j {
			for b.compare(m[i], pivot) < 0 {
				i++
			}
			for b.compare(m[j], pivot) > 0 {
				j--
			}
			if i <= j {
				m[i], m[j] = m[j], m[i]
				i, j = i+1, j-1
			}
		}
		switch {
		case b.k-1 <= j:
			high = j
		case b.k-1 >= i:
			low = i
		default:
			low = high
		}
	}
	b.matches = m[:b.k]
}

func (b *bestMatches) sorted() []Match {
	if len(b.matches) > b.k {
		b.keepBest()
	}
	slices.SortFunc(b.matches, b.compare)
	return b.matches
}
