package fuzz

import (
	"bytes"
	"errors"
	"testing"

	"sindexer/internal/parse/grammars"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/treesitter"
)

// FuzzTreeSitter checks that any text, in any grammar, gives a well-formed tree or meets the work limit.
func FuzzTreeSitter(f *testing.F) {
	names := grammars.Names()
	for i := range names {
		for _, seed := range []string{
			"class A {\n  int f(a, b) { return g(a[0], \"s\"); } // c\n}\n",
			"def f(x):\n  if x\n    y = <<E\nt\nE\n  end\n",
			"#if A\nint __init f(void) {\n#else\nAPI f(x) {\n#endif\n  each(x) { /* c\n",
			"<?php\n<<<<<<< a\nfunc f() {\n=======\nfn g(é, `${\n>>>>>>> b\n}\xff",
		} {
			f.Add(uint8(i), []byte(seed))
		}
	}
	var parser treesitter.Parser
	f.Fuzz(func(t *testing.T, grammar uint8, src []byte) {
		language, err := lang.Named(names[int(grammar)%len(names)]).Grammar()
		if err != nil {
			t.Fatal(err)
		}
		original := bytes.Clone(src)
		tree, err := parser.Parse(language, src)
		if !bytes.Equal(src, original) {
			t.Fatal("parsing changed the text")
		}
		if errors.Is(err, treesitter.ErrWorkLimit) {
			return
		}
		if end := int(tree.Root().EndByte()); end != len(src) {
			t.Fatalf("the root ends at %d of %d", end, len(src))
		}
		checkSyntaxTree(t, language, tree)
	})
}

// checkSyntaxTree checks that children lie in order within their parents, and that every node is someone's child.
func checkSyntaxTree(t *testing.T, lang *treesitter.Language, tree *treesitter.Tree) {
	every := make([]bool, lang.SymbolCount())
	for i := range every {
		every[i] = true
	}
	orphans := -1 // the root
	for n := range tree.Select(every) {
		orphans++
		pos := n.StartByte()
		for child := range n.Children() {
			if child.StartByte() < pos || child.Parent() != n {
				t.Fatalf("%s at %d is out of place in %s", child, child.StartByte(), n)
			}
			pos = child.EndByte()
			orphans--
		}
		if pos > n.EndByte() {
			t.Fatalf("%s ends at %d, before its contents at %d", n, n.EndByte(), pos)
		}
	}
	if orphans != 0 {
		t.Fatalf("%d nodes have no parent", orphans)
	}
}
