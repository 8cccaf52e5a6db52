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
	File  *segment.File
	Score float64
	// Names are its most used definitions.
	Names []string

	at bm25.Address
	// order is lower for the project's own code, and then for a shallower file.
	order int
}

// MostWeighed is how many files [Graph.ByCentrality] weighs.
const MostWeighed = 1500

// ByCentrality orders files from the index alone: a README, the project's own code by its weight, and then the rest.
// If there is too much code it weighs only the shallowest files, and says so.
func (g *Graph) ByCentrality(files []bm25.Address) (ranked []Weight, all bool) {
	const tierBits = 16
	ranked = make([]Weight, len(files))
	for i, at := range files {
		file, tier := g.File(at), 0
		if file.Category != parse.Code {
			tier = 1 + int(file.Category)
		} else if file.Role != 0 {
			tier = 1
		}
		ranked[i] = Weight{File: file, at: at, order: tier<<tierBits + strings.Count(file.Path, "/")}
	}
	slices.SortFunc(ranked, func(a, b Weight) int {
		if a.order != b.order {
			return a.order - b.order
		} else if a.File.Size != b.File.Size {
			return cmp.Compare(b.File.Size, a.File.Size)
		}
		return strings.Compare(a.File.Path, b.File.Path)
	})
	code, reach := 0, map[string]float64{}
	for ; code < len(ranked) && ranked[code].File.Category == parse.Code && ranked[code].order>>tierBits == ranked[0].order>>tierBits; code++ {
		if code < MostWeighed {
			g.weigh(&ranked[code], reach)
		}
	}
	slices.SortStableFunc(ranked[:min(code, MostWeighed)], func(a, b Weight) int { return cmp.Compare(b.Score, a.Score) })
	if i := slices.IndexFunc(ranked, isReadme); i > 0 && uint16(ranked[i].order) <= uint16(ranked[0].order) {
		readme := ranked[i]
		ranked = slices.Insert(slices.Delete(ranked, i, i+1), 0, readme)
	}
	return ranked, code <= MostWeighed
}

func isReadme(w Weight) bool {
	return strings.EqualFold(path.Base(imports.Stem(w.File.Path)), "readme")
}

func (g *Graph) weigh(w *Weight, reach map[string]float64) {
	const mostChunks, mostNames = 64, 4
	at := w.at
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
