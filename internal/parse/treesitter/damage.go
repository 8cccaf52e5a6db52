package treesitter

import (
	"bytes"
	"cmp"
	"slices"
)

// markDamage makes the finished tree show the repairs: tokens that they wrote become missing nodes, and text that they
// blanked becomes error nodes.
func (r *recovery) markDamage() {
	if r.errors == 0 {
		return
	}
	p, size := r.p, uint32(len(r.source))
	slices.SortFunc(r.kept, func(a, b edit) int { return cmp.Compare(a.start, b.start) })
	r.markMissing()
	for i := len(p.nodes) - 2; i >= 0 && p.nodes[i].end > size; i-- { // the draft is longer than the source
		p.nodes[i].start, p.nodes[i].end = min(p.nodes[i].start, size), size
	}
	if holes := r.holes(); len(holes) > 0 {
		p.nodes, r.spare = insertHoles(r.spare[:0], p.nodes, holes, p.lang.errorNode), p.nodes
	}
}

// firstEndingAfter returns the first node that ends after pos, or else the root. Ends never decrease in post-order.
func firstEndingAfter(nodes []node, pos uint32) int {
	i, _ := slices.BinarySearchFunc(nodes[:len(nodes)-1], pos, func(n node, pos uint32) int {
		return boolToOrder(n.end > pos)
	})
	return i
}

func (r *recovery) markMissing() {
	nodes := r.p.nodes
	for _, e := range r.kept {
		written := e.start + uint32(len(e.text))
		for i := firstEndingAfter(nodes, e.start); i < len(nodes)-1 && nodes[i].end <= written; i++ {
			nodes[i].missing = nodes[i].start >= e.start && nodes[i].descendants == 0
		}
	}
}

// hole is a range of blanked text, and the node that its error node goes before.
type hole struct {
	start, end, before uint32
}

func (r *recovery) holes() []hole {
	var holes []hole
	nodes, covered := r.p.nodes, uint32(0)
	for _, e := range r.kept {
		start, end := max(covered, e.start+uint32(len(e.text))), min(e.end, uint32(len(r.source)))
		if start >= end {
			continue
		}
		start = end - uint32(len(bytes.TrimLeft(r.source[start:end], space)))
		end = start + uint32(len(bytes.TrimRight(r.source[start:end], space)))
		next := firstEndingAfter(nodes, start)
		if n := nodes[next]; n.start > start && next < len(nodes)-1 {
			end = min(end, n.start)
		} else {
			end = min(end, n.end)
		}
		if start < end {
			holes, covered = append(holes, hole{start, end, uint32(next)}), end
		}
	}
	return holes
}

// insertHoles appends the nodes to out, with an error node for each hole.
func insertHoles(out, nodes []node, holes []hole, errorNode Symbol) []node {
	out = append(out, nodes[:holes[0].before]...)
	placed := 0
	for i := holes[0].before; int(i) < len(nodes); i++ {
		for ; placed < len(holes) && holes[placed].before == i; placed++ {
			out = append(out, node{start: holes[placed].start, end: holes[placed].end, symbol: errorNode, field: extraField})
		}
		n := nodes[i]
		if first := i - n.descendants; first <= holes[placed-1].before {
			isRoot := int(i) == len(nodes)-1
			outside, _ := slices.BinarySearchFunc(holes[:placed], first, func(h hole, first uint32) int {
				return boolToOrder(isRoot || h.before > first || h.before == first && h.end > n.start)
			})
			if outside < placed {
				n.descendants += uint32(placed - outside)
				n.start = min(n.start, holes[outside].start)
			}
		}
		out = append(out, n)
	}
	return out
}
