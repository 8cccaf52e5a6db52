package syntax

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"sindexer/internal/parse/symbol"
)

// functionsAndClasses returns the names of those definitions, each qualified by the ones around it.
func functionsAndClasses(t *testing.T, e *Extractor, grammar, source string) []string {
	t.Helper()
	text := []byte(source)
	table := extract(t, e, grammar, text)
	var names []string
	for i, id := range identities(text, table, span{}) {
		if kind := table.Definitions[i].Kind; kind.IsCallable() || kind == symbol.Class {
			names = append(names, strings.TrimPrefix(id, kind.String()+" "))
		}
	}
	return names
}

func TestRecoveryKeepsDefinitions(t *testing.T) {
	for _, c := range []struct{ name, grammar, src, want string }{
		{"attribute macro", "c", "static int __init a(void) { return 0; }\nint b(void) {}\n", "a b"},
		{"macro before a reserved name", "c", "static int __init __a(void) { return 0; }\n", "__a"},
		{"export macros", "c", "API int CALL a(char __user *p, int __user *q) { return 0; }\n", "a"},
		{"loop macro", "c", "void a(void) {\n\teach(x, y) {\n\t\tf(x);\n\t}\n}\nint b(void) {}\n", "a b"},
		{"statement macro", "c", "DECLARE(x, 1)\nint a(void) {\n\tLOCK(m)\n\treturn 0;\n}\n", "a"},
		{"type as argument", "c", "int a(void) {\n\treturn of(p, struct s *, m)->x;\n}\nint b(void) {}\n", "a b"},
		{"two heads", "c", "#if A\nint a(int x) {\n#else\nint a(void) {\n#endif\n\treturn 0;\n}\nint b(void) {}\n", "a a b"},
		{"two conditions", "c",
			"int a(void) {\n#if A\n\tif (x) {\n#else\n\tif (y) {\n#endif\n\t\tf();\n\t}\n}\nint b(void) {}\n", "a b"},
		{"comment in a macro", "c", "#define M(x) do { \\\n\t/* c */ \\\n\tf(x); \\\n} while (0)\nint a(void) {}\n", "a"},
		{"macro after a branch", "c", "#if A\nint a(void) {}\n#else\nint __init b(void) {}\n#endif\n", "a b"},
		{"directive in a list", "c", "int x[] = {\n#if A\n\t1,\n#endif\n\t2 };\nint a(void) {}\n", "a"},
		{"macro in a class", "cpp", "class A : public B {\n  Q_OBJECT\n public:\n  int a() NOTHROW LOCKS(m) {}\n};\n", "A A.a"},
		{"macro as a declaration", "c", "static DEFINE(int, x);\ninit(f);\nint __init a(void) {}\n", "a"},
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
		{"truncated callback", "javascript", "run(a, {\n  b() {\n    f([{\n      c() {\n        g(", "b b.c"},
		{"header without its end", "java", "class A {\n  @B(1)\n  <T> T a(final T\n    return f();\n  }\n}\n", "A A.a"},
		{"header without its result", "swift", "class A {\n  func a(_ b: B) ->\n\n  func c() {}\n}\n", "A A.a A.c"},
		{"header without its brace", "csharp", "class A\n{\n  void a()\n    f();\n  }\n}\n", "A A.a"},
		{"header without parameters", "rust", "fn a<T, \n\nfn b() {}\n", "a b"},
		{"name alone", "python", "class A:\n  def a\n\n  def b(s): pass\n", "A A.a A.b"},
		{"half-typed arrow", "javascript", "const a = ({b, c = 1, d\n\nexport function e() {}\n", "a e"},
		{"half-typed call", "cpp", "void a() {\n  B b(1,\n}\n", "a"},
		{"macro with a type", "cpp", "FLAG(unsigned int, a, 1, \"b\");\n\nvoid c() {}\n", "c"},
		{"run of one-line methods", "scala", "class A {\n  def a = f(b\n  def c = f(d)\n  def e = f(g)\n}\n", "A A.a A.c A.e"},
		{"class without braces", "scala", "class A:\n  def a = {\n    f()\n    g()\n  }\n\n  def b(c", "A A.a A.b"},
		{"truncated Ruby", "ruby", "class A\n  def a\n  end\n  def b\n    if x\n", "A A.a A.b"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := strings.Join(functionsAndClasses(t, new(Extractor), c.grammar, c.src), " "); got != c.want {
				t.Errorf("found %q, want %q", got, c.want)
			}
		})
	}
}

