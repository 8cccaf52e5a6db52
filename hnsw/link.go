package hnsw

import (
	"cmp"
	"context"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"
)

const (
	// linkEffort is the width of the walk that finds a new node's neighbours, often called efConstruction.
	linkEffort = 128

	// Nodes of one batch cannot link to each other, so a batch is a small fraction of the new nodes before it.
	batchDivisor = 32
	maxBatch     = 8192
)

// Link adds the rows stored since the last Link to the graph, on that many goroutines (one per processor if
// workers is below 1). The graph does not depend on their number. Besides the work per new row, each call makes
// a quick pass over all rows, so link rows in bulk. If ctx ends first, Link returns its error and changes nothing.
// Below about 10,000 rows an exact scan is as fast as the graph, and linking gains nothing.
func (x *Index) Link(ctx context.Context, workers int) error {
	if x.linked() == x.Len() {
		return nil
	}
	if workers < 1 {
		workers = runtime.GOMAXPROCS(0)
	}
	draft := *x
	draft.graph = x.extended(x.Len())
	b := builder{index: &draft, linkers: make([]linker, workers)}
	nodes := insertionOrder(draft.chainDuplicates(x.linked()))
	for done := 0; done < len(nodes); {
		if err := ctx.Err(); err != nil {
			return err
		}
		size := min(1+done/batchDivisor, maxBatch, len(nodes)-done)
		b.insert(nodes[done : done+size])
		done += size
	}
	if err := b.linkers[0].connect(ctx, &draft); err != nil {
		return err
	}
	x.graph = draft.graph
	return nil
}

// chainDuplicates chains each live row from first on to its latest live duplicate, and returns the rows that have none.
func (x *Index) chainDuplicates(first int) []uint32 {
	nodes := make([]uint32, 0, x.Len()-first)
	latest := make(map[uint64]uint32, x.Len())
	for id := range uint32(x.Len()) {
		if x.deleted.has(id) {
			continue
		}
		hash := xxhash.Sum64(bytesOf(x.row(id)))
		duplicate, found := latest[hash]
		latest[hash] = id
		switch {
		case int(id) < first:
		case found && slices.Equal(x.row(duplicate), x.row(id)):
			x.nextDuplicate[duplicate] = id
		default:
			nodes = append(nodes, id)
		}
	}
	return nodes
}

// insertionOrder puts higher levels first and shuffles each, because adjacent rows tend to be similar and must
// not share a batch.
func insertionOrder(nodes []uint32) []uint32 {
	random := rand.New(rand.NewPCG(1, 1))
	random.Shuffle(len(nodes), func(i, j int) { nodes[i], nodes[j] = nodes[j], nodes[i] })
	slices.SortFunc(nodes, func(a, b uint32) int { return cmp.Compare(levelOf(b), levelOf(a)) })
	return nodes
}

// builder inserts nodes in batches of two phases, neither of which needs a lock. First each new node picks its
// links, while no link leads to it. Then each node that was picked links back.
type builder struct {
	index   *Index
	linkers []linker // One per worker.
	edges   []uint64 // The links to add back: the source in the high half, the target in the low.
	starts  []int    // Where each source's edges begin.
}

func (b *builder) insert(batch []uint32) {
	x, highest := b.index, batch[0]
	if x.entry == noRow {
		x.entry = highest
		return
	}
	// Sorted by their way down from the entry, each walk finds much of what it reads still in the cache from the one before.
	routes := make([]route, len(batch))
	b.parallel(len(batch), func(l *linker, i int) { routes[i] = l.findRoute(x, batch[i]) })
	slices.SortFunc(routes, func(a, b route) int { return cmp.Compare(a.path, b.path) })
	b.parallel(len(batch), func(l *linker, i int) { l.pickLinks(x, routes[i]) })
	for level := range levelOf(highest) + 1 {
		b.linkBack(batch, level)
	}
	if levelOf(highest) > levelOf(x.entry) {
		x.entry = highest
	}
}

func (b *builder) linkBack(batch []uint32, level int) {
	x := b.index
	b.edges, b.starts = b.edges[:0], b.starts[:0]
	for _, id := range batch {
		if levelOf(id) < level {
			break
		}
		for _, neighbour := range x.used(x.links(id, level)) {
			b.edges = append(b.edges, uint64(neighbour)<<32|uint64(id))
		}
	}
	slices.Sort(b.edges)
	for i, edge := range b.edges {
		if i == 0 || edge>>32 != b.edges[i-1]>>32 {
			b.starts = append(b.starts, i)
		}
	}
	b.starts = append(b.starts, len(b.edges))
	b.parallel(len(b.starts)-1, func(l *linker, i int) { l.addLinks(x, level, b.edges[b.starts[i]:b.starts[i+1]]) })
}

// parallel calls work for 0 to count-1, handing out short runs so that the workers finish together.
func (b *builder) parallel(count int, work func(l *linker, i int)) {
	run := 1 + count/(32*len(b.linkers))
	var taken atomic.Int64
	drain := func(l *linker) {
		for start := 0; start < count; {
			start = int(taken.Add(int64(run))) - run
			for i := start; i < min(start+run, count); i++ {
				work(l, i)
			}
		}
	}
	var group sync.WaitGroup
	for worker := 1; worker < min(len(b.linkers), count); worker++ {
		group.Go(func() { drain(&b.linkers[worker]) })
	}
	drain(&b.linkers[0])
	group.Wait()
}
