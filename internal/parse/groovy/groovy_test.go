package groovy_test

import (
	"strings"
	"testing"

	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/treesitter"
)

func parse(t *testing.T, text string) *treesitter.Tree {
	t.Helper()
	language, err := lang.Named("groovy").Grammar()
	if err != nil {
		t.Fatal(err)
	}
	tree, err := new(treesitter.Parser).Parse(language, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func TestTextsThatMeanTheSameHaveOneTree(t *testing.T) {
	for short, long := range map[string]string{
		"a b":                       "a(b)",
		"a b c d":                   "a(b).c(d)",
		"a b c":                     "a(b).c",
		"a.b c, d: 1,\n  e: 2":      "a.b(c, d: 1, e: 2)",
		"a(1) { b }":                "a(1, { b })",
		"x = a 'b'":                 "x = a('b')",
		"a\n  .b()\n  ?.c()":        "a.b().c()",
		"a\n[b]":                    "a; [b]",
		"a\n-b":                     "a; -b",
		"(a\n- b)":                  "(a - b)",
		"a \\\n  b":                 "a(b)",
		"a / b / c":                 "a * b * c",
		"a(/'\n\\\\/ {/)":           "a('')",
		"a($/ ' / /$)":              "a('')",
		"when: a()\nthen: 'text'":   "a(); 'text'",
		"a !in b":                   "a in b",
		"a ? b : c\n  ? d\n  : e":   "a + b + c + d + e",
		"Map<A, B>.of()":            "Map.of()",
		"\uFEFF#!/bin/groovy\nf(1)": "f(1)",
	} {
		got, want := parse(t, short), parse(t, long)
		if got.HasError() || got.Root().String() != want.Root().String() {
			t.Errorf("%q gives\n%v\nand %q\n%v", short, got.Root(), long, want.Root())
		}
	}
}

func TestDeepNestingIsAnError(t *testing.T) {
	for _, unit := range []string{"(", "[", "a{", "a=", "(A)", "a->", "for(;;)", "class A{", "a.(", "@A(", "\"${"} {
		if !parse(t, strings.Repeat(unit, 20_000)+"x").HasError() {
			t.Errorf("%q: no error", unit)
		}
	}
}
