package treesitter

import (
	"iter"
	"slices"
)

// node is a visible node. A tree keeps them in post-order, so a node's descendants are the nodes just before it.
type node struct {
	start, end  uint32
	descendants uint32
	symbol      Symbol
	field       uint8
	missing     bool
}

// extraField is the field of extras, such as comments, and keeps them from getting a real one.
const extraField = 0xFF

// Tree is the syntax tree of a file. It and its nodes are not safe for concurrent use.
type Tree struct {
	lang     *Language
	nodes    []node
	hasError bool
	damaged  []uint32 // the error nodes and missing nodes

	// Links that post-order does not give are worked out on demand.
	nextSibling  []uint32
	parents      []uint32
	parentSearch int // nodes scanned for parents so far

	selection, pending []uint32
}

func (t *Tree) reset(lang *Language, nodes []node, hasError bool) {
	t.lang, t.nodes, t.hasError, t.parentSearch = lang, nodes, hasError, 0
	t.damaged, t.parents = recycle(t.damaged), recycle(t.parents)
	t.selection, t.pending = recycle(t.selection), recycle(t.pending)
	t.nextSibling = slices.Grow(recycle(t.nextSibling), len(nodes))[:len(nodes)]
	if hasError {
		for i := range nodes {
			if nodes[i].symbol == lang.errorNode || nodes[i].missing {
				t.damaged = append(t.damaged, uint32(i))
			}
		}
	}
}

// Root returns the node that holds all others.
func (t *Tree) Root() Node { return Node{t, uint32(len(t.nodes) - 1)} }

// HasError reports whether the text has a syntax error.
func (t *Tree) HasError() bool { return t.hasError }

// Select yields, in pre-order, the nodes whose symbol s has wanted[s] set.
func (t *Tree) Select(wanted []bool) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		selection := t.selectBackward(wanted)
		t.selection = nil // the loop body may select again
		for i := len(selection) - 1; i >= 0 && yield(Node{t, selection[i]}); {
			i--
		}
		t.selection = selection
	}
}

// selectBackward lists the wanted nodes in reverse pre-order. Going backward meets a node before its descendants,
// so it waits until the last of them has been passed.
func (t *Tree) selectBackward(wanted []bool) []uint32 {
	nodes, selection, pending := t.nodes, t.selection[:0], t.pending[:0]
	for i := len(nodes) - 1; i >= 0; i-- {
		if s := int(nodes[i].symbol); s >= len(wanted) || !wanted[s] {
			continue
		}
		for n := len(pending) - 1; n >= 0 && t.first(pending[n]) > uint32(i); n-- {
			selection, pending = append(selection, pending[n]), pending[:n]
		}
		pending = append(pending, uint32(i))
	}
	slices.Reverse(pending)
	t.pending = pending
	return append(selection, pending...)
}

// first returns where the subtree of node i begins.
func (t *Tree) first(i uint32) uint32 { return i - t.nodes[i].descendants }

// linkChildren sets nextSibling for the children of node i, and returns the first. The node itself ends the list.
func (t *Tree) linkChildren(i uint32) uint32 {
	next := i
	for end, first := i, t.first(i); end > first; end = t.first(next) {
		t.nextSibling[end-1], next = next, end-1
	}
	return next
}

// parent returns the parent of node i, which is not the root. It is the next node whose subtree reaches back to i,
// and mostly close by. Once searching has cost as much as a table of parents would, that is built.
func (t *Tree) parent(i uint32) uint32 {
	if t.parentSearch <= 8*len(t.nodes) {
		j := i + 1
		for t.first(j) > i {
			j++
		}
		t.parentSearch += int(j - i)
		return j
	}
	if len(t.parents) == 0 {
		t.parents = slices.Grow(t.parents, len(t.nodes))[:len(t.nodes)]
		for j := range uint32(len(t.nodes)) {
			for end, first := j, t.first(j); end > first; end = t.first(end - 1) {
				t.parents[end-1] = j
			}
		}
	}
	return t.parents[i]
}

// Size returns how many nodes the tree has.
func (t *Tree) Size() int { return len(t.nodes) }
