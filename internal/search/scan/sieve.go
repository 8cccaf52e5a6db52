package scan

import (
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"sindexer/bm25"
	"sindexer/internal/index/segment"
)

// Needs is what an index can check of a pattern: a match holds, for each clause, one of its literals.
type Needs []clause

// Needs leaves out the clauses that name a return, which the index has turned into a line feed.
func (p *Pattern) Needs() Needs {
	const mostSpellings = 8
	return slices.DeleteFunc(required(p.tree, mostSpellings), func(c clause) bool {
		return slices.ContainsFunc(c, func(l literal) bool { return strings.Contains(l.Text, "\r") })
	})
}

// metBy reports whether the needs are met by a text that may hold just the literals that pass a test.
func (n Needs) metBy(mayHold func(literal) bool) bool {
	return !slices.ContainsFunc(n, func(c clause) bool { return !slices.ContainsFunc(c, mayHold) })
}

// Sieve tells which files of an index may meet some needs. Use it inside [storage.Guard].
type Sieve struct {
	needs Needs
	set   *segment.Set
	// holders has for each segment the files with the words that are needed, or is nil if the words rule none out.
	holders []*roaring.Bitmap
	filters [][]gramFilter
	grams   gramNeeds
}

// NewSieve looks the needs up.
func NewSieve(needs Needs, set *segment.Set, grams *Grams) *Sieve {
	const enoughClauses, mostAlternatives = 4, 64
	s, used := &Sieve{needs: needs, set: set, filters: grams.of(set.Segments), grams: needs.grams()}, 0
	for _, c := range needs {
		if used == enoughClauses || len(c) > mostAlternatives {
			continue
		}
		if either := s.holdersOf(c); either != nil {
			for i := range s.holders {
				either[i].And(s.holders[i])
			}
			s.holders, used = either, used+1
		}
	}
	return s
}

func (s *Sieve) holdersOf(c clause) (either []*roaring.Bitmap) {
	for _, l := range c {
		one := s.set.Corpus.MayContain(l.Text)
		if one == nil {
			return nil
		}
		for i := range either {
			one[i].Or(either[i])
		}
		either = one
	}
	return either
}

// RulesOut reports whether a file's words, summary or grams show that its text has no match.
func (s *Sieve) RulesOut(at bm25.Address, file *segment.File) bool {
	// A file with text but no chunks, such as a .meta file, has words that are not indexed.
	if file.Skip == "" && (file.Size == 0 || file.Chunks > 0) && s.holders != nil && !s.holders[at.Segment].ContainsInt(at.Document) {
		return true
	}
	if filters := s.filters[at.Segment]; filters != nil && filters[at.Document].rulesOut(s.grams) {
		return true
	}
	return file.Summarized && !s.needs.metBy(func(l literal) bool {
		return s.set.Segments[at.Segment].Summary(at.Document).MayContain(l.Text)
	})
}
