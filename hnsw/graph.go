package hnsw

import (
	"math"
	"math/bits"
	"slices"
)

const (
	// baseDegree and upperDegree are the most links that a node has on level 0 and on each level above it.
	baseDegree  = 32
	upperDegree = 16

	// levelShift makes every 16th row of a level a member of the next. As levels follow from ids, no table is
	// needed to find a node's links.
	levelShift = 4
	levelCount = 32 / levelShift

	// noRow fills unused links.
	noRow = math.MaxUint32
)

// graph links the first len(nextDuplicate) rows. Of rows with identical codes (duplicates) only the first is a node, since
// duplicates would fill each other's links and crowd out every other result of a walk. A row that was deleted before
// Link is no node either.
type graph struct {
	entry         uint32               // A node of the highest level, or noRow.
	levels        [levelCount][]uint32 // Per level, a list of degree(level) links for each member.
	nextDuplicate []uint32             // Per row, the next higher row with the same codes, or 0.
}

func levelOf(id uint32) int { return bits.TrailingZeros32(id+1) / levelShift }

func degree(level int) int {
	if level == 0 {
		return baseDegree
	}
	return upperDegree
}

// levelLength returns the number of links, used or not, that a level has in a graph of that many rows.
func levelLength(level, rows int) int { return rows >> (level * levelShift) * degree(level) }

// linked returns the number of rows that the graph covers.
func (g *graph) linked() int { return len(g.nextDuplicate) }

// links returns a node's list on a level, unused links included. Only damaged bytes lead to a node that is not
// on the level, which then has another node's links or none.
func (g *graph) links(id uint32, level int) []uint32 {
	start := int(id>>(level*levelShift)) * degree(level)
	if start >= len(g.levels[level]) {
		return nil
	}
	return g.levels[level][start : start+degree(level)]
}

// used returns the links of a list that lead to a row.
func (g *graph) used(links []uint32) []uint32 {
	for i, id := range links {
		if uint(id) >= uint(g.linked()) {
			return links[:i]
		}
	}
	return links
}

// duplicateAfter returns the next duplicate of a row, if it has one.
func (g *graph) duplicateAfter(id uint32) (uint32, bool) {
	next := g.nextDuplicate[id]
	return next, next > id && uint(next) < uint(g.linked())
}

// extended returns a copy of the graph with empty lists for the rows that it did not cover.
func (g *graph) extended(rows int) graph {
	wider := graph{entry: g.entry, nextDuplicate: make([]uint32, rows)}
	copy(wider.nextDuplicate, g.nextDuplicate)
	for level, links := range g.levels {
		wider.levels[level] = slices.Repeat([]uint32{noRow}, levelLength(level, rows))
		copy(wider.levels[level], links)
	}
	return wider
}

// setLinks overwrites a list.
func setLinks(links, targets []uint32) {
	for i := copy(links, targets); i < len(links); i++ {
		links[i] = noRow
	}
}
