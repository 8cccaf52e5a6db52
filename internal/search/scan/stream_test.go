package scan

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestAStreamGivesTheLinesOfTheWholeText(t *testing.T) {
	atoms := rapid.SampledFrom([]string{"a", "ab", "é", "(?i:É)", `\b`, "^", "$", `\w+`, ".*", "读", `\r`, "[^a]"})
	words := rapid.SampledFrom([]string{"a", "b", " ", "é", "读", "\n", "\r\n", "ab", strings.Repeat("é ", 30), strings.Repeat("x", 70)})
	rapid.Check(t, func(t *rapid.T) {
		p, err := Regexp(strings.Join(rapid.SliceOfN(atoms, 1, 3).Draw(t, "pattern"), ""))
		if err != nil {
			t.Fatal(err)
		}
		text, around := strings.Join(rapid.SliceOfN(words, 0, 60).Draw(t, "text"), ""), rapid.IntRange(0, 2).Draw(t, "context")
		if !p.NamesReturn {
			text = strings.ReplaceAll(text, "\r", "")
		}
		var want, got []Excerpt
		into := func(list *[]Excerpt) func(*Match) bool {
			return func(m *Match) bool { *list = append(*list, m.Excerpt(around, 1<<20)); return true }
		}
		m := p.Matcher()
		m.Text(context.Background(), []byte(text), into(&want))
		m.margin = rapid.IntRange(8, 300).Draw(t, "margin")
		if err := m.Stream(context.Background(), iotest.HalfReader(strings.NewReader(text)), around, into(&got)); err != nil || len(got) != len(want) {
			t.Fatalf("got %d lines, want %d: %v", len(got), len(want), err)
		}
		for i, g := range got {
			w := want[i]
			same := g.End == w.End && g.Column == w.Column && (len(w.Text)+2*(around+1) > m.margin || string(g.Text) == string(w.Text))
			if g.Number != w.Number || g.Start != w.Start || !utf8.Valid(g.Text) || !strings.Contains(string(w.Text), string(g.Text)) || !same && !g.Clipped {
				t.Fatalf("got %+v, want %+v", g, w)
			}
		}
	})
}

func TestAnExcerptOfAHugeLineStartsNearItsMatch(t *testing.T) {
	for _, size := range []int{100, 1 << 20} {
		pad := strings.Repeat("éTÉ1 xÉTÉ1 ", size/10)
		for _, expression := range []string{" ÉTÉ1", ` \bÉTÉ\d`, ` É\pL+1\b`} {
			p, _ := Regexp(expression)
			var got []string
			err := p.Matcher().Stream(t.Context(), strings.NewReader("\n"+pad+" ÉTÉ1 "+pad), 0, func(m *Match) bool {
				e := m.Excerpt(0, 200)
				got = append(got, fmt.Sprint(e.Number, e.Clipped, strings.HasPrefix(string(e.Text[e.Column:]), " ÉTÉ1")))
				return true
			})
			if err != nil || !slices.Equal(got, []string{"2 true true"}) {
				t.Errorf("%s after %d bytes: got %q, %v", expression, size, got, err)
			}
		}
	}
}
