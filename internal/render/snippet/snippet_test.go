package snippet

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"sindexer/internal/render"
	"sindexer/internal/search/rank"
)

func TestCostBoundsTheJSON(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text") + "\u2028<\x7f"
		var sent bytes.Buffer
		encoder := json.NewEncoder(&sent)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(text); err != nil || sent.Len()-len("\"\"\n") > render.JSONSize(text) {
			t.Fatalf("%s costs more than %d; %v", &sent, render.JSONSize(text), err)
		}
	})
}

func TestBestShowsTheWeightiestLines(t *testing.T) {
	filler := strings.Repeat("nothing here\n", 20)
	text := []byte(filler + "a Cache\n" + filler + "evictOldest(cache)\n" + filler + "the end")
	needles := []rank.Needle{{Text: "cach", Weight: 1}, {Text: "evict", Weight: 3}}
	for want, got := range map[string]Snippet{
		"evictOldest": Best(text, needles, Marks{Focus: -1, Signature: -1}, render.Form{}, 60),
		"a Cache":     Best(text, needles, Marks{Focus: 20, Signature: -1}, render.Form{}, 60),
		"the end":     Best(text, []rank.Needle{{Text: "end", Weight: 1}}, Marks{Focus: -1, Signature: -1}, render.Form{}, 60),
		"nothing":     Best(text, nil, Marks{Focus: -1, Signature: -1}, render.Form{}, 60),
	} {
		if !bytes.Contains(got.Text, []byte(want)) || got.Clipped {
			t.Errorf("%q is not in %q", want, got.Text)
		}
	}
}

func TestALongLineIsClippedAroundItsNeedle(t *testing.T) {
	pad := strings.Repeat("é", 500)
	got := Best([]byte(pad+"NEEDLE"+pad), []rank.Needle{{Text: "needle", Weight: 1}}, Marks{Focus: -1, Signature: -1}, render.Form{}, 101)
	if !got.Clipped || !bytes.Contains(got.Text, []byte("NEEDLE")) || !utf8.Valid(got.Text) || render.JSONSize(string(got.Text)) > 101 {
		t.Errorf("got %q", got.Text)
	}
}

func TestBestIsExactLinesWithinBudget(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lines := rapid.SliceOfN(rapid.StringOfN(rapid.RuneFrom([]rune("ab \t\"é—")), 0, 40, -1), 1, 30).Draw(t, "lines")
		focus, budget := rapid.IntRange(-1, len(lines)-1).Draw(t, "focus"), rapid.IntRange(1, 300).Draw(t, "budget")
		got := Best([]byte(strings.Join(lines, "\n")), []rank.Needle{{Text: "ab", Weight: 1}, {Text: "é", Weight: 2}}, Marks{Focus: focus, Signature: -1}, render.Form{}, budget)
		want := strings.Join(lines[got.First:got.Last+1], "\n")
		if render.JSONSize(string(got.Text)) > budget || !strings.Contains(want, string(got.Text)) || !got.Clipped && string(got.Text) != want {
			t.Fatalf("%q for lines %q", got.Text, want)
		}
		if focus >= 0 && strings.TrimSpace(lines[focus]) != "" && (focus < got.First || focus > got.Last) {
			t.Fatalf("lines %d to %d lack the focus", got.First, got.Last)
		}
	})
}

func TestASmallSnippetKeepsTheSignature(t *testing.T) {
	text := []byte("/**\n * " + strings.Repeat("words ", 9) + "\n */\nvoid elect(int leader) {\n" + strings.Repeat("  step();\n", 9) + "  a(leader);\n  elect(leader);\n}")
	got := Best(text, []rank.Needle{{Text: "elect", Weight: 1}, {Text: "leader", Weight: 1}}, Marks{Focus: -1, Signature: 3}, render.Form{}, 60)
	if !bytes.HasPrefix(got.Text, []byte("void elect")) {
		t.Errorf("got %q", got.Text)
	}
}
