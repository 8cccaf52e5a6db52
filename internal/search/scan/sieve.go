package scan

import (
	"cmp"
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
	// holders has for each segment the files with the words that are needed, or nil if the words rule none out.
	holders []*roaring.Bitmap
	filters [][]gramFilter
	grams   gramNeeds
}

// NewSieve looks the needs up.
func NewSieve(needs Needs, set *segment.Set, grams *Grams) *Sieve {
	s := &Sieve{needs: needs, set: set, filters: grams.of(set.Segments), grams: needs.grams()}
	// A short fragment is in much of a dictionary, and takes longer to find there than to rule out by grams.
	const shortBeside = 5
	all, long := needs.words(0), needs.words(shortBeside)
	for i, held := range set.Segments {
		words := all
		if s.filters[i] != nil {
			words = long
		}
		s.holders = append(s.holders, words.holdersIn(held.Index))
	}
	return s
}

// wordNeeds has for some clauses, and each of their literals, its fragments of words.
type wordNeeds [][][]bm25.Fragment

// words leaves out a fragment that grams can see, if its body is shorter than a length.
func (n Needs) words(short int) (needs wordNeeds) {
	const enoughClauses, mostAlternatives = 4, 64
	for _, c := range n {
		if len(needs) == enoughClauses || len(c) > mostAlternatives {
			continue
		}
		either := make([][]bm25.Fragment, len(c))
		for i, l := range c {
			either[i] = slices.DeleteFunc(bm25.Fragments(l.Text), func(f bm25.Fragment) bool { return !l.Folded && len(f.Body) < short })
		}
		if !slices.ContainsFunc(either, func(fragments []bm25.Fragment) bool { return len(fragments) == 0 }) {
			needs = append(needs, either)
		}
	}
	return needs
}

// holdersIn returns nil for all files.
func (needs wordNeeds) holdersIn(index *bm25.Segment) (holders *roaring.Bitmap) {
	known := map[bm25.Fragment]*roaring.Bitmap{}
	for _, either := range needs {
		meeting := roaring.New()
		for _, fragments := range either {
			having := holders
			for _, f := range fragments {
				if having != nil && having.IsEmpty() {
					break
				}
				if known[f] == nil {
					known[f] = index.DocumentsWith(f)
				}
				having = roaring.And(cmp.Or(having, known[f]), known[f])
			}
			meeting.Or(having)
		}
		holders = meeting
	}
	return holders
}

// RulesOut reports whether a file's words, summary or grams show that its text has no match.
func (s *Sieve) RulesOut(at bm25.Address, file *segment.File) bool {
	// A file with text but no chunks, such as a .meta file, has words that are not indexed.
	holders := s.holders[at.Segment]
	if holders != nil && file.Skip == "" && (file.Size == 0 || file.Chunks > 0) && !holders.ContainsInt(at.Document) {
		return true
	}
	if filters := s.filters[at.Segment]; filters != nil && filters[at.Document].rulesOut(s.grams) {
		return true
	}
	return file.Summarized && !s.needs.metBy(func(l literal) bool {
		return s.set.Segments[at.Segment].Summary(at.Document).MayContain(l.Text)
	})
}
