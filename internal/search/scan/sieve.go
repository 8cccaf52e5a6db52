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
	// passing has for each segment the files that have the grams and the words that are needed.
	passing []*roaring.Bitmap
}

// NewSieve looks the needs up. Without grams, it goes by words alone.
func NewSieve(needs Needs, set *segment.Set, grams *Grams) *Sieve {
	// A short fragment is in much of a dictionary, and takes longer to find there than to rule out by grams.
	const shortBesideGrams = 7
	s, filters, hashes := &Sieve{needs: needs, set: set}, grams.of(set.Segments), needs.hashes()
	all, long := needs.words(0), needs.words(shortBesideGrams)
	for i, held := range set.Segments {
		passing, words := bitsetOf(len(held.Files), func(file int) bool { return filters[i] == nil || !hashes.ruleOut(filters[i][file]) }), all
		if filters[i] != nil {
			words = long
		}
		// Reading so small a share of a segment's files takes less time than a look through its dictionary.
		if int(passing.GetCardinality()) > len(held.Files)/256 && len(words) > 0 {
			holders := words.holdersIn(held.Index, passing)
			passing.And(bitsetOf(len(held.Files), func(file int) bool { return !hasAllWords(&held.Files[file]) }))
			passing.Or(holders)
		}
		s.passing = append(s.passing, passing)
	}
	return s
}

func bitsetOf(size int, has func(int) bool) *roaring.Bitmap {
	words := make([]uint64, (size+63)/64)
	for i := range size {
		words[i>>6] |= uint64(bit(has(i))) << (i & 63)
	}
	return roaring.FromDense(words, false)
}

// hasAllWords reports whether a file's words are in the index. A .meta file has text, but no chunks.
func hasAllWords(file *segment.File) bool {
	return file.Skip == "" && (file.Size == 0 || file.Chunks > 0)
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

// holdersIn narrows some files to those that have the words.
func (needs wordNeeds) holdersIn(index *bm25.Segment, holders *roaring.Bitmap) *roaring.Bitmap {
	known := map[bm25.Fragment]*roaring.Bitmap{}
	for _, either := range needs {
		meeting := roaring.New()
		for _, fragments := range either {
			having := holders
			for _, f := range fragments {
				if having.IsEmpty() {
					break
				}
				if known[f] == nil {
					known[f] = index.DocumentsWith(f)
				}
				having = roaring.And(having, known[f])
			}
			meeting.Or(having)
		}
		holders = meeting
	}
	return holders
}

// RulesOut reports whether a file's words, summary or grams show that its text has no match.
func (s *Sieve) RulesOut(at bm25.Address, file *segment.File) bool {
	return !s.passing[at.Segment].ContainsInt(at.Document) || file.Summarized && !s.needs.metBy(func(l literal) bool {
		return s.set.Segments[at.Segment].Summary(at.Document).MayContain(l.Text)
	})
}
