package bm25

import (
	"cmp"
	"slices"
)

// Clause adds Weight times the term's impact to the score of each chunk that holds the term.
// Scores are integers, so that they do not depend on the order of addition.
type Clause struct {
	*Postings
	Impacts *Impacts
	Weight  uint16
}

// MaxClauses keeps every score within 32 bits.
const MaxClauses = 256

func (c *Clause) bound() uint32 { return uint32(c.Weight) * uint32(c.Impacts.most) }

// FullPrior leaves a score as it is.
const FullPrior = 256

// Selector says which chunks may match. It is asked only about those that score well enough.
type Selector interface {
	// Prior scales a chunk's score: 0 rules it out and FullPrior, the most, leaves it.
	Prior(Address) uint32
	// Accept has the last word on a chunk that is about to enter the top. It may be slow.
	Accept(Address) bool
	// Compare orders chunks of equal score.
	Compare(a, b Address) int
}

// Match is a chunk and its score.
type Match struct {
	Address
	Score uint32
}

// Top returns the k best chunks with a score above zero, best first.
//
// It prunes as MaxScore does. Once k chunks are known, the weakest clauses, which together cannot lift a chunk
// above the k-th, are no longer read in full: they are only probed for chunks that the others put within reach.
func (c *Corpus) Top(clauses []Clause, k int, selector Selector) []Match {
	return c.top(clauses, bestMatches{k: k, selector: selector, threshold: 1})
}

// TopDocuments is [Corpus.Top] with only the best chunk of each document.
func (c *Corpus) TopDocuments(clauses []Clause, k int, selector Selector) []Match {
	return c.top(clauses, bestMatches{k: k, selector: selector, threshold: 1, onePerDocument: true})
}

func (c *Corpus) top(clauses []Clause, best bestMatches) []Match {
	best.matches = make([]Match, 0, min(2*best.k, c.Chunks))
	clauses = slices.Clone(clauses)
	// Those that add least for each of their postings are the first to go unread.
	slices.SortFunc(clauses, func(a, b Clause) int {
		return cmp.Compare(int64(a.bound())*int64(c.Cost(b.Postings)), int64(b.bound())*int64(c.Cost(a.Postings)))
	})
	// The first windows are small, so that there is a threshold before much has been read in full.
	s := search{best: best, window: windows.Get().(*window), stride: 64, cursors: make([]cursor, 0, len(clauses))}
	for i := range c.parts {
		s.cursors = s.cursors[:0]
		for _, clause := range clauses {
			if postings := &clause.containers[i]; len(postings.marks) > 0 {
				s.cursors = append(s.cursors, cursor{
					container: postings, impacts: clause.Impacts, weight: uint32(clause.Weight), bound: clause.bound(), title: clause.title,
				})
			}
		}
		s.searchSegment(i, &c.parts[i])
	}
	windows.Put(s.window) // not deferred: after a panic it is not zero
	return s.best.sorted()
}

// Cost estimates how many chunks a search for a term has to score. It is at least 1.
func (c *Corpus) Cost(p *Postings) int {
	if p.title {
		return 1 + p.Documents*(c.Chunks/max(c.Documents, 1))
	}
	return 1 + p.Chunks
}

type search struct {
	*window
	stride int
	// cursors has the clauses that occur in the segment, weakest first.
	cursors []cursor
	best    bestMatches
}

func (s *search) searchSegment(index int, segment *part) {
	weak, weakBound := 0, uint32(0)
	for start := 0; start < segment.chunks; start = s.end {
		for ; weak < len(s.cursors) && weakBound+s.cursors[weak].bound < s.best.threshold; weak++ {
			weakBound += s.cursors[weak].bound
		}
		if weak == len(s.cursors) {
			return
		}
		s.segment, s.start, s.end = segment.Segment, start, min(start+s.stride, segment.chunks)
		s.lengths, s.owners = segment.Lengths(start, s.end), segment.source.Bytes(segment.owners+2*start, 2*(s.end-start))
		s.stride = min(2*s.stride, windowChunks)
		for i := weak; i < len(s.cursors); i++ {
			s.accumulate(&s.cursors[i])
		}
		candidates, bound := s.gather(s.best.threshold-weakBound), weakBound
		for i := weak - 1; i >= 0 && len(candidates) > 0; i-- {
			bound -= s.cursors[i].bound
			candidates = s.probe(&s.cursors[i], candidates, s.best.threshold-bound)
		}
		for _, c := range candidates {
			at := Address{index, uint16At(s.owners, int(c.offset)), start + int(c.offset)}
			if c.score >= s.best.threshold && segment.isLive(at.Document) {
				s.best.offer(at, c.score)
			}
		}
	}
}
