package treesitter_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sindexer/internal/parse/treesitter"
)

// definitions returns the names of a tree's nodes of the given kinds, each qualified by those around it.
func definitions(lang *treesitter.Language, tree *treesitter.Tree, src string, kinds ...string) []string {
	wanted := make([]bool, lang.SymbolCount())
	for _, kind := range kinds {
		if symbol, ok := lang.Symbol(kind, true); ok {
			wanted[symbol] = true
		}
	}
	var names []string
	for n := range tree.Select(wanted) {
		name := nameOf(lang, n, src)
		for outer := n.Parent(); !outer.IsZero(); outer = outer.Parent() {
			if wanted[outer.Symbol()] {
				name = nameOf(lang, outer, src) + "." + name
			}
		}
		names = append(names, name)
	}
	return names
}

func nameOf(lang *treesitter.Language, n treesitter.Node, src string) string {
	for _, fieldName := range []string{"name", "declarator"} {
		field, _ := lang.Field(fieldName)
		if child := n.ChildByField(field); !child.IsZero() {
			return nameOf(lang, child, src)
		}
	}
	return src[n.StartByte():n.EndByte()]
}

var definitionKinds = []string{
	"function_definition", "function_declaration", "function_item", "method_declaration", "method_definition", "method",
	"class_declaration", "class_definition", "class_specifier", "class", "mod_item",
}

func TestRecoveryKeepsDefinitions(t *testing.T) {
	for _, c := range []struct{ name, grammar, src, want string }{
		{"attribute macro", "c", "static int __init a(void) { return 0; }\nint b(void) {}\n", "a b"},
		{"macro before a reserved name", "c", "static int __init __a(void) { return 0; }\n", "__a"},
		{"export macros", "c", "API int CALL a(char __user *p, int __user *q) { return 0; }\n", "a"},
		{"loop macro", "c", "void a(void) {\n\teach(x, y) {\n\t\tf(x);\n\t}\n}\nint b(void) {}\n", "a b"},
		{"statement macro", "c", "DECLARE(x, 1)\nint a(void) {\n\tLOCK(m)\n\treturn 0;\n}\n", "a"},
		{"type as argument", "c", "int a(void) {\n\treturn of(p, struct s *, m)->x;\n}\nint b(void) {}\n", "a b"},
		{"two heads", "c", "#if A\nint a(int x) {\n#else\nint a(void) {\n#endif\n\treturn 0;\n}\nint b(void) {}\n", "a b"},
		{"two conditions", "c",
			"int a(void) {\n#if A\n\tif (x) {\n#else\n\tif (y) {\n#endif\n\t\tf();\n\t}\n}\nint b(void) {}\n", "a b"},
		{"comment in a macro", "c", "#define M(x) do { \\\n\t/* c */ \\\n\tf(x); \\\n} while (0)\nint a(void) {}\n", "a"},
		{"macro after a branch", "c", "#if A\nint a(void) {}\n#else\nint __init b(void) {}\n#endif\n", "a b"},
		{"directive in a list", "c", "int x[] = {\n#if A\n\t1,\n#endif\n\t2 };\nint a(void) {}\n", "a"},
		{"macro in a class", "cpp", "class A : public B {\n  Q_OBJECT\n public:\n  int a() NOTHROW LOCKS(m) {}\n};\n", "A A.a"},
		{"conflict", "go",
			"package p\n<<<<<<< HEAD\nfunc a() {}\n=======\nfunc b() {}\n>>>>>>> other\nfunc c() {}\n", "a b c"},
		{"conflict in a head", "java",
			"class A {\n<<<<<<< HEAD\n  void a(int x) {\n=======\n  void a() {\n>>>>>>> other\n  }\n  void b() {}\n}\n", "A A.a A.b"},
		{"conflict in Python", "python",
			"class A:\n<<<<<<< HEAD\n  def a(s): pass\n=======\n  def b(s): pass\n>>>>>>> other\n  def c(s): pass\n", "A A.a A.b A.c"},
		{"stray closer in PHP", "php", "<?php\nclass A\n{\n  function a() {\n    }x;\n  }\n}\n\nclass B {}\n", "A A.a B"},
		{"half-typed function", "go", "package p\n\nfunc a() {\n\tx := f(1,\n\nfunc b() {}\n", "a b"},
		{"half-typed method", "javascript", "class A {\n  a() {\n    if (x\n\n  b() {}\n}\n", "A A.a A.b"},
		{"truncated file", "java", "class A {\n  void a() {}\n  void b() {\n    f(1, ", "A A.a A.b"},
		{"truncated Ruby", "ruby", "class A\n  def a\n  end\n  def b\n    if x\n", "A A.a A.b"},
	} {
		t.Run(c.name, func(t *testing.T) {
			lang, tree := parse(t, c.grammar, c.src)
			if got := strings.Join(definitions(lang, tree, c.src, definitionKinds...), " "); got != c.want || !tree.HasError() {
				t.Errorf("found %q, want %q and an error, in\n%s", got, c.want, tree.Root())
			}
		})
	}
}

