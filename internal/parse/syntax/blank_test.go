package syntax

import (
	"bytes"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"sindexer/internal/parse/symbol"
)

// In each text, the word "idle" must be blanked and the word "kept" must stay.
func TestBlanking(t *testing.T) {
	for name, c := range map[string]struct{ grammar, text string }{
		"function and data":       {"go", "func kept() {\n\tif a {\n\t\tidle()\n\t}\n}\nvar kept = T{\n\tidle,\n}\ntype T struct {\n\tkept int\n}\n"},
		"local type":              {"go", "func f() {\n\ttype kept int\n\tfor {\n\t\tidle()\n\t}\n}\n"},
		"raw string":              {"go", "func f() {\n\tidle(`\n}\n{`, '{', \"}\") // }\n}\nfunc kept() {}\n"},
		"unclosed":                {"go", "func f() {\n\tif a {\n\t\tidle()\n\t}\n\t{kept()\n}\nfunc kept() {\n\tidle()\n}\n}\n"},
		"label":                   {"c", "static struct s *kept(int a,\n\t\tint b)\n{\n\tidle();\nout:\n#if A\n\treturn;\n#endif\n}\n"},
		"inner macro":             {"c", "void f(void)\n{\n\ta();\n#define kept 1\n}\n"},
		"inner enum":              {"c", "void f(void)\n{\n\tenum { kept };\n}\n"},
		"attribute":               {"c", "struct __attribute__((packed)) {\n\tint kept;\n} a;\nint f(struct {\n\tint kept;\n} b);\n"},
		"two headers":             {"c", "#if A\nint f(void) {\n#else\nint kept(void) {\n#endif\n\tkept();\n}\n"},
		"class":                   {"cpp", "namespace n API(x) {\n  class A : B<C> {\n    int kept;\n    A() : a{1} {\n      kept();\n    }\n    void f() const {\n      idle(R\"x(\n})x\", 1'000);\n    }\n  };\n}\n"},
		"anonymous class":         {"java", "class A {\n  void f() {\n    g(new B() {\n      int kept;\n    });\n  }\n  void g()\n      throws E {\n    idle(\"\"\"\n}\\\"\"\" \"\"\");\n  }\n}\n"},
		"open method":             {"java", "class A {\n  void f() {\n    if (a) {\n  }\n  int kept;\n}\n}\n"},
		"docstring":               {"python", "class A:\n    kept = 1\n    def f(self):\n        'kept'\n        idle('''\ndef g():\n''')\n        type(self).a = idle\n\n    def kept(self):\n        yield kept\n"},
		"inner function":          {"python", "def f():\n    kept()\n    def kept(): pass\n    def g():\n        idle()\n    kept = lambda: 1\n"},
		"open bracket":            {"python", "def f():\n    kept(\ndef kept():\n    idle()\n"},
		"callback":                {"typescript", "class A {\n  kept(): B<C> {\n    idle(/[{'`]/, async (a) => {\n      idle(`\n}`, '}')\n    })\n  }\n}\nif (a) {\n  const kept = 1\n}\n"},
		"named arrows":            {"javascript", "function f() {\n  const kept = a => a\n}\nfunction g() {\n  h({ kept: () => {\n    idle()\n  } })\n}\nfunction i() {\n  const kept = memo(() => 1)\n}\nfunction* j() {\n  yield kept\n}\n"},
		"nested template":         {"javascript", "function f() {\n  idle(`${a ? `${b}/*` : s.replace(/`/g, '')}`)\n}\nfunction kept() {\n  idle() /* c */\n}\n"},
		"returned pattern":        {"javascript", "function f() {\n  return /`/.test(idle)\n}\nfunction kept() {\n  return /`/.test(idle)\n}\n"},
		"catch method":            {"javascript", "function f() {\n  return {\n    catch(kept) {\n      g()\n    }\n  }\n}\nfunction g() {\n  var a = exports.kept = 1\n}\n"},
		"wrapped headers":         {"typescript", "class A\n  extends mix(B) {\n  kept = 1\n}\nfunction f() {\n  interface kept<\n    T,\n  > {\n    a: T\n  }\n}\nfunction g() {\n  function kept(): Promise<\n    A\n  > {\n    h()\n  }\n}\nfunction i() {\n  return {\n    kept():void {\n      idle()\n    }\n  }\n}\n"},
		"wrapped bases":           {"cpp", "class A\n    : public B<void(int)> {\n  int kept;\n};\nstruct C\n// see f()\n{\n  int kept;\n};\nALIGN(8) struct D {\n  int kept;\n};\nvoid f() {\n  struct E\n      : F {\n    int kept;\n  };\n}\n"},
		"namespace comment":       {"cpp", "namespace n {\nvoid kept() {\n  EACH(a, int b) { idle(; }\n}\n}  // namespace n\n"},
		"body before a semicolon": {"cpp", "class A {\n  B &kept(C &c) {\n    idle();\n  };\n  D &kept() {\n    return *idle;\n  };\n};\n"},
		"long template header":    {"cpp", "class A {\n  template < class T,\n             if_t < a<T>::b &&\n                    API c<T>::d\n                    > * = 0 ? >\n  static T kept(T t)\n  {\n    return idle;\n  }\n};\n"},
		"annotated type":          {"java", "@A(1) enum B {\n  kept\n}\nclass C {\n  void f() {\n    record kept(int a)\n        implements D {\n    }\n  }\n}\n"},
		"tight lambda":            {"python", "def f():\n    kept=lambda: 1\ndef g():\n    idle(key=lambda a: a)\n"},
		"qualified items":         {"rust", "fn f() {\n    async fn kept(\n    ) -> u8 {\n        1\n    }\n}\nfn g() {\n    unsafe impl Send for kept {}\n}\nfn h() {\n    #[derive(A)] struct kept;\n}\n"},
		"mid-line":                {"go", "func f() {\n\tq(); type kept int\n}\n"},
		"tab after def":           {"python", "def f():\n    q()\n    def\tkept(): pass\n"},
		"function type":           {"rust", "struct A<F = fn (u8)> {\n    kept: F,\n}\n"},
		"nested comment":          {"rust", "fn kept() {\n    /* /* a */ } */\n    idle();\n}\n"},
		"slash in class":          {"javascript", "function kept() {\n  idle(/[/{]/)\n}\n"},
		"code in template":        {"javascript", "function f() {\n  g(`${h(() => { const kept = () => 1 })}`)\n}\n"},
		"lifetime":                {"rust", "impl<'a> A<'a> {\n    fn kept(&'a self) {\n        idle(r#\"\"\n}\"#, '}');\n    }\n}\nfn g() {\n    const kept: u8 = 1;\n}\n"},
	} {
		t.Run(name, func(t *testing.T) {
			p := load(t, c.grammar)
			got := string(new(blanker).blank(p, []byte(c.text)))
			if len(got) != len(c.text) || strings.Contains(got, "idle") || strings.Count(got, "kept") != strings.Count(c.text, "kept") {
				t.Errorf("got\n%s", got)
			}
			compareWithFullParse(t, new(Extractor), p, name, []byte(c.text))
		})
	}
}

