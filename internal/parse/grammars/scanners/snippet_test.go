package scanners_test

import (
	"strings"
	"testing"

	"sindexer/internal/parse/grammars/scanners"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/treesitter"
)

// snippet is a valid program in which « and » enclose every node of one type.
type snippet struct{ nodeType, marked string }

var unmark = strings.NewReplacer("«", "", "»", "")

func checkSnippets(t *testing.T, grammar string, snippets []snippet) {
	t.Helper()
	language, err := lang.Named(grammar).Grammar()
	if err != nil {
		t.Fatal(err)
	}
	var parser treesitter.Parser
	for _, s := range snippets {
		src := unmark.Replace(s.marked)
		tree, err := parser.Parse(language, []byte(src))
		if err != nil {
			t.Fatalf("%q: %v", src, err)
		}
		if got := mark(language, tree.Root(), src, s.nodeType); got != s.marked || tree.HasError() {
			t.Errorf("%s:\n got %q\nwant %q\n  in %s", s.nodeType, got, s.marked, tree.Root())
		}
	}
}

// mark returns src with the named nodes of a type enclosed.
func mark(language *treesitter.Language, root treesitter.Node, src, nodeType string) string {
	var out strings.Builder
	var copied uint32
	insert := func(at uint32, sign string) {
		out.WriteString(src[copied:at] + sign)
		copied = at
	}
	var visit func(treesitter.Node)
	visit = func(n treesitter.Node) {
		if n.IsNamed() && language.SymbolName(n.Symbol()) == nodeType {
			insert(n.StartByte(), "«")
			defer insert(n.EndByte(), "»")
		}
		for child := range n.Children() {
			visit(child)
		}
	}
	visit(root)
	return out.String() + src[copied:]
}

func init() {
	for _, l := range lang.All() {
		if l.Scanner() != nil {
			scanners.Constructors[l.Name] = l.Scanner()
		}
	}
}
