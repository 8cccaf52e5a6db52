package native

import (
	"bytes"
	"go/build"
	"os"
	"path/filepath"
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
	paths, err := Files(pair.Grammar.Name, []string{root, filepath.Join(build.Default.GOROOT, "src", "go")})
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

func TestTreesEqualNative(t *testing.T) {
	for _, name := range testedGrammars() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			pair := newPair(t, name, QuickToCompile)
			cases := casesOf(t, pair)
			if len(cases) == 0 {
				t.Skip("the package has no text in its language")
			}
			var tally Tally
			for _, c := range cases {
				if difference := pair.Compare(c.Text, &tally); difference != "" {
					t.Errorf("%s: %s", c.Name, difference)
				}
			}
			if t.Logf("%+v", tally); tally.Equal <= tally.Broken {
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
