package graph

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"sindexer/bm25"
	"sindexer/parse"
	"sindexer/parse/symbol"
	"sindexer/pipeline/graph/imports"
	"sindexer/pipeline/segment"
)

// Weight says how central a file is: how many other files hold the names that it defines.
type Weight struct {
	Score float64
	// Names are its most used definitions.
	Names []string
}

// MostWeighed is how many files [Graph.Weigh] looks at.
const MostWeighed = 1500

// Weigh weighs the project's own code among some files, from the index alone. If there is too much of it,
// it keeps to the shallowest files and says so.
func (g *Graph) Weigh(files []bm25.Address) (weights map[*segment.File]Weight, all bool) {
	own := slices.DeleteFunc(slices.Clone(files), func(at bm25.Address) bool { return g.File(at).Category != parse.Code || g.File(at).Role != 0 })
	if len(own) == 0 { // a folder of tests or examples
		own = slices.DeleteFunc(slices.Clone(files), func(at bm25.Address) bool { return g.File(at).Category != parse.Code })
	}
	if all = len(own) <= MostWeighed; !all {
		slices.SortFunc(own, func(a, b bm25.Address) int {
			x, y := g.File(a), g.File(b)
			if deeper := strings.Count(x.Path, "/") - strings.Count(y.Path, "/"); deeper != 0 {
				return deeper
			}
			return cmp.Or(cmp.Compare(y.Size, x.Size), strings.Compare(x.Path, y.Path))
		})
		own = own[:MostWeighed]
	}
	weights, reach := make(map[*segment.File]Weight, len(own)), map[string]float64{}
	for _, at := range own {
		weights[g.File(at)] = g.weigh(at, reach)
	}
	return weights, all
}

func (g *Graph) weigh(at bm25.Address, reach map[string]float64) (w Weight) {
	const mostChunks, mostNames = 64, 4
	scores, stem := map[string]float64{}, path.Base(imports.Stem(g.File(at).Path))
	first, end := g.Segments[at.Segment].Index.PassagesOf(at.Document)
	for at.Passage = first; at.Passage < min(end, first+mostChunks); at.Passage++ {
		chunk := g.Chunk(at)
		name, isType := ParseName(string(chunk.Symbol)), chunk.Kind.IsType() || chunk.Kind == symbol.Module
		if isMember(chunk.Kind) || chunk.Kind == symbol.Constructor { // it speaks for its type
			name, isType = ParseName(name.Scope), true
		} else if !isType && !chunk.Kind.IsCallable() || chunk.Traits&symbol.Private != 0 {
			continue
		}
		if _, ok := scores[name.Base]; ok || name.Base == "" {
			continue
		}
		if _, ok := reach[name.Base]; !ok {
			reach[name.Base] = g.reachOf(name.Base)
		}
		scores[name.Base] = reach[name.Base] * trust(name.Base, stem, isType, chunk.Traits)
		w.Names = append(w.Names, name.Base)
	}
	slices.SortStableFunc(w.Names, func(a, b string) int { return cmp.Compare(scores[b], scores[a]) })
	for i, name := range w.Names {
		w.Score += scores[name] / float64(i+1)
	}
	w.Names = w.Names[:min(len(w.Names), mostNames)]
	w.Score = math.Sqrt(w.Score) * math.Log(2+float64(end-first)) // of two files that are used alike, the larger does more
	return w
}

// reachOf counts the other files that hold a name, shared among the files that define it.
func (g *Graph) reachOf(name string) float64 {
	const commonWord = 4000
	words := bm25.Words(name)
	if len(words) == 0 || len(name) < 3 {
		return 0
	}
	postings := g.Corpus.Lookup(words[0].Head())
	if len(words[0].Parts) == 0 && postings.Passages > commonWord {
		return 1
	}
	definers, last := 0, bm25.Address{Segment: -1}
	for at := range g.Corpus.Each(postings, segment.Defined) {
		if at.Passage = 0; at != last {
			definers, last = definers+1, at
		}
	}
	return float64(postings.Documents-1) / math.Sqrt(float64(max(definers, 1))) / math.Log2(float64(definers+2))
}

// trust is the share of a name's mentions that are likely to mean its definition: a plain word has other meanings.
func trust(name, fileStem string, isType bool, traits symbol.Traits) float64 {
	share := 1.0
	if words := bm25.Words(name); len(words) != 1 || len(words[0].Parts) == 0 {
		if share = 0.03; isType || strings.EqualFold(name, fileStem) {
			share = 0.25
		}
	}
	if traits&symbol.Exported == 0 {
		share /= 3
	}
	return share
}
