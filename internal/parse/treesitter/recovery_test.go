package treesitter_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// samples are valid texts, in grammars with and without scanners and conflicts.
var samples = []struct{ grammar, src string }{
	{"c", "int f(void) {\n  x = g(1, \"s\"); // c\n  if (x) {\n    a * b;\n  }\n}\nint h(void) {}\n"},
	{"go", "package p\n\nfunc f() {\n\tx = g(1, \"s\")\n\tif x {\n\t\tp.g(y[0])\n\t}\n}\n"},
	{"typescript", "class A {\n  f(): number {\n    return g<T>(`s${x}`, (a) => a)\n  }\n}\n"},
	{"python", "class A:\n  def f(self):\n    if x:\n      g(x, y[0])\n\n  def h(self): pass\n"},
	{"ruby", "class A\n  def f\n    x = g(1, \"s#{y}\")\n  end\nend\n"},
}

// drawDamaged returns a sample with a few bytes replaced by junk.
func drawDamaged(t *rapid.T) (grammar, src string) {
	s := rapid.SampledFrom(samples).Draw(t, "sample")
	start := rapid.IntRange(0, len(s.src)).Draw(t, "start")
	end := rapid.IntRange(start, min(start+12, len(s.src))).Draw(t, "end")
	junk := rapid.SampledFrom(strings.Split(`|(|)|{|}|[|"|'|x = |f(1,|if (|@ ?|a b c`, "|")).Draw(t, "junk")
	return s.grammar, s.src[:start] + junk + s.src[end:]
}

func TestRepairs(t *testing.T) {
	for _, c := range []struct{ name, grammar, src, want string }{
		{"insert a token", "c", "void f() {\n  each(x, y) {\n  }\n}\n", `(identifier))) (MISSING ";")) (compound_statement)`},
		{"delete an earlier token", "c", "A B f(void) {}\n", "(ERROR type: (type_identifier)) (function_definition"},
		{"skip a line", "go", "package p\n= = = = = = = = = = = = = = = =\nfunc f() {}\n", "(ERROR) (function_declaration"},
		{"close what is open", "java", "class A { void f() { g(", `(MISSING ")"))) (MISSING ";")) (MISSING "}"))) (MISSING "}")`},
		{"supply the last line end", "c", "#define A 1", "(translation_unit (preproc_def"},
		{"keep what was finished", "lua", "function f() end\nif a then if b then", "(chunk (function_declaration"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if _, tree := parse(t, c.grammar, c.src); !tree.HasError() || !strings.Contains(tree.Root().String(), c.want) {
				t.Errorf("got %s\nwant an error, and %s", tree.Root(), c.want)
			}
		})
	}
}

func TestRepairedNodesNest(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		_, tree := drawTree(t)
		for _, n := range preorder(tree.Root()) {
			pos := n.StartByte()
			for child := range n.Children() {
				if child.StartByte() < pos || child.EndByte() > n.EndByte() {
					t.Fatalf("%s is out of place in %s", child, n)
				}
				pos = child.EndByte()
			}
		}
	})
}
