package bm25

import (
	"cmp"
	"math/bits"
	"slices"
	"sync"
)

// Clause adds Weight times the term's impact to the score of each passage that holds the term.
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

// Selector says which passages may match. It is asked only about those that score well enough.
type Selector interface {
	// Prior scales a passage's score: 0 rules it out and FullPrior, the most, leaves it.
	Prior(Address) uint32
	// Accept has the last word on a passage that is about to enter the top. It may be slow.
	Accept(Address) bool
	// Compare orders passages of equal score.
	Compare(a, b Address) int
}

// Match is a passage and its score.
type Match struct {
	Address
	Score uint32
}

// accumulator holds one segment's partial scores. It is all zero between uses.
type accumulator struct {
	scores  [MaxPassages + 1]uint32
	touched [(MaxPassages + 1) / 64]uint64
}

var accumulators = sync.Pool{New: func() any { return new(accumulator) }}

// Top returns the k best passages with a score above zero, best first.
//
// It prunes as MaxScore does. Once k passages are known, the weakest clauses, which together cannot lift a passage
// above the k-th, are no longer read in full: they are only probed for passages that the others put within reach.
func (c *Corpus) Top(clauses []Clause, k int, selector Selector) []Match {
	return c.top(clauses, bestMatches{k: k, selector: selector, threshold: 1})
}

// TopDocuments is [Corpus.Top] with only the best passage of each document.
func (c *Corpus) TopDocuments(clauses []Clause, k int, selector Selector) []Match {
	return c.top(clauses, bestMatches{k: k, selector: selector, threshold: 1, onePerDocument: true})
}

func (c *Corpus) top(clauses []Clause, best bestMatches) []Match {
	best.matches = make([]Match, 0, min(2*best.k, c.Passages))
	clauses = slices.Clone(clauses)
	slices.SortFunc(clauses, func(a, b Clause) int { return cmp.Compare(a.bound(), b.bound()) })
	s := search{
		clauses: clauses, best: best, cursors: make([]int, len(clauses)), accumulator: accumulators.Get().(*accumulator),
	}
	for i := range c.parts {
		s.searchSegment(i, &c.parts[i])
	}
	accumulators.Put(s.accumulator) // not deferred: after a panic it is not zero
	return s.best.sorted()
}

type search struct {
	*accumulator
	clauses []Clause // weakest first
	cursors []int
	best    bestMatches
}

func (s *search) searchSegment(index int, segment *part) {
	weak, weakBound := 0, uint32(0)
	for ; weak < len(s.clauses); weak++ {
		if clause := &s.clauses[weak]; len(clause.containers[index].marks) > 0 {
			if weakBound+clause.bound() >= s.best.threshold {
				break
			}
			weakBound += clause.bound()
		}
	}
	if weak == len(s.clauses) {
		return
	}
	lengths := segment.source.Bytes(segment.lengths, segment.passages)
	for i := weak; i < len(s.clauses); i++ {
		s.accumulate(&s.clauses[i], &s.clauses[i].containers[index], segment.Segment, lengths)
	}
	clear(s.cursors)
	owners := segment.source.Bytes(segment.owners, 2*segment.passages)
	for i, word := range s.touched[:bitmapWords(segment.passages)] {
		for ; word != 0; word &= word - 1 {
			passage := uint16(i<<6 | bits.TrailingZeros64(word))
			score := s.scores[passage]
			s.scores[passage] = 0
			if score+weakBound < s.best.threshold {
				continue
			}
			at := Address{index, uint16At(owners, int(passage)), int(passage)}
			score = s.probe(s.clauses[:weak], at, lengths[passage], score, weakBound)
			if score >= s.best.threshold && (len(segment.gaps) == 0 || !segment.deleted.Contains(uint32(at.Document))) {
				s.best.offer(at, score)
			}
		}
		s.touched[i] = 0
	}
}

func (a *accumulator) accumulate(clause *Clause, postings *container, segment *Segment, lengths []byte) {
	table, weight := &clause.Impacts.table, uint32(clause.Weight)
	add := func(passage uint16, mark Mark) {
		a.scores[passage] += weight * uint32(table[lengths[passage]%lengthClasses][mark])
		a.touched[passage>>6] |= 1 << (passage & 63)
	}
	if !clause.title {
		for passage, mark := range postings.all {
			add(uint16(passage), mark)
		}
		return
	}
	for document, mark := range postings.all {
		for passage, end := segment.PassagesOf(document); passage < end; passage++ {
			add(uint16(passage), mark)
		}
	}
}

// probe adds the weak clauses to a score, strongest first, and stops once the passage is out of reach.
func (s *search) probe(weak []Clause, at Address, length uint8, score, bound uint32) uint32 {
	for i := len(weak) - 1; i >= 0 && score+bound >= s.best.threshold; i-- {
		clause := &weak[i]
		postings := &clause.containers[at.Segment]
		if len(postings.marks) == 0 {
			continue
		}
		var found bool
		if s.cursors[i], found = postings.seek(s.cursors[i], clause.id(at)); found {
			score += uint32(clause.Weight) * uint32(clause.Impacts.table[length][postings.marks[s.cursors[i]]])
		}
		bound -= clause.bound()
	}
	return score
}
