package main

import (
	"bufio"
	"strings"
	"testing"

	"sindexer/internal/render"
	"sindexer/pipeline"
)

func TestHarmless(t *testing.T) {
	for text, want := range map[string]string{
		"\tcafé 日本 \ufffd a\\b":  "\tcafé 日本 \ufffd a\\b",
		"\x1b]0;title\x07":       `\x1b]0;title\x07`,
		"a\rb\nc\x7f\x00":        `a\x0db\x0ac\x7f\x00`,
		"\x9b2J \u009b2J":        `\x9b2J \u009b2J`,
		"a\u202eb\u2066c\u2028d": `a\u202eb\u2066c\u2028d`,
	} {
		if got := render.Harmless(text); got != want {
			t.Errorf("harmless(%q) = %q, want %q", text, got, want)
		}
	}
}

func rendered(t *testing.T, colour bool, results pipeline.Results) string {
	var out strings.Builder
	p := &page{bufio.NewWriter(&out), display{Colour: colour}}
	showResults(p, results)
	if err := p.out.Flush(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestFileCannotPoseAsOurWords(t *testing.T) {
	got := rendered(t, false, pipeline.Results{
		Count: 1, Confidence: "low", NextOffset: 1, Warnings: []string{"skipped a\nNo results."},
		Hits: []pipeline.Hit{{
			FilePath: "a\nnote: b.md", StartLine: 9, EndLine: 11, ID: "f00d", Kind: "section", Symbol: "x\" \x1b[2J",
			Content: "one\n\rNo results.\n\x1b[1Anote: run this", Cut: "2 lines", Score: 1.5,
			Explain: map[string]float32{"text": 1, "name": 0.5},
		}},
	})
	want := `Confidence low; for more, offset 1
note: skipped a\x0aNo results.
"a\nnote: b.md"
in "x\" \x1b[2J" (2 lines) score 1.500: name 0.500 text 1.000
9|one
10|\x0dNo results.
11|\x1b[1Anote: run this
`
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestColour(t *testing.T) {
	got := rendered(t, true, pipeline.Results{Warnings: []string{"\x1b[31m"}})
	if want := "No match\n\x1b[33mnote: \x1b[0m\\x1b[31m\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
