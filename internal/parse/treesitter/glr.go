package treesitter

import (
	"slices"

	"sindexer/internal/parse/treesitter/tables"
)

// Which of two ambiguous readings wins depends on the order in which they are tried and on when they are dropped.
// The order and these limits are tree-sitter's, so that the trees are.
const (
	maxHeads        = 6  // after each round
	maxHeadsInRound = 11 // at any time
)

// maxDerivations bounds memory: an ambiguity that lasts longer is decided for the leading reading.
const maxDerivations = 1 << 19

// glrStepCost is the work charged for each reduction or shift of one reading.
const glrStepCost = 8

// glr follows all readings of an ambiguous stretch of text at once, on a graph of stacks that grows from the parser's.
// It only records derivations; the parser builds the nodes of the one that wins.
type glr struct {
	p *Parser
	graph
	heads []head

	best      head  // the reading that was accepted, or else the one that failed furthest on
	bestToken token // the token that it stopped at
	finished  bool

	paths  []path
	trails []trail
	todo   []derivationRef
}

// head is the top of one reading.
type head struct {
	vertex stackRef
	state  uint16
	ended  bool
	at     position
	extras derivationRef // the last extra since the vertex

	lookahead    token // the token at which the reading forked off, if that still holds
	hasLookahead bool
}

func (g *glr) reset(p *Parser) {
	g.p = p
	g.vertices, g.links = recycle(g.vertices), recycle(g.links)
	g.derivations, g.children, g.todo = recycle(g.derivations), recycle(g.children), recycle(g.todo)
}

// run parses from a conflict at the parser's token until one reading is left, and hands that to the parser.
// If all readings fail, it hands over the one that got furthest.
func (g *glr) run() verdict {
	p := g.p
	g.clear()
	start := head{vertex: frameRef(len(p.stack) - 1), state: p.top().state, at: p.at}
	g.best, g.bestToken, g.finished = start, p.token, false
	start.lookahead, start.hasLookahead = p.token, true
	g.heads = append(g.heads[:0], start)
	for frontier := p.at.pos; len(g.heads) > 0; {
		frontier = g.round(frontier)
		g.prune()
		if len(g.heads) == 0 || g.finished && !p.exhausted() {
			continue
		}
		if len(g.heads) == 1 && g.isLinear(g.heads[0].vertex) || len(g.derivations) > maxDerivations || p.exhausted() {
			g.commit(&g.heads[0])
			return advanced
		}
	}
	g.commit(&g.best)
	if g.finished {
		return accepted
	}
	p.token = g.bestToken
	return failed
}

// round advances each reading until it has caught up with the frontier, and returns the new frontier.
func (g *glr) round(frontier uint32) uint32 {
	for i := 0; i < len(g.heads); i++ { //nolint:intrange // readings fork off as it goes
		for !g.heads[i].ended && !g.p.exhausted() {
			g.advance(i)
			if pos := g.heads[i].at.pos; pos > frontier || i > 0 && pos == frontier {
				frontier = pos
				break
			}
		}
	}
	return frontier
}

// advance takes reading i over one token.
func (g *glr) advance(i int) {
	l := g.p.lang
	var t token
	if h := &g.heads[i]; h.hasLookahead {
		t, h.hasLookahead = h.lookahead, false
	} else {
		g.p.lex(&t, h.state, h.at)
	}
	for {
		state := g.heads[i].state
		single := [1]tables.Action{l.action(state, t.symbol)}
		if single[0].IsReduce() && t.kind != noToken && g.reduceInPlace(i, single[0]) {
			continue
		}
		choices := single[:]
		if single[0].IsConflict() {
			choices = l.choices(single[0])
		}
		successor := -1
		for _, action := range choices {
			g.p.work += glrStepCost
			if action.IsReduce() {
				if count := len(g.heads); g.reduce(i, action, &t) {
					successor = count
				}
			} else if action != 0 {
				g.shift(&g.heads[i], action, &t)
				return
			}
		}
		switch {
		case successor >= 0:
			g.heads[i] = g.heads[successor]
			g.heads[i].hasLookahead = false
			g.heads = append(g.heads[:successor], g.heads[successor+1:]...)
			if t.kind == noToken {
				g.p.lex(&t, g.heads[i].state, g.heads[i].at)
			}
		case !l.demoteKeyword(&t, state):
			g.fail(&g.heads[i], &t, single[0] == 0)
			return
		}
	}
}

