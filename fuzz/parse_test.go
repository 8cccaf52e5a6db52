package fuzz

import (
	"bytes"
	"strings"
	"testing"

	"sindexer/internal/parse"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/outline"
	"sindexer/internal/parse/symbol"
)

// FuzzParse checks that the chunks of any file hold all of its text, once, under the right line numbers.
func FuzzParse(f *testing.F) {
	f.Add("a.ex", "defmodule A do\n  @doc \"x\"\n  def a(b), do: b\nend\n", uint8(20))
	f.Add("a.h", "/* a */\nclass A {\n  int f() { return 1; }\n};\n", uint8(0))
	f.Add("run", "#!/usr/bin/env perl\nsub a {\n}\n", uint8(3))
	f.Add("a.md", "# A\n\n```\n# b\n```\n## é é é é é é é é é é é é\n", uint8(1))
	f.Fuzz(func(t *testing.T, path, source string, extra uint8) {
		text, limit := []byte(source), 16+int(extra)
		covered := uint32(0)
		line := func(offset uint32) uint32 { return uint32(1 + bytes.Count(text[:offset], []byte("\n"))) }
		for _, c := range parse.NewParser(parse.Options{ChunkBytes: limit}).Parse(path, text).Chunks {
			if c.Span.Start < covered || c.Span.Empty() || len(c.Span.Of(text)) > limit ||
				len(bytes.TrimSpace(text[covered:c.Span.Start])) > 0 ||
				c.StartLine != line(c.Span.Start) || c.EndLine != line(c.Span.End) {
				t.Fatalf("bad chunk %+v after offset %d", c, covered)
			}
			covered = c.Span.End
		}
		if len(bytes.TrimSpace(text[covered:])) > 0 {
			t.Fatalf("%q is in no chunk", text[covered:])
		}
	})
}

// FuzzOutline calls the outline itself, since Parse would hide a panic.
func FuzzOutline(f *testing.F) {
	languages := strings.Fields(`erlang haskell ocaml fsharp clojure lisp scheme matlab shader
		perl julia vim zsh fish awk tcl starlark nim crystal fortran make just cmake kconfig
		dockerfile assembly sql protobuf thrift graphql css yaml toml ini markdown rst tex asciidoc org`)
	f.Add("defmodule A.B do\n  @doc \"\"\"\n  x\n  \"\"\"\n  def a(~r/#{b}/), do: ?\"\nend\n")
	f.Add("-- | a\ndata A = B { c :: D }\n  | E\nf :: [q|a|]\nf 'x' = {- y -} 1\n")
	f.Add("/* a */ @b(c) pub class D<E> {\n  F g(h) {\n  }\n}\n(defn ^:a b \"c\")\n")
	f.Add("create table \"a\" ($b$ c $b$);\nsub d {\n<<EOF\nEOF\n}\n[e]\nf: g \\\n")
	f.Add("---\n# A #\n- ```\n```\n===\nB\n===\n.. _c:\n\\section{D}\n")
	f.Add("\\ir a.sql\ncreate proc b as create table c (d) inherits (e, f);\nx = y' + 'z''s'\n")
	finder := outline.Finder{Options: outline.Options{References: true}}
	var table symbol.Table
	f.Fuzz(func(t *testing.T, source string) {
		for _, language := range languages {
			finder.Find(lang.Named(language).Reader(), []byte(source), &table)
			if err := table.Check([]byte(source)); err != nil {
				t.Fatalf("%s: %v", language, err)
			}
		}
	})
}
