package outline

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"pgregory.net/rapid"

	"sindexer/internal/parse/symbol"
)

var update = flag.Bool("update", false, "rewrite the expected definitions in testdata")

// sample is testdata/LANGUAGE.txtar: a source, and the definitions expected of it.
type sample struct {
	language, path string
	archive        *txtar.Archive
}

func (s sample) source() []byte { return s.archive.Files[0].Data }

func samples(t testing.TB) (all []sample) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, sample{strings.TrimSuffix(filepath.Base(path), ".txtar"), path, archive})
	}
	if len(all) == 0 {
		t.Fatal("no samples")
	}
	return all
}

// ReaderOf is set by languages_test.go, since this package cannot import package lang.
var ReaderOf func(language string) *Reader

func find(language string, text []byte) []symbol.Definition {
	var table symbol.Table
	new(Finder).Find(ReaderOf(language), text, &table)
	return table.Definitions
}

// describe lists definitions one to a line, indented by depth.
func describe(text []byte, definitions []symbol.Definition) []byte {
	var out bytes.Buffer
	line := func(offset uint32) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }
	for _, d := range definitions {
		for parent := d.Parent; parent != symbol.NoParent; parent = definitions[parent].Parent {
			out.WriteString("  ")
		}
		fmt.Fprintf(&out, "%d-%d %s %s", line(d.Span.Start), line(d.Span.End), d.Kind, d.Name.Of(text))
		for _, part := range []struct {
			label string
			span  symbol.Span
		}{{"owner", d.Owner}, {"signature", d.Signature}, {"doc", d.Doc}, {"decorators", d.Decorators}} {
			if !part.span.Empty() && part.span != d.Name {
				fmt.Fprintf(&out, " %s=«%s»", part.label, bytes.Join(bytes.Fields(part.span.Of(text)), []byte(" ")))
			}
		}
		for bit, name := range symbol.TraitNames {
			if d.Traits&(1<<bit) != 0 {
				out.WriteString(" +" + name)
			}
		}
		out.WriteByte('\n')
	}
	return out.Bytes()
}

func TestSamples(t *testing.T) {
	for _, s := range samples(t) {
		t.Run(s.language, func(t *testing.T) {
			got, want := describe(s.source(), find(s.language, s.source())), &s.archive.Files[1].Data
			if *update {
				*want = got
				if err := os.WriteFile(s.path, txtar.Format(s.archive), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if len(got) == 0 || !bytes.Equal(got, *want) {
				t.Errorf("got\n%s\nwant\n%s", got, *want)
			}
		})
	}
}

func TestUnknownLanguageEmptiesTheTable(t *testing.T) {
	table := symbol.Table{Definitions: make([]symbol.Definition, 1)}
	new(Finder).Find(nil, []byte("def x do\nend\n"), &table)
	if len(table.Definitions) != 0 {
		t.Errorf("found %v", table.Definitions)
	}
}

func TestByteOrderMarkHidesNothing(t *testing.T) {
	for language, text := range map[string]string{"markdown": "\uFEFF# A\n", "crystal": "\uFEFFdef a\nend\n"} {
		if got := find(language, []byte(text)); len(got) != 1 {
			t.Errorf("%s: found %v", language, got)
		}
	}
}

func TestUnclosedStringLosesNoLaterDefinition(t *testing.T) {
	if got := find("crystal", []byte("def a\n  \"half\nend\ndef b\nend\n")); len(got) != 2 {
		t.Errorf("found %v", got)
	}
}

func TestDefinitionsNestInDamagedSamples(t *testing.T) {
	all := samples(t)
	var finder Finder
	var table symbol.Table
	rapid.Check(t, func(t *rapid.T) {
		for _, s := range all {
			var text []byte
			for _, start := range rapid.SliceOfN(rapid.IntRange(0, len(s.source())), 1, 6).Draw(t, "starts") {
				text = append(text, s.source()[start:min(start+7+start*31%120, len(s.source()))]...)
			}
			finder.Find(ReaderOf(s.language), text, &table)
			if err := table.Check(text); err != nil {
				t.Fatalf("%s: %v in\n%s", s.language, err, text)
			}
		}
	})
}

func TestFindDoesNotAllocate(t *testing.T) {
	var finder Finder
	var table symbol.Table
	for _, s := range samples(t) {
		if n := testing.AllocsPerRun(3, func() { finder.Find(ReaderOf(s.language), s.source(), &table) }); n != 0 {
			t.Errorf("%s: %v allocations", s.language, n)
		}
	}
}

func BenchmarkFind(b *testing.B) {
	var finder Finder
	var table symbol.Table
	for _, s := range samples(b) {
		b.Run(s.language, func(b *testing.B) {
			b.SetBytes(int64(len(s.source())))
			for b.Loop() {
				finder.Find(ReaderOf(s.language), s.source(), &table)
			}
		})
	}
}