// fail ends a reading, which has either met an error or merged into another.
func (g *glr) fail(h *head, t *token, isError bool) {
	h.ended = true
	if isError && !g.finished && t.start > g.bestToken.start {
		g.best, g.bestToken = *h, *t
	}
}

func (g *glr) shift(h *head, action tables.Action, t *token) {
	if action == tables.Accept {
		g.accept(h)
		h.at = t.end // this moves the frontier, so the other readings finish in turn and do not merge
		return
	}
	ref, d := g.newDerivation()
	*d = derivation{symbol: t.symbol, action: action, start: t.start, end: t.end, extras: h.extras}
	h.at = t.end
	if action == tables.ShiftExtra {
		h.extras = ref
		return
	}
	h.state, h.extras = uint16(action), 0
	h.vertex = g.newVertex(h.state, h.vertex, ref)
}

// accept keeps the best of the complete parses.
func (g *glr) accept(h *head) {
	h.ended = true
	for i := g.vertices[h.vertex].firstLink; i != 0; i = g.links[i].next {
		l := g.links[i]
		if !g.finished || g.prefer(l.derivation, g.links[g.vertices[g.best.vertex].firstLink].derivation) {
			g.best, g.finished = *h, true
			g.best.vertex = g.newVertex(h.state, l.below, l.derivation)
		}
	}
}

// merge joins a reading into another that is in the same state at the same place.
func (g *glr) merge(into, h *head) bool {
	if into.state != h.state || into.at.pos != h.at.pos || into.ended || into.vertex < 0 || h.vertex < 0 ||
		!g.p.scans.equal(into.at.scan, h.at.scan) || (into.extras == 0) != (h.extras == 0) ||
		into.extras != 0 && g.vertices[into.vertex].pos != g.vertices[h.vertex].pos {
		return false
	}
	g.absorb(into.vertex, h.vertex, 0)
	return true
}

// prune drops the readings that have ended, merges those that have met, and keeps the most promising in order.
func (g *glr) prune() {
	kept := 0
next:
	for i := range g.heads {
		h := &g.heads[i]
		if h.ended {
			continue
		}
		// A reading that is swapped out goes on with the rank of the one that displaced it, as in tree-sitter.
		rank := g.stackPrecedence(h.vertex)
		for j := range kept {
			earlier := &g.heads[j]
			if g.merge(earlier, h) {
				continue next
			}
			if rank > g.stackPrecedence(earlier.vertex) {
				*earlier, *h = *h, *earlier
			}
		}
		if kept != i {
			g.heads[kept] = *h
		}
		kept++
	}
	g.heads = g.heads[:min(kept, maxHeads)]
}

// commit has the parser build the nodes of a reading and take over its stack.
func (g *glr) commit(h *head) {
	g.todo = append(g.todo[:0], h.extras)
	for v := h.vertex; v >= 0; {
		l := g.bestLink(v)
		g.todo, v = append(g.todo, l.derivation), l.below
	}
	for len(g.todo) > 0 {
		ref := g.todo[len(g.todo)-1]
		g.todo = g.todo[:len(g.todo)-1]
		if ref <= 0 { // nothing, or a frame that the parser has already
			continue
		}
		d := &g.derivations[ref]
		if d.expanded || d.extras == 0 && d.childCount == 0 {
			g.replay(d)
			continue
		}
		d.expanded = true
		g.todo = append(g.todo, ref)
		for _, child := range slices.Backward(g.childrenOf(d)) {
			g.todo = append(g.todo, child)
		}
		g.todo = append(g.todo, d.extras)
	}
}

func (g *glr) replay(d *derivation) {
	p := g.p
	t := token{symbol: d.symbol, start: d.start, end: d.end}
	switch {
	case d.action.IsShift():
		p.shift(&t, uint16(d.action))
	case d.action == tables.ShiftExtra:
		p.shiftExtra(&t)
	default:
		p.reduceOnce(d.action)
		if d.isExtra {
			p.finishExtra()
		}
	}
}
