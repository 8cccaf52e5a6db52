package fuzz

import (
	"strings"
	"testing"

	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/parse/syntax"
)

// FuzzExtract checks that any text, in any language, gives a well-formed table.
func FuzzExtract(f *testing.F) {
	seeds := []struct{ grammar, text string }{
		{"bash", "# doc\nf() {\n  g \"$x\n}\nalias a=b\n"},
		{"c", "/* doc */\nstatic int __init f(void)\n{\n#if A\n if (a) {\n#else\n if (b) {\n#endif\n }\n}\nT(a) { }\n"},
		{"cpp", "class API A : B {\n public:\n  operator bool() X(y);\n};\ntemplate <class T> void A<T>::f() {}\n"},
		{"csharp", "namespace N {\n  [A] class C {\n    int P { get; }\n    void F( {\n    }\n  }\n}\n"},
		{"go", "package a\n// doc\nfunc (a *A) f() {\n\tg(\n}\nconst a, b = 1, 2\n"},
		{"java", "@A class B {\n<<<<<<< a\n  int a, b;\n=======\n  void f() {}\n>>>>>>> b\n}\n"},
		{"javascript", "exports.a = A.prototype.b = () => {\n  f(`\n}\nmodule.exports = { a }\n"},
		{"kotlin", "class A(val a: B) : C() {\n  fun D.f() {\n    g(\n  }\n}\n"},
		{"lua", "---@class a.B: C, D\n---@field e f\nlocal M, g = class('A', B), function()\n  h(\nend\nreturn M\n"},
		{"php", "<?php\nclass A {\n  function f() {\n    g(\n  }\n}\ndefine('A', 1);\n"},
		{"python", "@a\nclass B(Enum):\n  'doc'\n  def f(self):\n    g(\n  c = 1\n"},
		{"ruby", "class A < B\n  private def f\n    if a\n  end\n  attr_reader :a, :b\nend\n"},
		{"rust", "/// doc\n#[a]\nimpl A for (B, C) {\n  m! { fn f() { g( } }\n}\n"},
		{"scala", "import a.b\ncase class A(b: C) {\n  def f = {\n    g(\n  }\n}\n"},
		{"swift", "@a class B {\n  let a = 1, b = 2\n  func f() {\n    g(\n  }\n}\n"},
		{"tsx", "export const A = memo(() => {\n  return <B a={\n})\n"},
		{"typescript", "enum A { B, C = 1 }\n@d export class E {\n  constructor(private a: B) {\n  }\n"},
		{"dart", "/// doc\nclass A<T> extends B {\n  A.c({required this.d}) : e = f<T>('${g(}');\n}\n"},
		{"elixir", "defmodule A.B do\n  @doc \"c\"\n  def d(e \\\\ 1), do: f(\n  def d(_) do\n  end\nend\n"},
		{"gdscript", "class_name A extends B\nsignal c\nfunc d(e: F):\n\tG.h(preload(\"i\"\n"},
		{"objc", "typedef NS_ENUM(int, A) { B };\n@implementation C (D)\n- (void)e:(id)f g:(id)h {\n  [f i:\n}\n@end\n"},
		{"powershell", ". $a\\b.ps1\nclass C : D { [void] E() { } }\nfunction global:F-G {\n  H i, j (${function:K}\n}\n"},
		{"r", "a.b <- function(c) d(\nE <- R6Class(\"E\", public = list(f = function() 1))\n"},
		{"solidity", "import {A as B} from \"c\";\ncontract D is B {\n  function e() public f {\n    g(\n  }\n}\n"},
		{"terraform", "module \"a\" {\n  b = \"${var.c\n}\nlocals {\n  d = <<E\nE\n}\n"},
		{"zig", "const A = struct {};\npub fn B(c: type) type {\n  return struct { pub fn d() void { e( } };\n}\ntest \"f\" {}\n"},
	}
	for i, seed := range seeds {
		f.Add(uint8(i), seed.text)
	}
	var extractor syntax.Extractor
	var table symbol.Table
	f.Fuzz(func(t *testing.T, language uint8, source string) {
		text := []byte(strings.ToValidUTF8(source, "?"))
		program, err := lang.Named(seeds[int(language)%len(seeds)].grammar).Program()
		if err != nil {
			t.Fatal(err)
		}
		for _, references := range []bool{false, true} {
			if extractor.Extract(program, text, references, &table) != nil {
				return
			}
			if err := table.Check(text); err != nil {
				t.Fatal(err)
			}
		}
	})
}
