package graph

import "sindexer/internal/index/segment"

// Needs reports whether a file that is not indexed, given its summary, could have changed an answer of this graph:
// it defines a name whose definitions were looked up, or holds one whose references were.
func (g *Graph) Needs(summary segment.Summary) bool {
	for name := range g.entries {
		if summary.Defines(name) {
			return true
		}
	}
	for name := range g.sought {
		if summary.Holds(name) {
			return true
		}
	}
	return false
}
