package syntax

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"sindexer/internal/parse/grammars"
	"sindexer/internal/parse/symbol"
)

var update = flag.Bool("update", false, "rewrite the expected outlines in testdata")

// grammarNames includes the language whose trees are built without tables.
var grammarNames = append(grammars.Names(), "groovy")

// ProgramOf is set by languages_test.go, since this package cannot import package lang.
var ProgramOf func(language string) (*Program, error)

func load(t failer, grammar string) *Program {
	t.Helper()
	p, err := ProgramOf(grammar)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return p
}

// A sample is a file of testdata: a source named after its grammar, and the outline expected of it.
type sample struct {
	path, grammar string
	text          []byte
	archive       *txtar.Archive
}

func readSample(tb testing.TB, name string) sample {
	tb.Helper()
	path := filepath.Join("testdata", name+".txtar")
	archive, err := txtar.ParseFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	// A "~" starts the lines that git would take for a real conflict.
	text := bytes.ReplaceAll(archive.Files[0].Data, []byte("\n~"), []byte("\n"))
	return sample{path: path, grammar: archive.Files[0].Name, text: text, archive: archive}
}

// failer is what testing.T and rapid.T have in common.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func extract(t failer, e *Extractor, grammar string, text []byte) *symbol.Table {
	t.Helper()
	var table symbol.Table
	if err := e.Extract(load(t, grammar), text, true, &table); err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	if err := table.Check(text); err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return &table
}

// outline prints a table: each definition with its lines, traits, signature and doc, and then the references.
func outline(text []byte, table *symbol.Table) string {
	var out strings.Builder
	line := func(offset uint32) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }
	oneLine := func(s span) string { return strings.Join(strings.Fields(string(s.Of(text))), " ") }
	qualified := func(qualifier, name span) string {
		return strings.TrimPrefix(oneLine(qualifier)+" > "+oneLine(name), " > ")
	}
	for _, d := range table.Definitions {
		for parent := d.Parent; parent != symbol.NoParent; parent = table.Definitions[parent].Parent {
			out.WriteString("  ")
		}
		fmt.Fprintf(&out, "%v %s %d-%d", d.Kind, qualified(d.Owner, d.Name), line(d.Span.Start), line(d.Span.End))
		for bit, name := range symbol.TraitNames {
			if d.Traits&(1<<bit) != 0 {
				out.WriteString(" +" + name)
			}
		}
		for _, part := range []span{d.Signature, d.Decorators, d.Doc} {
			if !part.Empty() {
				out.WriteString(" | " + oneLine(part))
			}
		}
		out.WriteByte('\n')
	}
	for relation, title := range []string{"calls", "imports", "bases", "types"} {
		var names []string
		for _, ref := range table.References {
			if int(ref.Relation) == relation {
				names = append(names, fmt.Sprintf("%s %d", qualified(ref.Qualifier, ref.Name), line(ref.Name.Start)))
			}
		}
		if len(names) > 0 {
			fmt.Fprintf(&out, "%s: %s\n", title, strings.Join(names, ", "))
		}
	}
	return out.String()
}

func TestOutlines(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(paths) < len(grammarNames) {
		t.Fatalf("found %d samples: %v", len(paths), err)
	}
	var e Extractor
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".txtar")
		t.Run(name, func(t *testing.T) {
			s := readSample(t, name)
			table := extract(t, &e, s.grammar, s.text)
			if strings.HasPrefix(name, "recover") {
				table.References = nil // which ones survive damage is not promised
			}
			got := outline(s.text, table)
			want := &s.archive.Files[1].Data
			if *update {
				*want = []byte(got)
				if err := os.WriteFile(s.path, txtar.Format(s.archive), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if got != string(*want) {
				t.Errorf("got\n%s\nwant\n%s", got, *want)
			}
		})
	}
}

func TestReferencesChangeNoDefinition(t *testing.T) {
	var e Extractor
	for _, grammar := range grammarNames {
		s := readSample(t, grammar)
		with, without := extract(t, &e, grammar, s.text), new(symbol.Table)
		if err := e.Extract(load(t, grammar), s.text, false, without); err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(with.Definitions, without.Definitions) || len(without.References) > 0 {
			t.Errorf("%s: without references got\n%s", grammar, outline(s.text, without))
		}
	}
}

func TestLineCommentDoesNotDetachADocBlock(t *testing.T) {
	text := []byte("class A {\n  /** Strips the accents. */\n  // See also B.\n  void f() {}\n}\n")
	if doc := extract(t, new(Extractor), "java", text).Definitions[1].Doc.Of(text); string(doc) != "/** Strips the accents. */" {
		t.Errorf("the doc is %q", doc)
	}
}
