package treesitter_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"sindexer/internal/parse/treesitter"
)

func preorder(n treesitter.Node) []treesitter.Node {
	nodes := []treesitter.Node{n}
	for child := range n.Children() {
		nodes = append(nodes, preorder(child)...)
	}
	return nodes
}

func drawTree(t *rapid.T) (*treesitter.Language, *treesitter.Tree) {
	grammar, src := drawDamaged(t)
	return parse(t, grammar, src)
}

func TestSelectIsAFilteredWalk(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lang, tree := drawTree(t)
		wanted := rapid.SliceOfN(rapid.Bool(), lang.SymbolCount(), lang.SymbolCount()).Draw(t, "wanted")
		want := slices.DeleteFunc(preorder(tree.Root()), func(n treesitter.Node) bool { return !wanted[n.Symbol()] })
		var got []treesitter.Node
		for n := range tree.Select(wanted) {
			got = append(got, n)
			for range tree.Select([]bool{false, true, true}) { // must not disturb the outer loop
				break
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("selected %v, want %v", got, want)
		}
	})
}

func TestLinksAgreeWithAWalk(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		_, tree := drawTree(t)
		for range 3 { // often enough for the table of parents to be built
			for _, n := range preorder(tree.Root())[1:] {
				siblings := slices.Collect(n.Parent().Children())
				first := slices.IndexFunc(siblings, func(s treesitter.Node) bool { return s.Field() == n.Field() })
				if !slices.Contains(siblings, n) || n.Field() != 0 && n.Parent().ChildByField(n.Field()) != siblings[first] {
					t.Fatalf("%s is not linked with %s", n, n.Parent())
				}
				damaged := slices.ContainsFunc(preorder(n), func(d treesitter.Node) bool { return d.IsError() || d.IsMissing() })
				if n.HasError() != damaged {
					t.Fatalf("HasError is %v for %s", n.HasError(), n)
				}
			}
		}
	})
}

func TestTheZeroNodeHasNoRelatives(t *testing.T) {
	_, tree := parse(t, "go", "package p\n")
	n := tree.Root().Parent()
	if !n.IsZero() || !n.Parent().IsZero() || !n.ChildByField(1).IsZero() || slices.Collect(n.Children()) != nil ||
		n.EndByte() != 0 || n.IsNamed() || n.HasError() {
		t.Error("the parent of the root is not empty")
	}
}
