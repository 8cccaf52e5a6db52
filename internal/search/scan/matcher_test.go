package scan

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func matchingLines(t interface{ Fatal(...any) }, p *Pattern, err error, text string) (lines []string) {
	if err != nil {
		t.Fatal(err)
	}
	for start, end := range p.Matcher().Lines(context.Background(), []byte(text)) {
		lines = append(lines, text[start:end])
	}
	return lines
}

func drawExpression(t *rapid.T) string {
	atoms := rapid.SampledFrom([]string{
		"a", "ab", "abc", "K", ".", `\w`, `\W`, `\s`, `\b`, `\B`, "^", "$", "[a-b]", "[^a]", "[]a]", `[\w.]`, "(a|bc)", "(?i:abk)", "(abc|b.k|)", "|",
	})
	piece := rapid.Custom(func(t *rapid.T) string {
		return "(?:" + atoms.Draw(t, "atom") + ")" + rapid.SampledFrom([]string{"", "", "*", "+", "?", "{2}", "{0,3}", "{8,}"}).Draw(t, "times")
	})
	return strings.Join(rapid.SliceOfN(piece, 1, 4).Draw(t, "pattern"), "")
}

func drawText(t *rapid.T) string {
	return strings.Join(rapid.SliceOfN(rapid.StringMatching(`[abckABK .\]\n]{0,9}`), 0, 30).Draw(t, "text"), "")
}

func TestLinesEqualPackageRegexp(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		expression := drawExpression(t)
		text := drawText(t)
		if rapid.Bool().Draw(t, "long enough for lanes") {
			text = strings.Repeat("-", 300) + "\n" + strings.Repeat(text, 20)
		}
		var want []string
		reference := regexp.MustCompile(expression)
		for line := range strings.Lines(text) {
			if line = strings.TrimSuffix(line, "\n"); reference.MatchString(line) {
				want = append(want, line)
			}
		}
		p, err := Regexp(expression)
		if got := matchingLines(t, p, err, text); !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestUnicodeIsAsInRipgrep(t *testing.T) {
	for expression, want := range map[string][]string{
		`^\w+$`: {"größe", "\u212aey", "٣", "İ"}, `\bße`: nil, `\d`: {"٣"}, `a\sb`: {"a\u00a0b"}, `(?i)KEY`: {"\u212aey"}, `(?i)GRÖ`: {"größe"},
		`^[^\W\d]+$`: {"größe", "\u212aey", "İ"}, `[^\S]`: {"a\u00a0b"}, `[^\D]`: {"٣"}, `(?i)İ`: {"İ"},
	} {
		p, err := Regexp(expression)
		if got := matchingLines(t, p, err, "größe\n\u212aey\n٣\na\u00a0b\nİ"); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", expression, got, want)
		}
	}
}

func TestAnAutomatonThatOutgrowsItsMemoryStaysRight(t *testing.T) {
	var text strings.Builder
	want := 0
	for n := range 1 << 15 {
		fmt.Fprintf(&text, "%015b\n", n)
		want += n >> 13 & 1
	}
	p, err := Regexp(`[1-2][01]{13}$`)
	if got := len(matchingLines(t, p, err, text.String())); got != want {
		t.Errorf("got %d lines, want %d", got, want)
	}
}

func TestBadPatterns(t *testing.T) {
	for expression, want := range map[string]string{`a(\w`: "missing closing ): `a(\\w`", `(?<=a)b`: "look-around"} {
		if _, err := Regexp(expression); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", expression, err)
		}
	}
}

func TestNeedleEqualsBytesIndex(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := []byte(strings.Repeat("ab", rapid.IntRange(0, 900).Draw(t, "run")) + rapid.StringMatching(`[abz]{0,99}`).Draw(t, "text"))
		n := newNeedle(literal{Text: rapid.StringMatching(`(abab)?[abz]{1,4}`).Draw(t, "needle"), Folded: rapid.Bool().Draw(t, "folded")})
		n.at = -1
		want := bytes.Index(text, n.text)
		if want < 0 {
			want = len(text)
		}
		if n.folded {
			text = bytes.ReplaceAll(text, []byte("a"), []byte("A"))
		}
		if got := n.next(text, 0); got != want {
			t.Fatalf("got %d, want %d", got, want)
		}
	})
}

func TestRunEqualsPackageRegexp(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		expression := rapid.SampledFrom([]string{`[ab]{8}`, `c?([^c\n]{9,})+`, `[aé]{8}|c`, `[aé]{8}`, `(?:[ab]{8})?c`}).Draw(t, "pattern")
		text := rapid.StringMatching(`([ab]{0,9}[aé]{0,9}[c\n]){0,6}[ab]{0,9}`).Draw(t, "text")
		want := slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return !regexp.MustCompile(expression).MatchString(line) })
		p, err := Regexp(expression)
		if got := matchingLines(t, p, err, text); !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}
