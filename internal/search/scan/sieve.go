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
	s, filters, hashes := &Sieve{needs: needs, set: set}, grams.of(set.Segments), needs.hashes()
	all := needs.words()
	isFolded := slices.ContainsFunc(needs, func(c clause) bool { return slices.ContainsFunc(c, func(l literal) bool { return l.Folded }) })
	for i, held := range set.Segments {
		passing, words := hashes.passing(len(held.Files), filters[i]), all
		if filters[i] != nil && !isFolded {
			words = all.without(held.Index.IsCommon) // those take long to look up, and rule out little more
		}
		// Reading so small a share of a segment's files takes less time than a look through its dictionary.
		if int(passing.GetCardinality()) > len(held.Files)/256 && len(words) > 0 {
			holders := words.holdersIn(held.Index, passing)
			for file := range held.Files {
				if !hasAllWords(&held.Files[file]) && passing.ContainsInt(file) {
					holders.AddInt(file)
				}
			}
			passing = holders
		}
		s.passing = append(s.passing, passing)
	}
	return s
}

// hasAllWords reports whether a file's words are in the index. A .meta file has text, but no chunks.
func hasAllWords(file *segment.File) bool {
	return file.Skip == "" && (file.Size == 0 || file.Chunks > 0)
}

// wordNeeds has for some clauses, and each of their literals, its fragments of words.
type wordNeeds [][][]bm25.Fragment

func (n Needs) words() (needs wordNeeds) {
	const enoughClauses, mostAlternatives = 4, 64
	for _, c := range n {
		if len(needs) == enoughClauses || len(c) > mostAlternatives {
			continue
		}
		either := make([][]bm25.Fragment, len(c))
		for i, l := range c {
			either[i] = bm25.Fragments(l.Text)
		}
		needs = needs.with(either)
	}
	return needs
}

// with adds a clause, unless one of its literals has no fragment and so may be in any file.
func (needs wordNeeds) with(either [][]bm25.Fragment) wordNeeds {
	if slices.ContainsFunc(either, func(fragments []bm25.Fragment) bool { return len(fragments) == 0 }) {
		return needs
	}
	return append(needs, either)
}

func (needs wordNeeds) without(drop func(bm25.Fragment) bool) (fewer wordNeeds) {
	for _, either := range needs {
		kept := make([][]bm25.Fragment, len(either))
		for i, fragments := range either {
			kept[i] = slices.DeleteFunc(slices.Clone(fragments), drop)
		}
		fewer = fewer.with(kept)
	}
	return fewer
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
