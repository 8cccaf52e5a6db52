package treesitter

import (
	"cmp"
	"slices"
)

// Tree-sitter chooses between equally good derivations by comparing their trees, hidden nodes and extras included.
// The parser keeps no hidden nodes for text that it has finished with, but only a note of each step by which a list
// grew. That is enough, since readings that differ in their number of items are compared down the list's first children.

// A listStep describes a hidden node that joined two runs of a list.
type listStep struct {
	symbol, firstSymbol uint16 // of the node, and of its first child
	end, firstEnd       uint32
	depth               uint32 // of the list's frame
	children            uint32 // extras included
}

// countRoots returns the number of subtrees in nodes[from:to].
func (p *Parser) countRoots(from, to uint32) (count uint32) {
	for ; to > from; to -= p.nodes[to-1].descendants + 1 {
		count++
	}
	return count
}

// prefer reports whether a derivation beats the current one for the same text: by dynamic precedence, or else by having
// the lower symbol, or fewer children, at the first node where they differ.
func (g *glr) prefer(other, current derivationRef) bool {
	if order := cmp.Compare(g.precedence(other), g.precedence(current)); order != 0 {
		return order > 0
	}
	g.todo = append(g.todo[:0], other, current)
	for n := len(g.todo); n > 0; n = len(g.todo) {
		a, b := g.todo[n-2], g.todo[n-1]
		g.todo = g.todo[:n-2]
		g.p.work++
		order := cmp.Compare(g.symbol(a), g.symbol(b))
		switch {
		case order != 0 || a == b:
		case a < 0 || b < 0:
			order = g.compareSpines(g.spineOf(a), g.spineOf(b))
		default:
			order = cmp.Compare(g.childCount(a), g.childCount(b))
			x, y := g.childrenOf(&g.derivations[a]), g.childrenOf(&g.derivations[b])
			for i := min(len(x), len(y)) - 1; i >= 0; i-- {
				g.todo = append(g.todo, x[i], y[i])
			}
		}
		if order != 0 {
			return order < 0
		}
	}
	return false
}

// childCount counts a derivation's children and the extras between them.
func (g *glr) childCount(ref derivationRef) uint32 {
	p, children := g.p, g.childrenOf(&g.derivations[ref])
	count := uint32(len(children))
	for i := 1; i < len(children); i++ {
		next := g.firstLeaf(children[i])
		if next < 0 {
			count += p.countRoots(p.stack[^next-1].last, p.stack[^next].first)
			continue
		}
		for next = g.derivations[next].extras; next > 0; next = g.derivations[max(g.firstLeaf(next), 0)].extras {
			count++
		}
		if _, end := g.span(children[i-1]); end == p.top().end.pos {
			count += p.countRoots(p.top().last, uint32(len(p.nodes)))
		}
	}
	return count
}

func (g *glr) firstLeaf(ref derivationRef) derivationRef {
	for ; ref > 0 && g.derivations[ref].childCount > 0; g.p.work++ {
		ref = g.children[g.derivations[ref].firstChild]
	}
	return ref
}

// spine is a node on the way down through first children.
type spine struct {
	ref    derivationRef
	symbol uint16
	step   int // for a frame, the index of its listStep, or -1 if it has none
}

func (g *glr) spineOf(ref derivationRef) spine {
	s := spine{ref, g.symbol(ref), len(g.p.listSteps)}
	if ref < 0 {
		s.step = g.stepOf(s, g.p.stack[^ref].end.pos)
	}
	return s
}

// stepOf finds the step, before the spine's own, after which its list ended at the given position.
func (g *glr) stepOf(s spine, end uint32) int {
	earlier := g.p.listSteps[:s.step]
	i, _ := slices.BinarySearchFunc(earlier, end+1, func(s listStep, pos uint32) int {
		return cmp.Compare(s.end, pos)
	})
	for i--; i >= 0 && earlier[i].end == end; i-- {
		if earlier[i].depth == uint32(^s.ref) && earlier[i].symbol == s.symbol {
			return i
		}
	}
	return -1
}

// descend moves to a node's first child, and returns the node's number of children. It reports false at the bottom.
func (g *glr) descend(s *spine) (children uint32, ok bool) {
	if s.ref >= 0 {
		d := &g.derivations[s.ref]
		if d.childCount == 0 {
			return 0, false
		}
		children, *s = g.childCount(s.ref), g.spineOf(g.children[d.firstChild])
		return children, true
	}
	if s.step < 0 {
		return 1, false // mostly a list's first item
	}
	o := g.p.listSteps[s.step]
	s.symbol = o.firstSymbol
	s.step = g.stepOf(*s, o.firstEnd)
	return o.children, true
}

// compareSpines orders two nodes of one symbol by their first children, as far down as those are known.
func (g *glr) compareSpines(a, b spine) int {
	for a != b {
		g.p.work++
		x, moreA := g.descend(&a)
		y, moreB := g.descend(&b)
		if x != y || !moreA || !moreB {
			return cmp.Compare(x, y)
		}
		if a.symbol != b.symbol {
			return cmp.Compare(a.symbol, b.symbol)
		}
	}
	return 0
}
