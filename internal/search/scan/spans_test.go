package scan

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestSpansEqualPackageRegexp(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		expression, text := drawExpression(t), []byte(drawText(t))
		p, _ := Regexp(expression)
		var got [][]int
		for start, end := range p.Matcher().Spans(text, 0) {
			got = append(got, []int{start, end})
		}
		if want := regexp.MustCompile("(?m)"+expression).FindAllIndex(text, -1); !slices.EqualFunc(got, want, slices.Equal) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestWhatMatchesAfterMaskingMatchesBefore(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p, _ := Regexp(drawExpression(t) + rapid.SampledFrom([]string{"", `\*`, `a\*\*b`, NoWordAfter, `\W{2}`}).Draw(t, "end"))
		text := drawText(t) + rapid.SampledFrom([]string{"", "aéb", "a\xff\xffb"}).Draw(t, "tail")
		masked := []byte(text)
		for i, c := range masked {
			if c != '\n' && rapid.IntRange(0, 2).Draw(t, "masks") == 0 {
				masked[i] = '*'
			}
		}
		before := map[int]bool{}
		for start := range p.BeforeMasking().Matcher().Lines(t.Context(), []byte(text)) {
			before[start] = true
		}
		for start, end := range p.Matcher().Lines(t.Context(), masked) {
			if !before[start] {
				t.Fatalf("%q matches, but not %q", masked[start:end], text[start:end])
			}
		}
	})
}

func TestMatchesThatSpanLines(t *testing.T) {
	const repeats = 300
	text := strings.Repeat("é\nexcept E:\n    pass\n"+strings.Repeat("other\n", 50), repeats) + "except E:\n    pass"
	for expression, want := range map[string]string{
		`E:\s+pass$`: "except E:\n    pass", `E:\n`: "except E:", `(?s)t E.*?^ +p`: "except E:\n    pass", `E:.*pass`: "", `é\s+pass`: "",
	} {
		p, _ := Regexp(expression)
		m := p.Spanning().Matcher()
		var whole, streamed []string
		note := func(list *[]string) func(*Match) bool {
			return func(match *Match) bool {
				e := match.Excerpt(0, 1000)
				if string(e.Text) != want || text[e.Start:e.End] != want || e.Number != 1+strings.Count(text[:e.Start], "\n") {
					t.Fatalf("%s: got %+v", expression, e)
				}
				*list = append(*list, fmt.Sprint(e.Start, e.Column))
				return true
			}
		}
		m.Text(t.Context(), []byte(text), note(&whole))
		m.margin = 64
		err := m.Stream(t.Context(), strings.NewReader(text), 0, note(&streamed))
		if err != nil || !slices.Equal(whole, streamed) || want != "" && len(whole) != repeats+1 {
			t.Errorf("%s: %d matches, and %d in a stream: %v", expression, len(whole), len(streamed), err)
		}
	}
}

func TestAMatchLongerThanAStreamHoldsIsCounted(t *testing.T) {
	p, _ := Regexp(`begin\n(?s:.*?)end`)
	m, count := p.Matcher(), 0
	m.margin = 64
	text := strings.Repeat("begin\n"+strings.Repeat("inside\n", 200)+"end\n", 3)
	if err := m.Stream(t.Context(), strings.NewReader(text), 0, func(*Match) bool { count++; return true }); err != nil || count != 3 {
		t.Errorf("got %d matches, %v", count, err)
	}
}
