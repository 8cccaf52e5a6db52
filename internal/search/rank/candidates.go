package rank

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"
	"sync"

	"sindexer/bm25"
	"sindexer/internal/files/role"
	"sindexer/internal/index/segment"
	"sindexer/internal/parse"
)

// How much is scored in full. Whatever else matches follows in the keyword index's order.
const (
	poolFiles       = 32
	poolStrongFiles = 8  // the first of the files; the others enter with their best chunk
	poolFileChunks  = 8  // of each of those
	poolFilesOfName = 16 // for a query of one name, whose definitions join them
	poolDefinitions = 16
	poolPostings    = 200_000 // read to find the files
	// poolPostingsOfName is the smaller budget for a name that the index holds, whose common parts add little.
	poolPostingsOfName = 12_000
	poolPhrased        = 64
)

// chunksRead is how many of the best of the pool have their text read for the order of its words.
var chunksRead = [kindCount]int{Topic: 10, Detail: 18}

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

// seeds returns the first candidate chunks, grouped by file. The pool is drawn from their files.
func (r *ranker) seeds() []bm25.Match {
	var seeds []bm25.Match
	switch {
	case len(r.rules.optional) > 0:
		phrased, free := r.byPhrase(poolPhrased)
		r.phrased = map[bm25.Address]bool{}
		for _, match := range phrased {
			r.phrased[match.Address] = true
		}
		seeds = slices.Concat(phrased, free)
	case r.kind == Report:
		seeds = r.reportSeeds()
	default:
		seeds = r.bestFiles()
		named := r.namedFiles()
		if r.name != nil && len(named) > 0 { // config.json is a file, and not the function json
			r.name.doubtful = true
		}
		seeds = slices.Concat(seeds, named, r.definitions())
	}
	if r.Semantic != nil {
		seeds = append(seeds, r.nearest()...)
	}
	slices.SortFunc(seeds, func(a, b bm25.Match) int { // of a chunk found twice, the higher score stays
		return cmp.Or(r.Set.Compare(a.Address, b.Address), cmp.Compare(b.Score, a.Score))
	})
	return slices.CompactFunc(seeds, func(a, b bm25.Match) bool { return a.Address == b.Address })
}

// bestFiles returns the best chunk of each of the files with the best keyword scores.
func (r *ranker) bestFiles() []bm25.Match {
	count, postings := poolFiles, poolPostings
	if r.name != nil && r.name.head != "" && !r.name.doubtful {
		if count = poolFilesOfName; r.corpus.Lookup(r.name.head).Chunks > 0 {
			postings = poolPostingsOfName
		}
	}
	clauses, wanted := r.clauses(postings), selector{r.Set, r.prior, r.rules.hold}
	best := r.Set.Corpus.TopDocuments(clauses, count, wanted)
	if len(best) > poolStrongFiles {
		r.strongSeed = best[poolStrongFiles-1].Score
	} else if all := r.clauses(math.MaxInt); len(all) > len(clauses) { // what the filters pass may have only common words
		best = r.Set.Corpus.TopDocuments(all, poolStrongFiles, wanted)
	}
	return best
}

// clauses returns what the keyword index is to search for. Past a budget of postings it leaves out the commonest
// terms, which tell least.
func (w *queryTerms) clauses(budget int) []bm25.Clause {
	const scale, leastClauses = 256, 4
	clauses := make([]bm25.Clause, 0, 2*len(w.terms))
	for i := range w.terms {
		t := &w.terms[i]
		weight := uint16(min(t.weight*scale, math.MaxUint16-1)) + 1
		if t.body.Chunks > 0 {
			clauses = append(clauses, bm25.Clause{Postings: t.body, Impacts: chunkImpacts(), Weight: weight})
		}
		if t.title.Documents > 0 {
			clauses = append(clauses, bm25.Clause{Postings: t.title, Impacts: titleImpacts(), Weight: weight})
		}
	}
	if len(clauses)*w.corpus.Chunks <= budget {
		return clauses
	}
	slices.SortStableFunc(clauses, func(a, b bm25.Clause) int { return cmp.Compare(b.Weight, a.Weight) })
	for i, c := range clauses {
		if budget -= w.corpus.Cost(c.Postings); budget < 0 && i >= leastClauses {
			return clauses[:i]
		}
	}
	return clauses
}

