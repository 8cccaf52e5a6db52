package treesitter

import (
	"bytes"
	"slices"
)

// restartFor returns a point from which to parse a text that is edited at pos. What was decided by looking at that text
// has to be decided again, so this goes back over the statement, and unless that is dear, over the token before it.
func (r *recovery) restartFor(pos uint32) (checkpoint, bool) {
	const dear = nearby
	lineStart, reach := r.lineStartNear(pos), reachBack(pos)
	start := r.lineStartNear(max(r.skipSpaceBack(pos), 1) - 1)
	if i := bytes.LastIndexAny(r.text[reach:pos], ";{}"); i >= 0 {
		start = reach + uint32(i) + 1
	}
	for _, at := range [...]uint32{max(start, 1) - 1, start} {
		at = min(at, lineStart, r.ceiling)
		if from, ok := r.restartBefore(at); ok && from.end.pos <= pos && at < from.end.pos+dear {
			return from, true
		}
	}
	from, ok := r.restartBefore(lineStart)
	return from, ok && from.end.pos <= pos
}

// restartBefore returns the last point at or before pos that the parser's stack can be cut back to.
func (r *recovery) restartBefore(pos uint32) (checkpoint, bool) {
	p := r.p
	pos = max(min(pos, r.ceiling), r.floor)
	endsAfter := func(f frame, pos uint32) int { return boolToOrder(f.end.pos > pos) }
	above, _ := slices.BinarySearchFunc(p.stack, pos, endsAfter)
	above = max(above, 1)
	from := checkpoint{frame: p.stack[above-1], depth: uint32(above - 1)}
	if above < len(p.stack) { // a list that spans pos can be cut between its items
		i, _ := slices.BinarySearchFunc(p.checkpoints, pos, func(c checkpoint, pos uint32) int {
			return endsAfter(c.frame, pos)
		})
		for i--; i >= 0 && p.checkpoints[i].end.pos > from.end.pos; i-- {
			r.spent++
			if c := &p.checkpoints[i]; int(c.depth) == above && c.start == p.stack[above].start {
				return *c, c.end.pos >= r.floor
			}
		}
	}
	return from, from.end.pos >= r.floor
}

// boolToOrder lets a binary search find the first element for which a test holds.
func boolToOrder(holds bool) int {
	if holds {
		return 1
	}
	return -1
}

func (r *recovery) rewind(to checkpoint) {
	p := r.p
	p.stack = append(p.stack[:to.depth], to.frame)
	p.nodes, p.at = p.nodes[:to.last], to.end
	r.dropCheckpoints(to.end.pos)
}

func (r *recovery) dropCheckpoints(after uint32) {
	p := r.p
	for n := len(p.checkpoints); n > 0 && p.checkpoints[n-1].end.pos > after; n-- {
		p.checkpoints = p.checkpoints[:n-1]
	}
}
