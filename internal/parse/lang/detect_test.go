package lang

import (
	"strings"
	"testing"
)

func TestDetect(t *testing.T) {
	for _, c := range []struct {
		path, text, label, language string
		category                    Category
	}{
		{"a/b.py", "", "python", "python", Code},
		{"A.PY", "", "python", "python", Code},
		{"a.pyi", "", "pyi", "python", Code},
		{"a.jsx", "", "javascript", "javascript", Code},
		{"a.d.ts", "", "typescript", "typescript", Code},
		{"a.tsx", "", "tsx", "tsx", Code},
		{"a.hpp", "", "cpp", "cpp", Code},
		{"a.h", "int f(void);", "c", "c", Code},
		{"a.h", "namespace a {", "c", "cpp", Code},
		{"a.lua.txt", "", "lua", "lua", Code},
		{"a.kt", "", "kt", "kotlin", Code},
		{"a.sh", "#!/usr/bin/python", "sh", "bash", Code},
		{"head.S", "", "s", "assembly", Code},
		{"a.rst", "", "markdown", "rst", Docs},
		{"a.yml", "", "yaml", "yaml", Config},
		{"Dockerfile", "", "dockerfile", "dockerfile", Code},
		{"Dockerfile.dev", "", "dockerfile", "dockerfile", Code},
		{"dockerfile.go", "", "go", "go", Code},
		{"x/GNUmakefile", "", "makefile", "make", Code},
		{"Kconfig.debug", "", "kconfig", "kconfig", Code},
		{"Gemfile", "", "ruby", "ruby", Code},
		{"CMakeLists.txt", "", "cmake", "cmake", Code},
		{".bashrc", "", "sh", "bash", Code},
		{"config.cmake.in", "", "cmake", "cmake", Code},
		{"run", "#!/bin/sh -e\n", "sh", "bash", Code},
		{"run", "#! /usr/bin/env -S A=b python3.12 -u\n", "python", "python", Code},
		{"run.cgi", "#!/usr/bin/perl\n", "pl", "perl", Code},
		{"run", "#!\npython\n", "text", "", Docs},
		{"a.go/LICENSE", "", "text", "", Docs},
		{"notes.2024", "", "text", "", Docs},
		{"", "", "text", "", Docs},
		{"a.XYZ", "", "xyz", "", Code},
	} {
		got, label := Detect(c.path, []byte(c.text))
		if label != c.label || got.Name != c.language || got.Category != c.category {
			t.Errorf("%+v: got %q, %q, %d", c, label, got.Name, got.Category)
		}
	}
}

func TestEveryProgrammingLanguageHasDefinitions(t *testing.T) {
	for _, l := range all {
		if l.Category == Code && !l.HasGrammar() && l.Reader() == nil {
			t.Errorf("%s has neither grammar nor outline", l.Name)
		}
	}
}

func TestNoExtensionIsListedTwice(t *testing.T) {
	seen := map[string]string{}
	for _, l := range all {
		for extension := range strings.FieldsSeq(l.labelled + " " + l.extensions) {
			if other, ok := seen[extension]; ok {
				t.Errorf("%s is both %s and %s", extension, other, l.Name)
			}
			seen[extension] = l.Name
		}
	}
}

func TestMatches(t *testing.T) {
	for want, pairs := range map[bool]string{
		true: "kt=kotlin kts=Kotlin sh=bash sh=shell zsh=shell go=golang cpp=C++ hh=cpp csharp=c# python=py python=.py " +
			"pyi=python tsx=typescript markdown=rst markdown=md hs=haskell exs=elixir makefile=make xyz=XYZ text=text",
		false: "c=cpp cpp=c java=javascript typescript=tsx zsh=bash xyz=abc go= go=xyz text=markdown",
	} {
		for pair := range strings.FieldsSeq(pairs) {
			if language, wanted, _ := strings.Cut(pair, "="); Matches(language, wanted) != want {
				t.Errorf("Matches(%q, %q) is %v", language, wanted, !want)
			}
		}
	}
}