func TestRepairsLeaveTheRightDefinitions(t *testing.T) {
	for _, c := range []struct{ grammar, src, want string }{
		{"c", "#define M(x) do { \\\n\t/* c */ \\\n\tint y; \\\n} while (0)\nint a;\n", "macro M, variable a"},
		{"c", "int x[][2] = {\n#include \"more.c\"\n\t{1, 2},\n};\n", "variable x"},
		{"c", "init(f);\nstatic __init int a(void) {}\n", "function a"},
		{"cpp", "template <class T>\nusing A DEPRECATED() = B<T>;\n", "type A"},
		{"cpp", "class A {\n  template <\n    class T = U (&)[1], // c\n    int = 0>\n  T f(T t)\n  noexcept(g(t))\n  { }\n};\n",
			"class A, method A.f"},
		{"cpp", "namespace n {\n\nvoid f() {\n  }g();\n}\n\nint a;\n\n}\n", "module n, function n.f, variable n.a"},
		{"cpp", "extern template A f<0>(B);\nextern template A f<1>(B);\nint a;\n", "variable a"},
		{"c", "TEST_END\n\nTEST_BEGIN(a) {\n}\n", "function a"},
		{"rust", "m! {\n    fn f() {\n        { {\n    }\n}\n\nmod a {}\n", "function f, module a"},
		{"c", "void __init f(void) {\n  char *s[] = {\n\"a\",\n  };\n  struct b { int c; };\n}\n",
			"function f, struct f.b, field f.b.c"},
	} {
		text := []byte(c.src)
		if got := strings.Join(identities(text, extract(t, new(Extractor), c.grammar, text), span{}), ", "); got != c.want {
			t.Errorf("found %q, want %q, in\n%s", got, c.want, text)
		}
	}
}

// A smallFile is a file of four functions, in a class where the language has them.
type smallFile struct {
	grammar, open, head, tail, close string
	body                             []string
}

var (
	cBody  = []string{"x = f(1, \"s\");", "if (x) {", "  g(x, y[0]);", "}", "return x;"}
	goBody = []string{"x = f(1, \"s\")", "if x {", "  g(x, y[0])", "}", "return x"}
	ktBody = []string{"x = f(1, \"s\")", "if (x) {", "  g(x, y)", "}", "return x"}
)

var smallFiles = []smallFile{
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

// text returns the smallFile with another body in one of its functions.
func (s smallFile) text(function int, body []string) string {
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

func TestOneDamagedLineLosesNoOtherDefinition(t *testing.T) {
	for _, s := range smallFiles {
		t.Run(s.grammar, func(t *testing.T) {
			var e Extractor
			want := functionsAndClasses(t, &e, s.grammar, s.text(0, s.body))
			if len(want) < len(functionNames) {
				t.Fatalf("found only %v in the undamaged file", want)
			}
			for _, body := range damages(s.body) {
				for function, damaged := range functionNames {
					got := functionsAndClasses(t, &e, s.grammar, s.text(function, body))
					for _, name := range want {
						if !slices.Contains(got, name) && !strings.HasSuffix(name, damaged) {
							t.Errorf("lost %s with %s as %q", name, damaged, body)
						}
					}
				}
			}
		})
	}
}

// Every way to stop typing a function after its name, with the rest of the file below or cut off.
func TestHalfTypedFunctionIsFound(t *testing.T) {
	for _, s := range smallFiles {
		t.Run(s.grammar, func(t *testing.T) {
			var e Extractor
			whole := s.text(0, s.body)
			all := functionsAndClasses(t, &e, s.grammar, whole)
			isThird := func(name string) bool { return strings.HasSuffix(name, "third") }
			name := strings.Index(whole, "third")
			below := name + strings.Index(whole[name:], "\n\n")
			for cut := name + len("third("); cut < below; cut++ {
				for text, want := range map[string][]string{
					whole[:cut]:                 all[:slices.IndexFunc(all, isThird)+1],
					whole[:cut] + whole[below:]: all,
				} {
					if got := functionsAndClasses(t, &e, s.grammar, text); !slices.Equal(got, want) {
						t.Errorf("found %v, want %v, after %q", got, want, text[name:min(cut+2, len(text))])
					}
				}
			}
		})
	}
}

// The trees of these have no errors, but put a comment or an annotation in the wrong place.
func TestDocsAndAnnotationsStayWithTheirDefinition(t *testing.T) {
	for _, c := range []struct{ grammar, src, want string }{
		{"scala", "object A {\n  def f =\n    1\n    // f's\n\n  /** Doc */\n  def g = 2\n}\n", "A 1-8, f 2-4, g 6-7 /** Doc */"},
		{"scala", "class A:\n  def f =\n    1\n\n// Doc\nclass B\n", "A 1-3, f 2-3, B 5-6 // Doc"},
		{"kotlin", "/** Doc */\n@A(\"b\")\nfun f() {}\n\nfun g() {}\n", "f 1-3 /** Doc */, g 5-5"},
		{"kotlin", "@A\n@B\ninternal fun C.f() {\n  g()\n}\n\nval h = 1\n", "f 1-5, h 7-7"},
		{"kotlin", "@A\nopen class B {\n  fun f() {}\n}\n", "B 1-4, f 3-3"},
	} {
		text := []byte(c.src)
		line := func(offset uint32) int { return 1 + strings.Count(c.src[:offset], "\n") }
		var found []string
		for _, d := range extract(t, new(Extractor), c.grammar, text).Definitions {
			entry := fmt.Sprintf("%s %d-%d %s", d.Name.Of(text), line(d.Span.Start), line(d.Span.End), d.Doc.Of(text))
			found = append(found, strings.TrimSpace(entry))
		}
		if got := strings.Join(found, ", "); got != c.want {
			t.Errorf("found %q, want %q, in\n%s", got, c.want, text)
		}
	}
}
