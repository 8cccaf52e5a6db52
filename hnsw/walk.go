package hnsw

import "slices"

// maxGather bounds how many rows a walk collects, from several nodes if need be, before it scores them. Their
// loads from memory then overlap.
const maxGather = 32

// walker holds what one goroutine needs to walk a graph.
type walker struct {
	scorer
	beam    []candidate // The best nodes so far, best first.
	visited []uint32    // The nodes scored on this level.
	seen    bitset      // The same as a set. It is empty between walks.
}

// descend leaves in the beam the node from which to explore the given level. The returned path names the last
// nodes on the way, so queries that are near in the order of paths tend to be near in the graph.
func (w *walker) descend(x *Index, query Query, level int) (path uint64) {
	w.beam = w.beam[:0]
	w.addEntry(x, query)
	for above := levelOf(x.entry); above > level; above-- {
		w.explore(x, query, above, 1)
		path = path<<16 | uint64(uint16(w.beam[0].id()>>(above*levelShift)))
	}
	return path
}

// addEntry puts the graph's entry into the beam, unless it is there.
func (w *walker) addEntry(x *Index, query Query) {
	if !slices.ContainsFunc(w.beam, func(c candidate) bool { return c.id() == x.entry }) {
		w.insert(newCandidate(x.entry, x.Similarity(&query, x.entry)), len(w.beam)+1)
	}
}

// nearest returns up to width nodes near the query, best first, valid until the next walk.
func (w *walker) nearest(x *Index, query Query, width int) []candidate {
	w.descend(x, query, 0)
	w.addEntry(x, query) // Every node can be reached from there, even if the descent ended in a closed cluster.
	w.explore(x, query, 0, width)
	return w.beam
}

// explore follows links on one level, from the best node not yet expanded, until the beam has no such node.
func (w *walker) explore(x *Index, query Query, level, width int) {
	w.seen = w.seen.grown(x.linked())
	w.beam = w.beam[:min(width, len(w.beam))]
	for i, c := range w.beam {
		w.beam[i] &^= expanded
		w.seen.add(c.id())
		w.visited = append(w.visited, c.id())
	}
	minGather := min(1+width/4, maxGather)
	for next := 0; next < len(w.beam); {
		before := len(w.visited)
		for ; next < len(w.beam) && len(w.visited)-before < minGather; next = w.unexpanded(next) {
			w.beam[next] |= expanded
			w.visit(x.links(w.beam[next].id(), level), x.linked())
		}
		limit := worstCandidate
		if len(w.beam) == width {
			limit = w.beam[width-1]
		}
		for _, c := range w.score(&x.vectors, query, w.visited[before:], limit) {
			if links := x.links(c.id(), level); links != nil {
				prefetchLinks(&links[0])
			}
			next = min(next, w.insert(c, width))
		}
		next = w.unexpanded(next)
	}
	for _, id := range w.visited {
		w.seen[id/64] = 0
	}
	w.visited = w.visited[:0]
}

// unexpanded returns the first rank from the given one whose links are still to be followed.
func (w *walker) unexpanded(rank int) int {
	for rank < len(w.beam) && w.beam[rank]&expanded != 0 {
		rank++
	}
	return rank
}

// visit adds the unseen targets of links to the visited nodes. A list ends at the first link that
// leads to none of the rows, which also keeps damaged bytes away from the kernels.
func (w *walker) visit(links []uint32, rows int) {
	before := len(w.visited)
	w.visited = slices.Grow(w.visited, len(links))
	fresh, seen, count := w.visited[before:before+len(links)], w.seen, 0
	for _, id := range links {
		if uint(id) >= uint(rows) {
			break
		}
		fresh[count] = id
		count += oneIf(!seen.has(id))
		seen.add(id)
	}
	w.visited = w.visited[:before+count]
}

// insert puts a candidate into a beam of at most width, and returns its rank.
func (w *walker) insert(c candidate, width int) int {
	rank := rankIn(w.beam, c)
	if len(w.beam) < width {
		w.beam = append(w.beam, 0)
	}
	if rank < len(w.beam) {
		copy(w.beam[rank+1:], w.beam[rank:])
		w.beam[rank] = c
	}
	return rank
}

// rankIn counts the better candidates in a sorted list. Unlike slices.BinarySearch, it has no branch to mispredict.
func rankIn(sorted []candidate, c candidate) int {
	if len(sorted) == 0 {
		return 0
	}
	low := 0
	for span := len(sorted); span > 1; span -= span / 2 {
		low += span / 2 & -oneIf(sorted[low+span/2] < c)
	}
	return low + oneIf(sorted[low] < c)
}
