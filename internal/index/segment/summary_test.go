package segment

import (
	"testing"

	"sindexer/internal/files/walk"
	"sindexer/internal/parse"
	"sindexer/storage"
)

func TestSummary(t *testing.T) {
	const text = "/* You may copy this. */\n#define PLAIN (BASE + 1)\n#define NOTED 2 /* and\nint gone(void) {} */\n" +
		"#define LONG \\\n  3\nint run(void) { return helper(PLAIN); }\n"
	b := NewBuilder()
	for _, path := range []string{"a.h", "b.h"} {
		b.AddSummary(File{Path: path, Skip: walk.TooLarge}, []byte(text), parse.NewParser(parse.Options{}))
	}
	s, err := Open(storage.InMemory(b.Encode()))
	if err != nil {
		t.Fatal(err)
	}
	for prefix, want := range map[string]bool{"": true, "p": true, "Plai": true, "run": true, "runs": false, "help": false} {
		if s.Summary(0).DefinesWithPrefix(prefix) != want {
			t.Errorf("the prefix %q: want %v", prefix, want)
		}
	}
	type answer struct{ defines, holds bool }
	for name, want := range map[string]answer{
		"PLAIN": {true, true}, "NOTED": {true, true}, "LONG": {true, true}, "run": {true, true},
		"BASE": {false, true}, "helper": {false, true}, "gone": {false, true}, "copy": {}, "plain": {}, "absent": {},
	} {
		if got := (answer{s.Summary(1).Defines(name), s.Summary(1).Holds(name)}); got != want {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}
