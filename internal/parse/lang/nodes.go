package lang

import "sindexer/internal/parse/treesitter"

// namedChildren returns the named children of n. Comments are among them.
func namedChildren(n treesitter.Node) (children []treesitter.Node) {
	for child := range n.Children() {
		if child.IsNamed() {
			children = append(children, child)
		}
	}
	return children
}

func lastNamedChild(n treesitter.Node) (last treesitter.Node) {
	for child := range n.Children() {
		if child.IsNamed() {
			last = child
		}
	}
	return last
}

// orElse returns a node, or another if that is the zero node.
func orElse(n, other treesitter.Node) treesitter.Node {
	if n.IsZero() {
		return other
	}
	return n
}
