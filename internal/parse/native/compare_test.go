package native

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sindexer/internal/parse/grammars"
	"sindexer/internal/parse/native/generate"
	"sindexer/internal/parse/native/source"
)

// testedGrammars returns the grammars that compile in seconds, or with SINDEXER_ALL_GRAMMARS set, all of them.
func testedGrammars() []string {
	if os.Getenv("SINDEXER_ALL_GRAMMARS") != "" {
		return grammars.Names()
	}
	return []string{"c", "go", "java", "php", "python", "rust", "typescript"}
}

func newPair(t testing.TB, name, optimization string) *Pair {
	t.Helper()
	pair, err := NewPair(name, optimization)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(pair.Close)
	return pair
}

// casesOf returns the grammar's test corpus, and the files in its language that its package and Go's own parser have.
func casesOf(t *testing.T, pair *Pair) []Case {
	cases, err := pair.Corpus()
	if err != nil {
		t.Fatal(err)
	}
	root, err := pair.Grammar.Root()
	if err != nil {
		t.Fatal(err)
	}
	goRoot, err := exec.CommandContext(t.Context(), "go", "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	paths, err := Files(pair.Grammar.Name, []string{root, filepath.Join(string(bytes.TrimSpace(goRoot)), "src", "go")})
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range paths {
		src, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if len(src) < 100_000 { // not parser.c
			cases = append(cases, Case{path, src})
		}
	}
	return cases
}

// Trees must be equal unless the grammar has external tokens, which our scanners may cut differently.
func TestTreesAgreeWithNative(t *testing.T) {
	for _, name := range testedGrammars() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			pair := newPair(t, name, QuickToCompile)
			cases := casesOf(t, pair)
			if len(cases) == 0 {
				t.Skip("the package has no text in its language")
			}
			tables, err := grammars.Tables(name)
			if err != nil {
				t.Fatal(err)
			}
			var tally Tally
			for _, c := range cases {
				outcome, difference := pair.Compare(c.Text)
				tally[outcome]++
				if difference != "" && len(tables.Externals) == 0 {
					t.Errorf("%s: %s", c.Name, difference)
				} else if outcome == Different {
					t.Logf("%s: %s", c.Name, difference)
				}
			}
			if t.Log(tally); !tally.Passes() {
				t.Error("too many cases differ")
			}
			if tally.Compared() <= tally[Broken] {
				t.Error("too few cases were compared")
			}
		})
	}
}

func TestGeneratorReproducesTheTables(t *testing.T) {
	for _, name := range testedGrammars() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			pinned, err := source.Find(name)
			if err != nil {
				t.Fatal(err)
			}
			generated, err := generate.Tables(pinned)
			if err != nil {
				t.Fatal(err)
			}
			embedded, err := grammars.Tables(name)
			if err != nil {
				t.Fatal(err)
			}
			if !bytes.Equal(generated.Encode(), embedded.Encode()) {
				t.Error("the embedded tables are stale: run `go run ./cmd/generate`")
			}
		})
	}
}

func TestADifferenceIsReported(t *testing.T) {
	src := []byte("a\nb")
	want := []Entry{{Kind: "file", Named: true, End: 3}, {Depth: 1, Kind: "name", Named: true, Start: 2, End: 3}}
	got := []Entry{want[0], want[1]}
	if difference := firstDifference(src, want, got); difference != "" {
		t.Errorf("equal trees differ: %s", difference)
	}
	if firstDifference(src, want, got[:1]) == "" {
		t.Error("a lost node goes unnoticed")
	}
	got[1].Field = "left"
	if difference := firstDifference(src, want, got); !strings.HasPrefix(difference, "line 2") {
		t.Errorf("another field is reported as %q", difference)
	}
}

func TestOnlyLandmarksMakeTreesDifferent(t *testing.T) {
	src := []byte("def f: g('ab') # c\n")
	want := []Entry{
		{Kind: "module", Named: true, End: 19},
		{Depth: 1, Kind: "function_definition", Named: true, End: 14},
		{Depth: 2, Field: "name", Kind: "identifier", Named: true, Start: 4, End: 5},
		{Depth: 2, Kind: "call_expression", Named: true, Start: 7, End: 14},
		{Depth: 3, Kind: "string_literal", Named: true, Start: 9, End: 13},
		{Depth: 4, Kind: "string_content", Named: true, Start: 10, End: 12},
		{Depth: 1, Kind: "line_comment", Named: true, Start: 15, End: 18},
	}
	for name, c := range map[string]struct {
		change func(tree []Entry)
		want   Outcome
	}{
		"nothing":           {func([]Entry) {}, Equal},
		"a string's piece":  {func(tree []Entry) { tree[5].End-- }, Alike},
		"white space":       {func(tree []Entry) { tree[6].Start--; tree[6].End++ }, Alike},
		"a comment's depth": {func(tree []Entry) { tree[6].Depth++ }, Alike},
		"a definition":      {func(tree []Entry) { tree[1].End = 18 }, Different},
		"a name":            {func(tree []Entry) { tree[2].End++ }, Different},
		"a call":            {func(tree []Entry) { tree[3].Kind = "tuple" }, Different},
		"a string":          {func(tree []Entry) { tree[4].Start++ }, Different},
		"a comment":         {func(tree []Entry) { tree[6].End-- }, Different},
		"an error":          {func(tree []Entry) { tree[5].Kind = "ERROR" }, Different},
	} {
		got := slices.Clone(want)
		c.change(got)
		if outcome, difference := compareTrees(src, want, got); outcome != c.want {
			t.Errorf("changing %s: outcome %d, want %d: %s", name, outcome, c.want, difference)
		}
	}
	if !(Tally{Alike: 199, Different: 1}).Passes() || (Tally{Equal: 198, Different: 1, Broken: 9}).Passes() {
		t.Error("the limit is not one in 200")
	}
}
