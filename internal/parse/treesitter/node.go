package treesitter

import (
	"iter"
	"slices"
	"strconv"
	"strings"
)

// Node is a visible node of a tree. Nodes can be compared with ==.
// The zero Node stands for none: it has symbol 0, an empty range and no relatives.
type Node struct {
	tree  *Tree
	index uint32
}

var noNode node

func (n Node) data() *node {
	if n.tree == nil {
		return &noNode
	}
	return &n.tree.nodes[n.index]
}

// IsZero reports whether n stands for no node.
func (n Node) IsZero() bool { return n.tree == nil }

// Symbol returns the node's type.
func (n Node) Symbol() Symbol { return n.data().symbol }

// StartByte returns the offset at which the node starts.
func (n Node) StartByte() uint32 { return n.data().start }

// EndByte returns the offset just past the node.
func (n Node) EndByte() uint32 { return n.data().end }

// IsNamed reports whether the node is a named rule of the grammar, and not a literal such as a keyword.
func (n Node) IsNamed() bool { return !n.IsZero() && n.tree.lang.g.Symbols[n.Symbol()].Named }

// IsError reports whether the node covers text that did not fit the grammar.
func (n Node) IsError() bool { return !n.IsZero() && n.Symbol() == n.tree.lang.errorNode }

// IsMissing reports whether the node is a token that recovery supplied, and that the text lacks.
func (n Node) IsMissing() bool { return n.data().missing }

// HasError reports whether the node or one of its descendants is an error or is missing.
func (n Node) HasError() bool {
	if n.IsZero() || !n.tree.hasError {
		return false
	}
	damaged := n.tree.damaged
	i, _ := slices.BinarySearch(damaged, n.tree.first(n.index))
	return i < len(damaged) && damaged[i] <= n.index || n == n.tree.Root()
}

// Field returns the node's field in its parent. Where a grammar gives it several, this is the innermost.
func (n Node) Field() FieldID {
	if field := n.data().field; field != extraField {
		return FieldID(field)
	}
	return 0
}

// ChildByField returns the first child that has the field, or the zero Node.
func (n Node) ChildByField(field FieldID) Node {
	var found Node
	if n.IsZero() || field == 0 {
		return found
	}
	t := n.tree
	for end, first := n.index, t.first(n.index); end > first; end = t.first(end - 1) {
		if FieldID(t.nodes[end-1].field) == field {
			found = Node{t, end - 1}
		}
	}
	return found
}

// Children yields the node's children in order.
func (n Node) Children() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		if n.IsZero() {
			return
		}
		for i := n.tree.linkChildren(n.index); i != n.index && yield(Node{n.tree, i}); {
			i = n.tree.nextSibling[i]
		}
	}
}

// Parent returns the node's parent, or the zero Node for the root.
func (n Node) Parent() Node {
	if n.IsZero() || n == n.tree.Root() {
		return Node{}
	}
	return Node{n.tree, n.tree.parent(n.index)}
}

// String returns the named and missing nodes of the subtree as an S-expression, with their fields.
func (n Node) String() string {
	if n.IsZero() {
		return "()"
	}
	var out strings.Builder
	t := n.tree
	n.open(&out)
	ancestors := []uint32{n.index}
	for i := t.linkChildren(n.index); len(ancestors) > 0; {
		child := Node{t, i}
		switch last := len(ancestors) - 1; {
		case i == ancestors[last]:
			out.WriteByte(')')
			ancestors, i = ancestors[:last], t.nextSibling[i]
		case child.IsNamed() || child.IsMissing():
			out.WriteByte(' ')
			if field := child.Field(); field != 0 {
				out.WriteString(t.lang.FieldName(field) + ": ")
			}
			child.open(&out)
			ancestors, i = append(ancestors, i), t.linkChildren(i)
		default:
			i = t.nextSibling[i]
		}
	}
	return out.String()
}

func (n Node) open(out *strings.Builder) {
	name := n.tree.lang.SymbolName(n.Symbol())
	if !n.IsNamed() {
		name = strconv.Quote(name)
	}
	if n.IsMissing() {
		name = "MISSING " + name
	}
	out.WriteString("(" + name)
}

// Preceding returns the sibling before n or, if there is none, the one before its nearest ancestor that has one.
// It takes constant time.
func (n Node) Preceding() Node {
	if n.IsZero() || n.tree.first(n.index) == 0 {
		return Node{}
	}
	return Node{n.tree, n.tree.first(n.index) - 1}
}

// Number returns a number below the tree's Size that no other node of it has.
func (n Node) Number() int { return int(n.index) }
