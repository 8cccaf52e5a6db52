package graph

import (
	"cmp"
	"math"
	"math/bits"
	"path"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"sindexer/bm25"
	"sindexer/internal/index/segment"
	"sindexer/internal/navigate/modules"
	"sindexer/internal/parse"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/symbol"
)

// Weight says how central a file is: how many other files hold the names that it defines.
type Weight struct {
	File *segment.File
	// Names are its most used definitions.
	Names []string

	score float64
	at    bm25.Address
}

// MostWeighed is how many files [Graph.ByCentrality] weighs.
const MostWeighed = 1000

// IsOwnCode reports whether a file is part of the project's implementation, and no test, page, build script or the like.
func IsOwnCode(file *segment.File) bool {
	return file.Category == parse.Code && file.Role == 0 && !lang.Named(file.Language).Has(lang.Auxiliary) &&
		!strings.HasPrefix(file.Path, "docs/") && !strings.HasPrefix(file.Path, "doc/")
}

// ByCentrality orders files from the index alone: the project's own code by its weight, and then the rest.
// If there is too much code it weighs only the largest and shallowest files, and says so.
func (g *Graph) ByCentrality(files []bm25.Address) (ranked []Weight, all bool) {
	// Sorting bare numbers is several times as fast. From the top: tier, depth and size, a tie-break, the place in the list.
	const tierShift, depthShift, placeBits = 60, 48, 32
	keys := make([]uint64, len(files))
	for i, at := range files {
		file, tier := g.File(at), uint64(0)
		if !IsOwnCode(file) {
			tier = 1 + uint64(file.Category)
		}
		depth := min(strings.Count(file.Path, "/"), 1<<10) + bits.LeadingZeros32(file.Size)
		keys[i] = tier<<tierShift | uint64(depth)<<depthShift | uint64(uint16(xxhash.Sum64String(file.Path)))<<placeBits | uint64(i)
	}
	slices.Sort(keys)
	ranked = make([]Weight, len(files))
	code, reach := 0, map[string]float64{}
	for i, key := range keys {
		at := files[uint32(key)]
		if ranked[i] = (Weight{File: g.File(at), at: at}); key>>tierShift <= 1 && key>>tierShift == keys[0]>>tierShift {
			if code++; code <= MostWeighed {
				g.weigh(&ranked[i], reach)
			}
		}
	}
	slices.SortStableFunc(ranked[:min(code, MostWeighed)], func(a, b Weight) int { return cmp.Compare(b.score, a.score) })
	return ranked, code <= MostWeighed
}

func (g *Graph) weigh(w *Weight, reach map[string]float64) {
	const mostChunks, mostNames = 64, 4
	at := w.at
	scores, stem := map[string]float64{}, path.Base(modules.Stem(g.File(at).Path))
	extends := slices.Contains([]string{"rust", "swift", "kotlin"}, lang.Named(w.File.Language).Name) // other people's types
	first, end := g.Segments[at.Segment].Index.ChunksOf(at.Document)
	for at.Chunk = first; at.Chunk < min(end, first+mostChunks); at.Chunk++ {
		chunk := g.Chunk(at)
		name, isType := ParseName(string(chunk.Symbol)), chunk.Kind.IsType() || chunk.Kind == symbol.Module && isCapitalized(string(chunk.Symbol))
		if isMember(chunk.Kind) || chunk.Kind == symbol.Constructor { // it speaks for its type
			if name, isType = ParseName(name.Scope), true; extends {
				continue
			}
		} else if !isType && !chunk.Kind.IsCallable() || chunk.Traits&(symbol.Private|symbol.Declaration) != 0 {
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
		w.score += scores[name] / float64(i+1)
	}
	w.Names = w.Names[:min(len(w.Names), mostNames)]
	w.score = math.Sqrt(w.score) * math.Log(2+float64(end-first)) // of two files that are used alike, the larger does more
}

// reachOf counts the other files that hold a name, shared among the files that define it.
func (g *Graph) reachOf(name string) float64 {
	const commonWord = 4000
	words := bm25.Words(name)
	if len(words) == 0 || len(name) < 3 {
		return 0
	}
	postings := g.Corpus.Lookup(words[0].Head())
	if len(words[0].Parts) == 0 && postings.Chunks > commonWord { // counting its definitions would take long
		return math.Sqrt(float64(postings.Documents))
	}
	definers, last := 0, bm25.Address{Segment: -1}
	for at := range g.Corpus.Each(postings, segment.Defined) {
		if at.Chunk = 0; at != last {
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
	if traits&symbol.Exported == 0 || name[0] == '_' {
		share /= 3
	}
	return share
}
