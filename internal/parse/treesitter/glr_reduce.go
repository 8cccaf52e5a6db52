package treesitter

import (
	"slices"

	"sindexer/internal/parse/treesitter/tables"
)

// maxPaths bounds the ways down the graph that one reduction follows.
const maxPaths = 64

// path is a way down the graph from a head.
type path struct {
	vertex stackRef
	trail  int32 // the last link taken
	done   bool
}

// trail is a link that a path took, and so a child of the reduction. The trail before it is the next child.
type trail struct {
	derivation derivationRef
	previous   int32
}

// reduce applies a rule along each path down from reading i. The results become new readings, or merge into others.
// It reports whether there are new ones.
func (g *glr) reduce(i int, action tables.Action, t *token) bool {
	count := len(g.heads)
	g.findPaths(g.heads[i].vertex, g.p.lang.rule(action).Children)
	for j, first := range g.paths {
		if first.done || len(g.heads) >= maxHeadsInRound {
			continue
		}
		best := g.derive(&g.heads[i], action, first.trail)
		for k := j + 1; k < len(g.paths); k++ {
			if other := &g.paths[k]; other.vertex == first.vertex {
				other.done = true
				if d := g.derive(&g.heads[i], action, other.trail); g.prefer(d, best) {
					best = d
				}
			}
		}
		g.fork(i, first.vertex, best, t)
	}
	return len(g.heads) > count
}

// reduceInPlace is a shortcut for the usual reduction, the only action of its reading. It declines if there is not just
// one path, or if the result might merge into another reading.
func (g *glr) reduceInPlace(i int, action tables.Action) bool {
	l, h := g.p.lang, &g.heads[i]
	rule, first := l.rule(action), len(g.children)
	if rule.Children == 0 || len(g.heads) >= maxHeadsInRound {
		return false
	}
	g.children = slices.Grow(g.children, int(rule.Children))
	children := g.children[first : first+int(rule.Children)]
	below, precedence := h.vertex, int32(rule.Precedence)
	for c := len(children) - 1; c >= 0; c-- {
		if below < 0 {
			children[c], below = derivationRef(below), below+1
			continue
		}
		down := &g.links[g.vertices[below].firstLink]
		if down.next != 0 {
			return false
		}
		children[c], below = down.derivation, down.below
		precedence += g.derivations[down.derivation].precedence
	}
	state := l.after(g.state(below), rule.Symbol)
	for j := range g.heads {
		if g.heads[j].state == state && j != i {
			return false
		}
	}
	g.children = g.children[:first+len(children)]
	ref, d := g.newDerivation()
	*d = derivation{
		symbol: rule.Symbol, action: action, precedence: precedence, firstChild: uint32(first), childCount: rule.Children,
	}
	g.setSpan(d)
	h.state, h.vertex = state, g.newVertex(state, below, ref)
	g.p.work += glrStepCost
	return true
}

func (g *glr) setSpan(d *derivation) {
	children := g.childrenOf(d)
	d.start, _ = g.span(children[0])
	_, d.end.pos = g.span(children[len(children)-1])
}

// findPaths lists the ways to go the given number of links down from a vertex.
func (g *glr) findPaths(from stackRef, length uint8) {
	g.paths, g.trails = append(g.paths[:0], path{vertex: from}), g.trails[:0]
	for range length {
		for i := range len(g.paths) {
			at := g.paths[i]
			if at.vertex < 0 {
				g.paths[i] = g.extend(at, at.vertex+1, derivationRef(at.vertex))
				continue
			}
			l := &g.links[g.vertices[at.vertex].firstLink]
			g.paths[i] = g.extend(at, l.below, l.derivation)
			for l.next != 0 && len(g.paths) < maxPaths {
				l = &g.links[l.next]
				g.paths = append(g.paths, g.extend(at, l.below, l.derivation))
			}
		}
	}
	g.p.work += len(g.trails)
}

func (g *glr) extend(from path, to stackRef, over derivationRef) path {
	g.trails = append(g.trails, trail{over, from.trail})
	return path{vertex: to, trail: int32(len(g.trails) - 1)}
}

// derive records a reduction of the children along a trail.
func (g *glr) derive(h *head, action tables.Action, at int32) derivationRef {
	rule := g.p.lang.rule(action)
	ref, d := g.newDerivation()
	*d = derivation{
		symbol: rule.Symbol, action: action, precedence: int32(rule.Precedence),
		firstChild: uint32(len(g.children)), childCount: rule.Children,
	}
	if rule.Children == 0 {
		d.start, d.end, d.extras = h.at.pos, h.at, h.extras
		return ref
	}
	for range rule.Children {
		child := g.trails[at].derivation
		g.children = append(g.children, child)
		d.precedence += g.precedence(child)
		at = g.trails[at].previous
	}
	g.setSpan(d)
	return ref
}

// fork adds the reading that follows reading i once a reduction is pushed on a vertex.
func (g *glr) fork(i int, below stackRef, ref derivationRef, t *token) {
	l, d := g.p.lang, &g.derivations[ref]
	h := push(&g.heads)
	from := &g.heads[i]
	h.at, h.extras, h.ended = from.at, from.extras, false
	h.state = l.after(g.state(below), d.symbol)
	if d.childCount == 0 {
		h.extras = 0
	}
	if d.isExtra = t.kind == noToken && h.state == g.state(below); d.isExtra {
		h.vertex, h.extras = below, ref
	} else {
		h.vertex = g.newVertex(h.state, below, ref)
	}
	h.lookahead, h.hasLookahead = *t, l.stillHolds(t, from.state, h.state)
	for j := range len(g.heads) - 1 {
		if j != i && g.heads[j].state == h.state && g.merge(&g.heads[j], h) {
			g.heads = g.heads[:len(g.heads)-1]
			return
		}
	}
}
