package fuzz

import (
	"strings"
	"testing"

	"sindexer/internal/parse/facts/draft"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/parse/syntax"
	"sindexer/internal/parse/treesitter"
)

// FuzzGroovy checks that any text gives a well-formed tree, and definitions and facts from that.
func FuzzGroovy(f *testing.F) {
	f.Add("package a\nimport b.C as D\nimport static e.*\n@F(@G) class H<I extends J & K> extends L {\n  <M> M[] 'n o'(p = 1, Q... r) throws S {}\n}\n")
	f.Add("enum A { B(1) { c() {} }, D; A() {} }\ntrait E { static {} }\n@interface F { int g() default 1 }\nrecord H(int i) {}\n")
	f.Add("a b, c: \"${d(/e/)}\" f { g, H i -> (J) k*.l?[0] as M }\ndef (n, O p) = q ? r.&s : t ?: $/u/$\nv.w = new X<>() { }\n")
	f.Add("for (A b in c) try (d = e) {} catch (F | G h) {}\nswitch (i) { case j -> k; default: l.\"${m}\"(n -> o) }\nwhen: p instanceof Q r\n")
	f.Add("task a(b) {}\napply from: 'c.gradle'\nstage('d') { load '''e''' }\nMap<F, G>.h(this(1), I[], new J[1])\n")
	var parser treesitter.Parser
	var table symbol.Table
	extractor := syntax.Extractor{Draft: new(draft.Draft)}
	f.Fuzz(func(t *testing.T, source string) {
		text := []byte(strings.ToValidUTF8(source, "?"))
		language, _ := lang.Named("groovy").Grammar()
		tree, err := parser.Parse(language, text)
		if err != nil {
			t.Fatal(err)
		}
		checkSyntaxTree(t, language, tree)
		program, _ := lang.Named("groovy").Program()
		extractor.Draft.Reset()
		if err := extractor.Extract(program, text, true, &table); err != nil {
			t.Fatal(err)
		} else if err := table.Check(text); err != nil {
			t.Fatal(err)
		}
		extractor.Draft.Link(text, table.Definitions)
	})
}
