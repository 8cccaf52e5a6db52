package rank

import (
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"sindexer/bm25"
)

// phraseRules are a query's quoted, required and excluded phrases.
type phraseRules struct {
	optional, required, excluded []phraseTest
	text                         func(bm25.Address) []byte
}

type phraseTest struct {
	*bm25.Phrase
	candidates []*roaring.Bitmap
}

func (r *ranker) phraseRules() phraseRules {
	prepare := func(texts []string) (tests []phraseTest) {
		for _, text := range slices.Compact(slices.Sorted(slices.Values(texts))) {
			if p := bm25.NewPhrase(text); p != nil {
				tests = append(tests, phraseTest{p, r.Set.Corpus.Candidates(p)})
			}
		}
		return tests
	}
	return phraseRules{prepare(r.Query.Phrases), prepare(r.Query.Required), prepare(r.Query.Excluded), r.Text}
}

func (t phraseTest) mayBeIn(at bm25.Address) bool {
	return t.candidates[at.Segment] == nil || t.candidates[at.Segment].ContainsInt(at.Chunk)
}

func (p *phraseRules) finder(at bm25.Address) func(phraseTest) bool {
	return func(t phraseTest) bool { return t.mayBeIn(at) && t.In(p.text(at)) }
}

// hold reports whether a chunk has every required phrase and no excluded one.
func (p *phraseRules) hold(at bm25.Address) bool {
	if len(p.required)+len(p.excluded) == 0 {
		return true
	}
	found := p.finder(at)
	return !slices.ContainsFunc(p.required, func(t phraseTest) bool { return !t.mayBeIn(at) }) &&
		!slices.ContainsFunc(p.required, func(t phraseTest) bool { return !found(t) }) &&
		!slices.ContainsFunc(p.excluded, found)
}

// withPhrase reports whether the rules hold for a chunk that has a quoted phrase.
func (p *phraseRules) withPhrase(at bm25.Address) bool {
	return slices.ContainsFunc(p.optional, p.finder(at)) && p.hold(at)
}