func TestBlankingSamples(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range paths {
		s := readSample(t, strings.TrimSuffix(filepath.Base(path), ".txtar"))
		compareWithFullParse(t, new(Extractor), load(t, s.grammar), path, s.text)
	}
}

var corpus = flag.String("corpus", "", "a folder of source files on which to compare blanking with a full parse")

// ProgramOfFile is set by the external test package. It returns nil for a file that has no grammar.
var ProgramOfFile func(path string, text []byte) *Program

func TestBlankingCorpus(t *testing.T) {
	if *corpus == "" {
		t.Skip("needs -corpus")
	}
	var e Extractor
	files := 0
	err := filepath.WalkDir(*corpus, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		text, err := os.ReadFile(path)
		if p := ProgramOfFile(filepath.ToSlash(path), text); p != nil && (p.Blocks != nil || p.IndentedBodies) {
			compareWithFullParse(t, &e, p, path, bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")))
			files++
		}
		return err
	})
	if t.Logf("compared %d files", files); err != nil || files == 0 {
		t.Fatal(err)
	}
}

// compareWithFullParse does not ask Extract for the full parse, since that blanks a file with errors in any mode.
func compareWithFullParse(t *testing.T, e *Extractor, p *Program, name string, text []byte) {
	t.Helper()
	var blanked, full symbol.Table
	if err := e.Extract(p, text, false, &blanked); err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	if _, err := e.find(p, text, false); err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	e.linker.link(p, text, &e.collector.findings, &full)
	if !slices.Equal(blanked.Definitions, full.Definitions) {
		got, want := outline(text, &blanked), outline(text, &full)
		if got == want { // the difference lies within lines
			got, want = fmt.Sprintln(blanked.Definitions), fmt.Sprintln(full.Definitions)
			got, want = strings.ReplaceAll(got, "} {{", "}\n{{"), strings.ReplaceAll(want, "} {{", "}\n{{")
		}
		t.Errorf("%s: blanking changes the definitions\n%s", name, diff.Diff("full", []byte(want), "blanked", []byte(got)))
	}
}

// A member that is parsed alone, because its class has errors, is still under its label.
func TestAccessLabelsInDamagedClass(t *testing.T) {
	const text = "class A : public B::C {\n  int a;\n public slots:\n  void b() { ) }\n  API(1) int c(;\n  // private:\n  int d;\n" +
		" private:\n  NODISCARD(2) void e() { ( }\n  int f;\n protected:\n  int g;\n};\n"
	want := map[string]symbol.Traits{"a": symbol.Private, "b": symbol.Exported, "d": symbol.Exported, "f": symbol.Private, "g": 0}
	for _, d := range extract(t, new(Extractor), "cpp", []byte(text)).Definitions {
		name := string(d.Name.Of([]byte(text)))
		if traits, ok := want[name]; ok && d.Traits&(symbol.Exported|symbol.Private) == traits {
			delete(want, name)
		}
	}
	if len(want) > 0 {
		t.Errorf("missing, or with another visibility: %v", want)
	}
}