// byPhrase returns the best chunks with a quoted phrase, and the best with a word outside the quotes.
func (r *ranker) byPhrase(count int) (phrased, free []bm25.Match) {
	corpus := r.Set.Corpus
	outside := newQueryTerms(corpus, r.Query.Free, bm25.Words(r.Query.Free), r.mentions)
	return corpus.Top(r.clauses(math.MaxInt), count, selector{r.Set, r.prior, r.rules.withPhrase}),
		corpus.Top(outside.clauses(math.MaxInt), count, selector{r.Set, r.prior, r.rules.hold})
}

// definitions returns the chunks that define the name that the query is.
func (r *ranker) definitions() []bm25.Match {
	if r.name == nil || r.name.head == "" {
		return nil
	}
	prior := func(at bm25.Address) uint32 {
		chunk := r.Set.Chunk(at)
		fit, _ := r.name.fitIn(&chunk)
		// A file's role orders equal definitions, and never hides the one with the right owner.
		prior := r.prior(at)
		return uint32(has(prior > 0) * fit * float64(prior+3*bm25.FullPrior) / 4)
	}
	defined := []bm25.Clause{{Postings: r.Set.Corpus.Lookup(r.name.head), Impacts: definedImpacts(), Weight: 1 << 8}}
	return r.Set.Corpus.Top(defined, poolDefinitions, selector{r.Set, prior, r.rules.hold})
}

// namedFiles returns a chunk of each file that the query names.
func (r *ranker) namedFiles() []bm25.Match {
	var clauses []bm25.Clause
	for _, p := range r.fileRefs {
		if words := bm25.Words(strings.TrimSuffix(path.Base(p.path), path.Ext(p.path))); len(words) > 0 {
			clauses = append(clauses, bm25.Clause{Postings: r.Set.Corpus.LookupTitle(words[0].Head()), Impacts: titleImpacts(), Weight: 1 << 8})
		}
	}
	if len(clauses) == 0 {
		return nil
	}
	prior := func(at bm25.Address) uint32 {
		return uint32(r.fileRefFit(r.Set.File(at)) * float64(r.prior(at)))
	}
	return r.Set.Corpus.TopDocuments(clauses, len(clauses)+1, selector{r.Set, prior, r.rules.hold})
}

func (r *ranker) fileRefFit(file *segment.File) (best float64) {
	for i := range r.fileRefs {
		best = max(best, r.fileRefs[i].fit(file.Path))
	}
	return best
}

// withRest adds the matches outside the pool, if more hits are wanted than it holds.
func (r *ranker) withRest(hits []Hit) []Hit {
	const step = 1e-3 // keeps the scores in order
	if len(hits) >= r.Count {
		return hits
	}
	var matches []bm25.Match
	if len(r.rules.optional) > 0 {
		phrased, free := r.byPhrase(r.Count)
		matches = slices.Concat(phrased, free)
	} else {
		matches = r.Set.Corpus.Top(r.clauses(math.MaxInt), r.Count, selector{r.Set, r.prior, r.rules.hold})
	}
	seen := make(map[bm25.Address]bool, len(hits)+len(matches))
	for i := range hits {
		seen[hits[i].Address] = true
	}
	for _, match := range matches {
		if !seen[match.Address] {
			seen[match.Address], hits = true, append(hits, Hit{Address: match.Address, Score: hits[len(hits)-1].Score - step})
		}
	}
	return hits
}

// prior keeps files that will rank low from crowding the pool.
func (r *ranker) prior(at bm25.Address) uint32 {
	if !r.Allows(at) {
		return 0
	}
	switch file := r.Set.File(at); {
	case file.Role&role.Generated != 0:
		return bm25.FullPrior * 4 / 10
	case r.uses&fileTypeWords(file) != 0:
		return bm25.FullPrior
	case file.Role != 0 || file.Category == parse.Docs:
		return bm25.FullPrior * 6 / 10
	case r.uses&asksAny != 0:
		return bm25.FullPrior * 8 / 10
	}
	return bm25.FullPrior
}
