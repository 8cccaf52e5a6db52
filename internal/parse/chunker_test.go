package parse

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"sindexer/internal/parse/symbol"
)

// checkChunks checks what holds for the chunks of any text.
func checkChunks(t rapid.TB, text []byte, chunks []Chunk, definitions int, opts Options) {
	t.Helper()
	covered, line, counted := 0, 1, 0
	for _, c := range chunks {
		start, end, content := int(c.Span.Start), int(c.Span.End), c.Span.Of(text)
		line, counted = line+bytes.Count(text[counted:start], []byte("\n")), start
		switch {
		case int(c.StartLine) != line || int(c.EndLine) != line+bytes.Count(content, []byte("\n")):
			t.Fatalf("chunk %+v has wrong line numbers", c)
		case len(trimRight(content)) == 0 || content[0] == '\n' || content[len(content)-1] == '\n':
			t.Fatalf("chunk %q starts or ends with a blank line", content)
		case start < covered && opts.OverlapLines == 0, end <= covered:
			t.Fatalf("chunk %+v repeats text", c)
		case start > covered && len(trimRight(text[covered:start])) > 0:
			t.Fatalf("%q is in no chunk", text[covered:start])
		case len(bytes.TrimLeft(text[max(start, covered):end], " \t\n")) > opts.ChunkBytes,
			opts.OverlapLines == 0 && len(content) > opts.ChunkBytes:
			t.Fatalf("chunk %+v is too long", c)
		case !utf8.Valid(content) && utf8.Valid(text):
			t.Fatalf("chunk %+v cuts a rune", c)
		case c.Definition < symbol.NoParent || int(c.Definition) >= definitions:
			t.Fatalf("chunk %+v has no such definition", c)
		}
		covered = end
	}
	if len(trimRight(text[covered:])) > 0 {
		t.Fatalf("%q is in no chunk", text[covered:])
	}
}

func randomText(t *rapid.T) []byte {
	parts := rapid.SliceOfN(rapid.SampledFrom([]string{
		"\n", "\n", "\n\n", "}\n", "\t", "    ", "word ", "// note\n", "f(x);\n", "é", "日本語", "{", ",", "end\n",
		strings.Repeat("x", 40), strings.Repeat(" ", 40), strings.Repeat("a = b\n", 6), strings.Repeat("😀", 9),
	}), 0, 200).Draw(t, "text")
	return []byte(strings.Join(parts, ""))
}

func randomDefinitions(t *rapid.T, length int) []symbol.Definition {
	offset := rapid.Uint32Range(0, uint32(length))
	definitions := make([]symbol.Definition, rapid.IntRange(0, 20).Draw(t, "definitions"))
	for i := range definitions {
		definitions[i] = symbol.Definition{
			Span: symbol.Span{Start: offset.Draw(t, "start"), End: offset.Draw(t, "end")},
			Name: symbol.Span{Start: offset.Draw(t, "name")},
			Kind: symbol.Kind(rapid.IntRange(1, int(symbol.KindCount)-1).Draw(t, "kind")),
		}
	}
	slices.SortFunc(definitions, func(a, b symbol.Definition) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	for i := range definitions {
		definitions[i].Parent = rapid.Int32Range(-1, int32(i)-1).Draw(t, "parent")
	}
	return definitions
}

func TestChunksCoverAnyTextWithAnyDefinitions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		opts := Options{
			ChunkBytes:   rapid.IntRange(minChunkBytes, 600).Draw(t, "ChunkBytes"),
			OverlapLines: rapid.IntRange(0, 3).Draw(t, "OverlapLines"),
		}
		c := &NewParser(opts).chunker
		for range 2 { // the second text meets used buffers
			text := randomText(t)
			definitions := randomDefinitions(t, len(text))
			checkChunks(t, text, c.chunk(text, definitions), len(definitions), opts)
		}
	})
}

// statements returns lines of code that differ from each other.
func statements(indent string, n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, "%stotal = step(total, %d, %q);\n", indent, i*i, strings.Repeat("x", i*7%11))
	}
	return b.String()
}

// zigFunction has a doc comment, and is 3 lines longer than its body.
func zigFunction(indent, name string, body int) string {
	return fmt.Sprintf("%s/// Doc.\n%[1]sfn %s() void {\n%s%[1]s}\n", indent, name, statements(indent+"    ", body))
}

func elixirModule(functions int) string {
	var b strings.Builder
	for i := range functions {
		fmt.Fprintf(&b, "\n  @doc \"Doc.\"\n  def f%d(total) do\n%s  end\n", i, statements("    ", 1+i*i%90))
	}
	return "defmodule Cart do\n" + b.String() + "end\n"
}

// listChunks gives the lines and the name of each chunk.
func listChunks(path, text string) string {
	file := NewParser(Options{}).Parse(path, []byte(text))
	var list []string
	for _, c := range file.Chunks {
		name := "text"
		if c.Definition != symbol.NoParent {
			name = string(file.Definitions[c.Definition].Name.Of([]byte(text)))
		}
		list = append(list, fmt.Sprintf("%d-%d %s", c.StartLine, c.EndLine, name))
	}
	return strings.Join(list, ", ")
}

