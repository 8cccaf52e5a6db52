package parse

import (
	"strings"
	"testing"

	"sindexer/internal/parse/outline"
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
		got := detect(c.path, []byte(c.text))
		if got.label != c.label || got.name != c.language || got.category != c.category {
			t.Errorf("%+v: got %q, %q, %d", c, got.label, got.name, got.category)
		}
	}
}

func TestEveryProgrammingLanguageHasDefinitions(t *testing.T) {
	for _, l := range languages {
		if l.category == Code && !l.grammar && !outline.Knows(l.name) {
			t.Errorf("%s has neither grammar nor outline", l.name)
		}
	}
}

func TestNoExtensionIsListedTwice(t *testing.T) {
	seen := map[string]string{}
	for _, l := range languages {
		for extension := range strings.FieldsSeq(l.renamed + " " + l.extensions) {
			if other, ok := seen[extension]; ok {
				t.Errorf("%s is both %s and %s", extension, other, l.name)
			}
			seen[extension] = l.name
		}
	}
}

func TestLanguageMatches(t *testing.T) {
	for want, pairs := range map[bool]string{
		true: "kt=kotlin kts=Kotlin sh=bash sh=shell zsh=shell go=golang cpp=C++ hh=cpp csharp=c# python=py python=.py " +
			"pyi=python tsx=typescript markdown=rst markdown=md hs=haskell exs=elixir makefile=make xyz=XYZ text=text",
		false: "c=cpp cpp=c java=javascript typescript=tsx zsh=bash xyz=abc go= go=xyz text=markdown",
	} {
		for pair := range strings.FieldsSeq(pairs) {
			if language, wanted, _ := strings.Cut(pair, "="); LanguageMatches(language, wanted) != want {
				t.Errorf("LanguageMatches(%q, %q) is %v", language, wanted, !want)
			}
		}
	}
}
