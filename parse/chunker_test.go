package parse

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"sindexer/parse/symbol"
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
