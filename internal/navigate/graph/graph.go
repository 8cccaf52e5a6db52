// Package graph finds definitions by the names that users write, and gives the parsed text of the files that hold them.
// What refers to a definition is found by package resolve.
package graph

import (
	"context"
	"slices"
	"strings"

	"sindexer/bm25"
	"sindexer/internal/index/live"
	"sindexer/internal/index/segment"
	"sindexer/internal/navigate/modules"
	"sindexer/internal/parse"
)

// Graph answers the questions of one call from one snapshot. It is for one goroutine, inside [storage.Guard].
type Graph struct {
	*live.Snapshot
	ctx    context.Context
	texts  *live.Texts
	cache  *Cache
	prefix string

	entries   map[string][]Entry
	sought    map[string]bool // the names whose holders were looked up
	ancestors map[string][]uint16
}

// Options set up a [Graph].
type Options struct {
	// Texts reads the snapshot's files, and notes those that have changed.
	Texts *live.Texts
	Cache *Cache
	// Prefix limits the graph to the files whose paths start with it.
	Prefix string
}

// New returns the graph of a snapshot. Its long searches end early once ctx is done.
func New(ctx context.Context, snapshot *live.Snapshot, o Options) *Graph {
	return &Graph{
		Snapshot: snapshot, ctx: ctx, texts: o.Texts, cache: o.Cache, prefix: o.Prefix,
		sought: map[string]bool{}, entries: map[string][]Entry{}, ancestors: map[string][]uint16{},
	}
}

func (g *Graph) inside(file *segment.File) bool { return strings.HasPrefix(file.Path, g.prefix) }

// rarest returns the postings of the rarest word of a text, or nil if it has no word.
func rarest(text string, lookup func(string) *bm25.Postings) (best *bm25.Postings) {
	const enoughWords = 8
	words := bm25.Words(text)
	for _, word := range words[:min(len(words), enoughWords)] {
		if p := lookup(word.Head()); best == nil || p.Documents < best.Documents {
			best = p
		}
	}
	return best
}

// holders returns the files of code among which are all that hold a name. If wanted is set, it must accept a chunk
// that does.
func (g *Graph) holders(name string, wanted func(bm25.Address) bool) (files []bm25.Address) {
	g.sought[name] = true
	add := func(at bm25.Address) {
		known := len(files) > 0 && files[len(files)-1].Document == at.Document && files[len(files)-1].Segment == at.Segment
		if file := g.File(at); !known && file.Category == parse.Code && g.inside(file) && (wanted == nil || wanted(at)) {
			files = append(files, bm25.Address{Segment: at.Segment, Document: at.Document})
		}
	}
	if postings := rarest(name, g.Corpus.Lookup); postings != nil {
		for at := range g.Corpus.Each(postings, 0) {
			add(at)
		}
	} else {
		g.eachChunk(add)
	}
	return files
}

func (g *Graph) eachChunk(visit func(bm25.Address)) {
	for at := range g.Files {
		var end int
		for at.Chunk, end = g.Segments[at.Segment].Index.ChunksOf(at.Document); at.Chunk < end; at.Chunk++ {
			visit(at)
		}
	}
}

// Holders returns, by path, the files of code among which are all that hold a name.
func (g *Graph) Holders(name string) []bm25.Address {
	files := g.holders(name, nil)
	slices.SortFunc(files, g.Compare)
	return files
}

// sortNear puts files in the order in which they are worth reading: the project's own code first, and then those
// nearest to a path.
func (g *Graph) sortNear(files []bm25.Address, near string) {
	type ranked struct {
		at   bm25.Address
		path string
		rank int
	}
	list := make([]ranked, len(files))
	for i, at := range files {
		file := g.File(at)
		if list[i] = (ranked{at, file.Path, closeness(near, file.Path)}); file.Role != 0 && file.Path != near {
			list[i].rank -= 1 << 20
		}
	}
	slices.SortFunc(list, func(a, b ranked) int {
		if a.rank != b.rank {
			return b.rank - a.rank
		}
		return strings.Compare(a.path, b.path)
	})
	for i := range list {
		files[i] = list[i].at
	}
}

// SortFilesNear is sortNear for other packages.
func (g *Graph) SortFilesNear(files []bm25.Address, near string) { g.sortNear(files, near) }

// closeness is greatest for the same file, then for the same folder, and then grows with the folders in common.
func closeness(a, b string) int {
	if a == b {
		return 1 << 16
	} else if sameFolder(a, b) {
		return 1 << 15
	}
	return modules.SharedFolders(a, b)
}

func sameFolder(a, b string) bool {
	return a[:strings.LastIndexByte(a, '/')+1] == b[:strings.LastIndexByte(b, '/')+1]
}

// Open returns the file at an address with its definitions and references, or nil if it is changing.
func (g *Graph) Open(at bm25.Address) *File {
	indexed := g.File(at)
	key := cacheKey{indexed.Path, indexed.Hash}
	if f := g.cache.get(key); f != nil {
		return f
	}
	text := g.texts.Whole(at)
	if text == nil {
		return nil
	}
	f := Parse(indexed.Path, text)
	g.cache.put(key, f)
	return f
}
