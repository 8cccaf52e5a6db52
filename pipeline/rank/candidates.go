package rank

import (
	"slices"
	"sync"

	"sindexer/bm25"
	"sindexer/pipeline/segment"
)

// selector adapts two functions to the keyword index.
type selector struct {
	*segment.Set
	prior  func(bm25.Address) uint32
	accept func(bm25.Address) bool
}

func (s selector) Prior(at bm25.Address) uint32 { return s.prior(at) }
func (s selector) Accept(at bm25.Address) bool  { return s.accept(at) }

var definedImpacts = sync.OnceValue(func() *bm25.Impacts {
	return bm25.NewImpacts(func(mark bm25.Mark, _ float64) float64 { return has(mark&segment.Defined != 0) })
})

// candidates returns the chunks to score in full, and those that come after them if more hits are wanted.
func (r *ranker) candidates() (pool []Hit, rest []bm25.Match) {
	corpus, count := r.Set.Corpus, max(poolSize, r.Count)
	rules := r.phraseRules()
	var lists [][]bm25.Match
	if len(rules.optional) > 0 {
		phrased := corpus.Top(clausesOf(r.terms), count, selector{r.Set, r.prior, rules.withPhrase})
		r.phrased = map[bm25.Address]bool{}
		for _, match := range phrased {
			r.phrased[match.Address] = true
		}
		lists = append(lists, phrased, corpus.Top(clausesOf(understand(corpus, r.Query.Free).terms), count, selector{r.Set, r.prior, rules.hold}))
	} else {
		lists = append(lists, corpus.Top(clausesOf(r.terms), count, selector{r.Set, r.prior, rules.hold}))
	}
	if r.name != nil {
		defined := []bm25.Clause{{Postings: corpus.Lookup(r.name.head), Impacts: definedImpacts(), Weight: 1 << 8}}
		lists = append(lists, corpus.Top(defined, poolSize/4, selector{r.Set, r.definitionPrior, rules.hold}))
	}
	if r.Semantic != nil {
		lists = append(lists, r.nearest(rules))
	}

	seen := make(map[bm25.Address]bool, poolSize)
	isSeen := func(match bm25.Match) bool {
		was := seen[match.Address]
		seen[match.Address] = true
		return was
	}
	for _, list := range lists {
		for _, match := range list[:min(len(list), poolSize)] {
			if !isSeen(match) {
				pool = append(pool, Hit{Address: match.Address})
			}
		}
	}
	for _, list := range lists {
		rest = append(rest, slices.DeleteFunc(list[min(len(list), poolSize):], isSeen)...)
	}
	return pool, rest
}

func clausesOf(terms []term) (clauses []bm25.Clause) {
	const scale = 256
	for _, t := range terms {
		weight := uint16(t.weight*scale) + 1
		clauses = append(clauses, bm25.Clause{Postings: t.body, Impacts: chunkImpacts(), Weight: weight})
		if t.title.Documents > 0 {
			clauses = append(clauses, bm25.Clause{Postings: t.title, Impacts: titleImpacts(), Weight: weight})
		}
	}
	return clauses
}

func (r *ranker) prior(at bm25.Address) uint32 {
	switch {
	case !r.Allows(at):
		return 0
	case r.Set.File(at).Role != 0:
		return bm25.FullPrior * 3 / 4
	}
	return bm25.FullPrior
}

func (r *ranker) definitionPrior(at bm25.Address) uint32 {
	chunk := r.Set.Chunk(at)
	fit, _ := r.definitionIn(&chunk)
	return uint32(fit * float64(r.prior(at)))
}
