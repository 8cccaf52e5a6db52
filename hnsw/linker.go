package hnsw

import (
	"context"
	"slices"
)

// linker holds what one goroutine needs to choose links.
type linker struct {
	walker
	ids          []uint32
	similarities []float32
	_            [rowAlignment]byte // Keeps neighbouring linkers off each other's cache lines.
}

// route is the way from the entry down to a new node's highest level.
type route struct {
	path  uint64
	start candidate
	id    uint32
}

func (l *linker) findRoute(x *Index, id uint32) route {
	path := l.descend(x, x.query(id), levelOf(id))
	return route{path, l.beam[0], id}
}

// pickLinks fills the lists of a new node.
func (l *linker) pickLinks(x *Index, r route) {
	l.beam = append(l.beam[:0], r.start)
	for level := min(levelOf(r.id), levelOf(x.entry)); level >= 0; level-- {
		l.explore(x, x.query(r.id), level, linkEffort)
		setLinks(x.links(r.id, level), l.diverse(x, l.beam, upperDegree))
	}
}

// addLinks adds edges that share their source, and thins out its list if they do not fit.
func (l *linker) addLinks(x *Index, level int, edges []uint64) {
	source := uint32(edges[0] >> 32)
	links := x.links(source, level)
	l.ids = append(l.ids[:0], x.used(links)...)
	for _, edge := range edges {
		l.ids = append(l.ids, uint32(edge))
	}
	if len(l.ids) <= len(links) {
		copy(links, l.ids)
		return
	}
	neighbours := l.score(&x.vectors, x.query(source), l.ids, worstCandidate)
	slices.Sort(neighbours)
	setLinks(links, l.diverse(x, neighbours, len(links)))
}

// diverse chooses up to limit of a node's sorted neighbours. It passes over any that is nearer to a chosen one
// than to the node, so that the links spread in all directions instead of into the nearest cluster.
func (l *linker) diverse(x *Index, neighbours []candidate, limit int) []uint32 {
	l.ids, l.similarities = l.ids[:0], l.similarities[:0]
	for _, c := range neighbours {
		l.ids, l.similarities = append(l.ids, c.id()), append(l.similarities, c.similarity())
	}
	ids, similarities := l.ids, l.similarities
	for chosen := 1; chosen < min(limit, len(ids)); chosen++ {
		latest, kept := x.query(ids[chosen-1]), chosen
		for i, toLatest := range l.cosines(&x.vectors, latest, ids[chosen:]) {
			id, similarity := ids[chosen+i], similarities[chosen+i]
			ids[kept], similarities[kept] = id, similarity
			kept += oneIf(toLatest <= similarity)
		}
		ids = ids[:kept]
	}
	return ids[:min(limit, len(ids))]
}

// connect makes every node reachable from the entry on level 0. Thinning out lists can take away the last way to
// a node, most often among near-duplicates.
func (l *linker) connect(ctx context.Context, x *Index) error {
	if x.entry == noRow {
		return nil
	}
	reached := bitset(nil).grown(x.linked())
	x.markReachable(reached, x.entry)
	for id := range uint32(x.linked()) {
		if reached.has(id) || x.links(id, 0)[0] == noRow {
			continue
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		l.linkOrphan(x, id, reached)
		x.markReachable(reached, id)
	}
	return nil
}

// linkOrphan links to an orphan from the nearest reached node that has room. If none has, the orphan is spliced into
// a link of the nearest, so that the link's target stays reachable.
func (l *linker) linkOrphan(x *Index, orphan uint32, reached bitset) {
	parent := x.entry
	for _, c := range slices.Backward(l.nearest(x, x.query(orphan), linkEffort)) {
		if reached.has(c.id()) && (x.hasRoom(c.id()) || !x.hasRoom(parent) || parent == x.entry) {
			parent = c.id()
		}
	}
	displaced := x.forceLink(parent, orphan)
	if displaced != noRow && !slices.Contains(x.links(orphan, 0), displaced) {
		x.forceLink(orphan, displaced)
	}
}

func (g *graph) hasRoom(id uint32) bool { return g.links(id, 0)[baseDegree-1] == noRow }

// forceLink adds a link on level 0, in place of the last one if the list is full. It returns what it overwrote.
func (g *graph) forceLink(source, target uint32) (displaced uint32) {
	links := g.links(source, 0)
	slot := min(len(g.used(links)), baseDegree-1)
	displaced, links[slot] = links[slot], target
	return displaced
}

// markReachable adds a node to reached, with all that can be reached from it on level 0.
func (g *graph) markReachable(reached bitset, start uint32) {
	reached.add(start)
	for queue := []uint32{start}; len(queue) > 0; queue = queue[1:] {
		for _, id := range g.used(g.links(queue[0], 0)) {
			if !reached.has(id) {
				reached.add(id)
				queue = append(queue, id)
			}
		}
	}
}
