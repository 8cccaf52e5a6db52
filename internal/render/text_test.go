package render

import (
	"strings"
	"testing"
)

func TestFileTextCannotPassForTheToolsOwn(t *testing.T) {
	var text Text
	text.Line("in %s", Name("a b\n.go"))
	text.Quote("7", "x\nnote: \x1b[2J\u202e\xff\té")
	want := `in "a b\n.go"` + "\n" + `7|x\x0anote: \x1b[2J\u202e\xff` + "\té\n"
	if got := text.Within(1000); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWithinCutsAtALineAndSaysSo(t *testing.T) {
	var text Text
	for range 10 {
		text.Line("123456789")
	}
	if got, want := text.Within(50), "(cut to fit max_tokens)\n123456789\n123456789\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestShortForms(t *testing.T) {
	for _, c := range [][2]string{
		{Names([]string{"a", "b c", "toolong"}, 10), `a, "b c" (1 more)`},
		{Clip("éééééé", 0, 5), "éé…"},
		{Clip(strings.Repeat("a", 20)+"X"+strings.Repeat("b", 20), 20, 6), "…aaXbbb…"},
		{Count(1, "file") + ", " + Count(0, "file"), "1 file, 0 files"},
		{Size(999) + " " + Size(999_499) + " " + Size(999_500), "999B 999KB 1.0MB"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
