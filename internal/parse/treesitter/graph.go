package treesitter

import "sindexer/internal/parse/treesitter/tables"

const (
	maxLinks      = 8  // from one vertex
	maxMergeDepth = 64 // how far down two stacks are zipped together
)

// graph holds the stacks and derivations of the GLR parser. Element 0 of links and derivations stands for none.
type graph struct {
	vertices    []vertex
	links       []link
	derivations []derivation
	children    []derivationRef
}

// vertex is a stack entry. It has several links if readings have merged in it.
type vertex struct {
	state      uint16
	branches   bool // it or a vertex below is known to have several links
	pos        uint32
	precedence int32 // the highest sum along a way down
	firstLink  int32
}

type link struct {
	below      stackRef
	derivation derivationRef
	next       int32
}

// derivationRef is an index into derivations, or if negative the parser's frame ^derivationRef.
type derivationRef int32

// derivation is a token or a reduction.
type derivation struct {
	symbol            uint16
	action            tables.Action
	childCount        uint8
	isExtra, expanded bool
	firstChild        uint32
	precedence        int32
	start             uint32
	end               position
	extras            derivationRef // the last extra before it
}

func (g *graph) clear() {
	g.vertices, g.children = g.vertices[:0], g.children[:0]
	g.links, g.derivations = append(g.links[:0], link{}), append(g.derivations[:0], derivation{})
}

func (g *graph) newDerivation() (derivationRef, *derivation) {
	ref := derivationRef(len(g.derivations))
	return ref, push(&g.derivations)
}

func (g *graph) childrenOf(d *derivation) []derivationRef {
	return g.children[d.firstChild:][:d.childCount]
}

func (g *graph) newVertex(state uint16, below stackRef, over derivationRef) stackRef {
	v, d := push(&g.vertices), &g.derivations[over]
	*v = vertex{state: state, pos: d.end.pos, precedence: d.precedence, firstLink: int32(len(g.links))}
	if below >= 0 {
		v.precedence += g.vertices[below].precedence
		v.branches = g.vertices[below].branches
	}
	*push(&g.links) = link{below: below, derivation: over}
	return stackRef(len(g.vertices) - 1)
}

// The parser's frames are common to all readings, so their precedence does not count.
func (g *graph) precedence(d derivationRef) int32 { return g.derivations[max(d, 0)].precedence }

func (g *graph) stackPrecedence(v stackRef) int32 {
	if v < 0 {
		return 0
	}
	return g.vertices[v].precedence
}

func (g *graph) linkPrecedence(l link) int32 {
	return g.stackPrecedence(l.below) + g.precedence(l.derivation)
}

func (g *graph) bestLink(v stackRef) link {
	best := g.links[g.vertices[v].firstLink]
	for i := best.next; i != 0; i = g.links[i].next {
		if g.linkPrecedence(g.links[i]) > g.linkPrecedence(best) {
			best = g.links[i]
		}
	}
	return best
}

// isLinear reports whether there is just one way down from a vertex.
func (g *graph) isLinear(top stackRef) bool {
	for v := top; v >= 0; v = g.links[g.vertices[v].firstLink].below {
		if g.vertices[v].branches {
			g.vertices[top].branches = true
			return false
		}
	}
	return true
}

func (g *glr) state(v stackRef) uint16 {
	if v < 0 {
		return g.p.stack[^v].state
	}
	return g.vertices[v].state
}

func (g *glr) span(d derivationRef) (start, end uint32) {
	if d < 0 {
		return g.p.stack[^d].start, g.p.stack[^d].end.pos
	}
	return g.derivations[d].start, g.derivations[d].end.pos
}

func (g *glr) symbol(d derivationRef) uint16 {
	if d < 0 {
		return g.p.stack[^d].symbol
	}
	return g.derivations[d].symbol
}

// absorb gives a vertex the links of another.
func (g *glr) absorb(into, from stackRef, depth int) {
	if into == from {
		return
	}
	for i := g.vertices[from].firstLink; i != 0; i = g.links[i].next {
		g.addLink(into, g.links[i], depth)
	}
}

// addLink adds a way down from a vertex, unless it has one like it.
func (g *glr) addLink(to stackRef, l link, depth int) {
	if g.p.work += glrStepCost; l.below >= to && g.reaches(l.below, to) || g.p.exhausted() {
		return
	}
	v := &g.vertices[to]
	last, count := int32(0), 0
	for i := v.firstLink; i != 0; i = g.links[i].next {
		old := &g.links[i]
		last, count = i, count+1
		if !g.alike(old.derivation, l.derivation) {
			continue
		}
		if old.below == l.below {
			if g.precedence(l.derivation) > g.precedence(old.derivation) {
				old.derivation, v.precedence = l.derivation, g.linkPrecedence(l)
			}
			return
		}
		if depth < maxMergeDepth && g.coincide(old.below, l.below) {
			g.absorb(old.below, l.below, depth+1)
			v.precedence = max(v.precedence, g.linkPrecedence(l))
			return
		}
	}
	if count < maxLinks {
		g.links[last].next = int32(len(g.links))
		g.links = append(g.links, link{below: l.below, derivation: l.derivation})
		v.precedence, v.branches = max(v.precedence, g.linkPrecedence(l)), true
	}
}

// reaches reports whether a link to a vertex could close a cycle through target, which takes empty derivations.
func (g *graph) reaches(v, target stackRef) bool {
	for v >= 0 && v != target && g.vertices[v].pos == g.vertices[target].pos {
		v = g.links[g.vertices[v].firstLink].below
	}
	return v == target
}

func (g *graph) coincide(a, b stackRef) bool {
	return a >= 0 && b >= 0 && g.vertices[a].state == g.vertices[b].state && g.vertices[a].pos == g.vertices[b].pos
}

// alike reports whether two derivations look the same from outside.
func (g *glr) alike(a, b derivationRef) bool {
	x, y := &g.derivations[a], &g.derivations[b]
	return x.symbol == y.symbol && x.start == y.start && x.end.pos == y.end.pos &&
		(a == b || g.childCount(a) == g.childCount(b))
}
