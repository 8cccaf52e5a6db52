// Package graph finds definitions and the relations between them.
//
// The index stores no references. Its postings lead from a name to the chunks that define it and to the files that
// hold it, and those files are parsed when a question needs them. So an edit costs nothing beyond its own file.
// References are matched to definitions by name, narrowed by scope, imports and declared types (resolve.go).
package graph

import (
	"context"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"sindexer/bm25"
	"sindexer/internal/index/live"
	"sindexer/internal/index/segment"
	"sindexer/internal/navigate/graph/imports"
	"sindexer/internal/parse"
	"sindexer/storage"
)

// Graph answers the questions of one call from one snapshot. It is for one goroutine, inside [storage.Guard].
type Graph struct {
	*live.Snapshot
	ctx     context.Context
	texts   *live.Texts
	cache   *Cache
	prefix  string
	workers int
	err     error

	entries    map[string][]Entry
	sought     map[string]bool // the names whose holders were looked up
	ancestors  map[string][]uint16
	imported   map[*File][]*Import
	addresses  map[string]bm25.Address
	empty      []bm25.Address
	resolver   *imports.Resolver
	namespaces map[string][]string
	declared   map[Place]typed
	// nesting counts the types that are being worked out, one for another.
	nesting int
}

// Options set up a [Graph].
type Options struct {
	// Texts reads the snapshot's files, and notes those that have changed.
	Texts *live.Texts
	Cache *Cache
	// Prefix limits the graph to the files whose paths start with it.
	Prefix  string
	Workers int
}

// New returns the graph of a snapshot. Its long searches end early once ctx is done.
func New(ctx context.Context, snapshot *live.Snapshot, o Options) *Graph {
	g := &Graph{
		Snapshot: snapshot, ctx: ctx, texts: o.Texts, cache: o.Cache, prefix: o.Prefix, workers: o.Workers,
		sought: map[string]bool{}, entries: map[string][]Entry{}, ancestors: map[string][]uint16{}, imported: map[*File][]*Import{},
		addresses: map[string]bm25.Address{}, declared: map[Place]typed{}, namespaces: map[string][]string{},
	}
	g.resolver = imports.NewResolver(tree{g})
	return g
}

// Err returns the damage to the index that another goroutine has met, if any.
func (g *Graph) Err() error { return g.err }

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

// closeness is greatest for the same file, then for the same folder, and then grows with the folders in common.
func closeness(a, b string) int {
	if a == b {
		return 1 << 16
	} else if sameFolder(a, b) {
		return 1 << 15
	}
	return imports.SharedFolders(a, b)
}

func sameFolder(a, b string) bool {
	return a[:strings.LastIndexByte(a, '/')+1] == b[:strings.LastIndexByte(b, '/')+1]
}

func sameStem(a, b string) bool { return path.Base(imports.Stem(a)) == path.Base(imports.Stem(b)) }

// textTest tells, on any goroutine, whether a file is worth parsing.
type textTest func(file *segment.File, text []byte) bool

// batchBytes is how much text is read before a search may stop because it has enough for its page.
const batchBytes = 4 << 20

// inBatches parses the files that pass a test, if there is one, and hands them to visit a batch at a time
// until it has enough. It returns how many files were not read. The batches do not depend on what is enough,
// so that pages do not overlap.
func (g *Graph) inBatches(files []bm25.Address, wanted textTest, visit func([]*File) (enough bool)) (unread int) {
	for len(files) > 0 && g.ctx.Err() == nil {
		count := 0
		for size := 0; count < len(files) && size < batchBytes; count++ {
			size += int(g.File(files[count]).Size)
		}
		batch := g.openAll(files[:count], wanted)
		for _, at := range files[:count] {
			g.addresses[g.File(at).Path] = at
		}
		if files = files[count:]; visit(batch) {
			break
		}
	}
	return len(files)
}

func (g *Graph) openAll(files []bm25.Address, wanted textTest) []*File {
	opened := make([]*File, len(files))
	var next atomic.Int64
	work := func(texts *live.Texts) error {
		return storage.Guard(func() error {
			for i := next.Add(1) - 1; i < int64(len(files)); i = next.Add(1) - 1 {
				opened[i] = g.open(texts, files[i], wanted)
			}
			return nil
		})
	}
	var group errgroup.Group
	helpers := make([]*live.Texts, max(0, min(g.workers, len(files))-1))
	for i := range helpers {
		helpers[i] = g.Texts()
		group.Go(func() error { return work(helpers[i]) })
	}
	own := work(g.texts)
	for _, err := range []error{own, group.Wait()} {
		if err != nil {
			g.err = err
		}
	}
	for _, texts := range helpers {
		g.texts.Stale = append(g.texts.Stale, texts.Stale...)
	}
	return slices.DeleteFunc(opened, func(f *File) bool { return f == nil })
}

// Open returns the file at an address with its definitions and references, or nil if it is changing.
func (g *Graph) Open(at bm25.Address) *File {
	g.addresses[g.File(at).Path] = at
	return g.open(g.texts, at, nil)
}

func (g *Graph) open(texts *live.Texts, at bm25.Address, wanted textTest) *File {
	indexed := g.File(at)
	key := cacheKey{indexed.Path, indexed.Hash}
	if f := g.cache.get(key); f != nil {
		if wanted != nil && !wanted(indexed, f.Text) {
			return nil
		}
		return f
	}
	text := texts.Whole(at)
	if text == nil || wanted != nil && !wanted(indexed, text) {
		return nil
	}
	f := Parse(indexed.Path, text)
	g.cache.put(key, f)
	return f
}

// Address returns the indexed file that has a path.
func (g *Graph) Address(file string) (bm25.Address, bool) {
	if at, ok := g.addresses[file]; ok {
		return at, true
	}
	tree{g}.Named(path.Base(file))
	at, ok := g.addresses[file]
	return at, ok
}
