package scanners

import "testing"

func TestFullStackForgetsOutermost(t *testing.T) {
	var s stack[int]
	for i := range maxDepth + 2 {
		s.push(i)
	}
	if len(s) != maxDepth || s[0] != 2 || *s.top() != maxDepth+1 {
		t.Errorf("%d entries from %d to %d", len(s), s[0], *s.top())
	}
}
