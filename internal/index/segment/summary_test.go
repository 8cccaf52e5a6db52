package segment

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sindexer/internal/files/walk"
	"sindexer/internal/parse"
	"sindexer/internal/parse/facts"
	"sindexer/storage"
)

func summaryOf(t rapid.TB, text string) Summary {
	b := NewBuilder()
	for _, path := range []string{"a.h", "b.h"} {
		b.AddSummary(File{Path: path, Skip: walk.TooLarge}, []byte(text), parse.NewParser(parse.Options{}))
	}
	s, err := Open(storage.InMemory(b.Encode()))
	if err != nil {
		t.Fatal(err)
	}
	return s.Summary(1)
}

func TestASummaryMayContainEveryPartOfItsTextInAnyCase(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`([a-zA-Z_ (\n]{0,30}[éÉ\x{212a}\x{17f}]?){0,20}`).Draw(t, "text")
		s, runes := summaryOf(t, text), []rune(text)
		for i := range runes {
			part := string(runes[i:min(i+4+i%5, len(runes))])
			if !s.MayContain(part) || !s.MayContain(strings.ToUpper(part)) || !s.MayContain(strings.ToLower(part)) {
				t.Fatalf("%q is ruled out", part)
			}
		}
	})
}

func TestASummaryRulesOutMostOtherLiterals(t *testing.T) {
	var text strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&text, "#define REGISTER_%d_MASK 0x%08x\n", i%700, i%64)
	}
	s, passed := summaryOf(t, text.String()), 0
	for i := range 1000 {
		if s.MayContain(fmt.Sprintf("REGISTER_%d_SHIFT", i)) || s.MayContain(fmt.Sprint("port_", i)) {
			passed++
		}
	}
	if passed > 20 {
		t.Errorf("%d of 1000 absent literals passed", passed)
	}
}

func TestSummary(t *testing.T) {
	const text = "/* You may copy this. */\n#define PLAIN (BASE + 1)\n#define NOTED 2 /* and\nint gone(void) {} */\n" +
		"#define LONG \\\n  3\nint run(void) { return helper(PLAIN); }\n"
	s := summaryOf(t, text)
	for prefix, want := range map[string]bool{"": true, "p": true, "Plai": true, "run": true, "runs": false, "help": false} {
		if s.DefinesWithPrefix(prefix) != want {
			t.Errorf("the prefix %q: want %v", prefix, want)
		}
	}
	type answer struct{ defines, holds, mayRefer bool }
	for name, want := range map[string]answer{
		"PLAIN": {true, true, true}, "NOTED": {true, true, true}, "LONG": {true, true, true}, "run": {true, true, true},
		"BASE": {false, true, true}, "helper": {false, true, true}, "gone": {false, true, false}, "copy": {}, "plain": {}, "absent": {},
	} {
		if got := (answer{s.Defines(name), s.Holds(name), s.MayHave(facts.Refers.Of(facts.Named(name)))}); got != want {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}

func TestASummaryOfManyNamesTellsThemFromOthers(t *testing.T) {
	const names = 50_000
	var text strings.Builder
	for i := range names {
		fmt.Fprintf(&text, "#define R%d 1\n", i)
	}
	s := summaryOf(t, text.String())
	for i := range 2 * names {
		if name := fmt.Sprint("R", i); s.Defines(name) != (i < names) || s.MayHave(facts.Refers.Of(facts.Named(name))) {
			t.Fatalf("it is wrong about %s", name)
		}
	}
}
