package treesitter

// Preceding returns the sibling before n or, if there is none, the one before its nearest ancestor that has one.
// It takes constant time.
func (n Node) Preceding() Node {
	if n.IsZero() || n.tree.first(n.index) == 0 {
		return Node{}
	}
	return Node{n.tree, n.tree.first(n.index) - 1}
}
