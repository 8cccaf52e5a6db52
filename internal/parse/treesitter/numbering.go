package treesitter

// Size returns how many nodes the tree has.
func (t *Tree) Size() int { return len(t.nodes) }

// Number returns a number below the tree's Size that no other node of it has.
func (n Node) Number() int { return int(n.index) }