// A sample is a file of four functions, in a class where the language has them.
type sample struct {
	grammar, open, head, tail, close string
	body                             []string
}

var (
	cBody  = []string{"x = f(1, \"s\");", "if (x) {", "  g(x, y[0]);", "}", "return x;"}
	goBody = []string{"x = f(1, \"s\")", "if x {", "  g(x, y[0])", "}", "return x"}
	ktBody = []string{"x = f(1, \"s\")", "if (x) {", "  g(x, y)", "}", "return x"}
)

var samples = []sample{
	{"c", "", "int %s(void) {", "}", "", cBody},
	{"cpp", "class A {", "int %s() {", "}", "};", cBody},
	{"csharp", "class A {", "int %s() {", "}", "}", cBody},
	{"java", "class A {", "int %s() {", "}", "}", cBody},
	{"javascript", "class A {", "%s() {", "}", "}", cBody},
	{"typescript", "class A {", "%s(): number {", "}", "}", cBody},
	{"tsx", "", "function %s() {", "}", "", cBody},
	{"rust", "mod A {", "fn %s() {", "}", "}", cBody},
	{"php", "<?php class A {", "function %s() {", "}", "}", []string{"$x = f(1, \"s\");", "if ($x) {", "  g($x);", "}"}},
	{"go", "", "func %s() {", "}", "", goBody},
	{"swift", "class A {", "func %s() {", "}", "}", goBody},
	{"kotlin", "class A {", "fun %s() {", "}", "}", ktBody},
	{"scala", "class A {", "def %s() = {", "}", "}", ktBody},
	{"python", "class A:", "def %s(self):", "", "", []string{"x = f(1, \"s\")", "if x:", "  g(x, y[0])", "return x"}},
	{"ruby", "class A", "def %s", "end", "end", []string{"x = f(1, \"s\")", "if x", "  g(x, y[0])", "end"}},
	{"lua", "", "function %s()", "end", "", []string{"x = f(1, \"s\")", "if x then", "  g(x, y[0])", "end"}},
	{"bash", "", "%s() {", "}", "", []string{"x=$(f 1 \"s\")", "if [ -n \"$x\" ]; then", "  g $x", "fi"}},
}

var functionNames = []string{"first", "second", "third", "fourth"}

// text returns the sample with another body in one of its functions.
func (s sample) text(function int, body []string) string {
	indent := ""
	if s.open != "" {
		indent = "  "
	}
	lines := []string{s.open}
	for i, name := range functionNames {
		lines = append(lines, indent+fmt.Sprintf(s.head, name))
		statements := s.body
		if i == function {
			statements = body
		}
		for _, statement := range statements {
			lines = append(lines, indent+"  "+statement)
		}
		lines = append(lines, indent+s.tail, "")
	}
	return strings.Join(append(lines, s.close, ""), "\n")
}

var junk = []string{"(", ")", "{", "}", "[", "\"", "'", "x = ", "f(1,", "if (", "if (x) {", "x.", "@ ?", "a b c", "+ *"}

// damages returns every way to cut short one line of a body, to remove one, or to add one of junk.
func damages(body []string) [][]string {
	var all [][]string
	for i, line := range body {
		for cut := range len(line) {
			all = append(all, slices.Concat(body[:i], []string{line[:cut]}, body[i+1:]))
		}
		for _, text := range junk {
			all = append(all, slices.Insert(slices.Clone(body), i, line[:len(line)-len(strings.TrimLeft(line, " "))]+text))
		}
	}
	return all
}

// lostDefinitions returns the definitions outside a function that giving it another body loses.
func lostDefinitions(t rapid.TB, s sample, function int, body []string) []string {
	whole, damaged := s.text(function, s.body), s.text(function, body)
	lang, tree := parse(t, s.grammar, whole)
	want := definitions(lang, tree, whole, definitionKinds...)
	if tree.HasError() || len(want) < len(functionNames) {
		t.Fatalf("the %s sample parses as %s", s.grammar, tree.Root())
	}
	_, tree = parse(t, s.grammar, damaged)
	got := definitions(lang, tree, damaged, definitionKinds...)
	return slices.DeleteFunc(want, func(name string) bool {
		// Without an error, the damage has made another valid program.
		return !tree.HasError() || slices.Contains(got, name) || strings.HasSuffix(name, functionNames[function])
	})
}

func TestOneDamagedLineLosesNoOtherDefinition(t *testing.T) {
	for _, s := range samples {
		t.Run(s.grammar, func(t *testing.T) {
			for _, body := range damages(s.body) {
				for function := range functionNames {
					if lost := lostDefinitions(t, s, function, body); len(lost) > 0 {
						t.Errorf("lost %v with %s as %q", lost, functionNames[function], body)
					}
				}
			}
		})
	}
}