func TestChunkBoundaries(t *testing.T) {
	const header, paragraph = "/// Doc.\nconst Cart = struct {\n    items: u32,\n\n", "Some words make a sentence.\n"
	a, b := zigFunction("", "a", 3), zigFunction("", "b", 3)
	methodA, methodB := zigFunction("    ", "a", 3), zigFunction("    ", "b", 3)
	for _, c := range []struct{ name, path, text, want string }{
		{"nothing", "a.zig", " \n\n", ""},
		{"functions stay apart", "a.zig", a + "\n" + b, "1-6 a, 8-13 b"},
		{
			"arities stay together up to a doc", "a.ex",
			"def a(x) do\n  1\n  2\nend\n\ndef a(x, y) do\n  1\n  2\nend\n\n@doc \"A.\"\ndef a do\n  1\n  2\nend\n", "1-9 a, 11-15 a",
		},
		{"a few imports join what follows", "a.zig", "const std = @import(\"std\");\n\n" + a, "1-8 a"},
		{"a line that touches a function joins it", "a.zig", a + "export(a);\n\n" + b, "1-7 a, 9-14 b"},
		{
			"tiny neighbours are joined", "a.zig",
			strings.Repeat("const limit = 1000;\n", 20) + zigFunction("", "get", 1) + "\n" + a, "1-24 get, 26-31 a",
		},
		{"a small type is whole", "a.zig", header + methodA + "};\n", "1-11 Cart"},
		{"a type with members is split", "a.zig", header + methodA + methodB + "};\n", "1-3 Cart, 5-10 a, 11-17 b"},
		{
			"a bare header takes the constructor", "a.dart",
			"class A {\n  A() {\n" + statements("    ", 3) + "  }\n  b() {\n" + statements("    ", 3) + "  }\n}\n",
			"1-6 A, 7-12 b",
		},
		{
			"a long function is cut at its shallowest blank line", "a.zig",
			"fn a() void {\n    if (x) {\n" + statements("        ", 20) + "\n" + statements("        ", 15) + "    }\n\n" +
				statements("    ", 40) + "}\n",
			"1-39 a, 41-81 a",
		},
		{
			"text is cut between paragraphs", "a.txt",
			strings.Repeat(paragraph, 50) + "\n" + strings.Repeat(paragraph, 60), "1-50 text, 52-111 text",
		},
		{
			"a bare title joins its first section", "a.md",
			"# T\n## A\n" + strings.Repeat(paragraph, 20) + "## B\n" + strings.Repeat(paragraph, 20), "1-22 A, 23-43 B",
		},
	} {
		if got := listChunks(c.path, c.text); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestFunctionsThatFitStayWholeAndNoChunkIsABrace(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var source strings.Builder
		for _, members := range rapid.SliceOfN(rapid.SliceOfN(rapid.IntRange(0, 30), 1, 5), 1, 4).Draw(t, "types") {
			source.WriteString("const T = struct {\n")
			for _, body := range members {
				source.WriteString(zigFunction("    ", "f", body) + strings.Repeat("\n", body%2))
			}
			source.WriteString("};\n")
		}
		text, limit := []byte(source.String()), rapid.IntRange(200, 1500).Draw(t, "ChunkBytes")
		file := NewParser(Options{ChunkBytes: limit}).Parse("a.zig", text)
		for _, c := range file.Chunks {
			if len(bytes.Trim(c.Span.Of(text), "}; \n")) == 0 {
				t.Fatalf("%q is a chunk", c.Span.Of(text))
			}
			for _, d := range file.Definitions {
				fits := int(d.Span.End-d.Span.Start)+len("    \n\n};") <= limit
				if d.Kind == symbol.Method && fits && d.Span.Start < c.Span.End && c.Span.End < d.Span.End {
					t.Fatalf("chunk %+v cuts %+v", c, d)
				}
			}
		}
	})
}

func TestLongLineIsCutBetweenWords(t *testing.T) {
	text := []byte("{\n" + strings.Repeat("größer ", 1000) + "\n}\n")
	for _, c := range NewParser(Options{}).Parse("a.txt", text).Chunks {
		content := c.Span.Of(text)
		cutWord := strings.Trim(strings.ReplaceAll(string(content), "größer", ""), "{} \n")
		if len(content) < DefaultChunkBytes/3 || cutWord != "" {
			t.Errorf("bad piece %q", content)
		}
	}
}

func TestOverlapRepeatsLinesOnlyWithinADefinition(t *testing.T) {
	text := []byte(zigFunction("", "a", 100) + zigFunction("", "b", 5))
	chunks := NewParser(Options{OverlapLines: 2}).Parse("a.zig", text).Chunks
	if len(chunks) < 3 {
		t.Fatalf("got %+v", chunks)
	}
	for i, c := range chunks[1:] {
		want := chunks[i].EndLine + 1
		if c.Definition == chunks[i].Definition {
			want -= 2
		}
		if c.StartLine != want {
			t.Errorf("chunk %+v follows %+v", c, chunks[i])
		}
	}
}

func TestEditChangesFewChunks(t *testing.T) {
	const edits = 50
	p, text := NewParser(Options{}), statements("", 3000)
	before, changed := map[string]bool{}, 0
	for _, c := range p.Parse("a.txt", []byte(text)).Chunks {
		before[text[c.Span.Start:c.Span.End]] = true
	}
	for i := range edits {
		at := strings.LastIndexByte(text[:i*len(text)/edits], '\n') + 1
		edited := text[:at] + statements("new ", 5) + text[at:]
		for _, c := range p.Parse("a.txt", []byte(edited)).Chunks {
			if !before[edited[c.Span.Start:c.Span.End]] {
				changed++
			}
		}
	}
	if changed > 2*edits {
		t.Errorf("%d edits changed %d chunks, of %d in the text", edits, changed, len(before))
	}
}

func BenchmarkChunk(b *testing.B) {
	p, text := NewParser(Options{}), []byte(elixirModule(200))
	for name, definitions := range map[string][]symbol.Definition{"code": p.Parse("a.ex", text).Definitions, "text": nil} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				p.chunker.chunk(text, definitions)
			}
		})
	}
}
