package pipeline_test

import (
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"sindexer/pipeline"
)

// allLines pages through a search, and returns "path:line" for each hit.
func (f *fixture) allLines(engine *pipeline.Engine, q pipeline.Query) (lines []string) {
	f.t.Helper()
	for {
		page := f.search(engine, q)
		for _, hit := range page.Hits {
			lines = append(lines, fmt.Sprint(hit.RelativePath, ":", hit.StartLine))
		}
		if q.Offset = page.NextOffset; q.Offset != 0 {
			continue
		}
		if *page.Total != len(lines) || page.Partial {
			f.t.Fatalf("%d lines in all pages, but the last says %d, partial %v", len(lines), *page.Total, page.Partial)
		}
		return lines
	}
}

func TestLinesEqualRipgreps(t *testing.T) {
	if _, err := exec.LookPath("rg"); err != nil {
		t.Skip("ripgrep is not installed")
	}
	words := rapid.SampledFrom([]string{"purge", "Token", "cache", "CACHE", "query", "_", " ", "\n", "\n\n", "(", "->", "größe", "读取", "0x1F", "s"})
	texts := rapid.Custom(func(t *rapid.T) string { return strings.Join(rapid.SliceOfN(words, 0, 80).Draw(t, "words"), "") })
	atoms := rapid.SampledFrom([]string{"urge", "Token", "(?i:cache)", `\w+`, `\b`, `\(`, ".*", "^", "$", "(query|größe)", `\d`, "[a-s]_?", "读"})
	rapid.Check(t, func(t *rapid.T) {
		f := newFixture(t, map[string]string{"a.go": texts.Draw(t, "a"), "a/b.txt": texts.Draw(t, "b"), "c.py": texts.Draw(t, "c") + "purgeToken"})
		engine := f.open(pipeline.Config{Settings: pipeline.Settings{MaxFileSize: 150, ChunkBytes: 64}})
		for range 4 {
			q, flags := pipeline.Query{Mode: pipeline.ModeRegex, Limit: 3}, "-n"
			q.Text = strings.Join(rapid.SliceOfN(atoms, 1, 3).Draw(t, "pattern"), "")
			if rapid.Bool().Draw(t, "exact") {
				literal := []rune(strings.ReplaceAll(strings.Join(rapid.SliceOfN(words, 1, 3).Draw(t, "literal"), ""), "\n", " "))
				q.Mode, q.Text, flags = pipeline.ModeExact, string(literal[min(rapid.IntRange(0, 2).Draw(t, "cut"), len(literal)-1):]), "-nF"
			}
			if strings.LastIndex(q.Text, "^") > 0 {
				continue // ripgrep misses lines when another assertion comes first, as in $^ and \b^
			}
			ripgrep := exec.Command("rg", "--no-config", "--path-separator=/", flags, "-e", q.Text, "a.go", "a/b.txt", "c.py", "-j1")
			ripgrep.Dir = f.root
			output, _ := ripgrep.Output() // it exits with 1 when nothing matches
			var want []string
			for line := range strings.Lines(string(output)) {
				want = append(want, strings.Join(strings.SplitN(line, ":", 3)[:2], ":"))
			}
			if got := f.allLines(engine, q); !slices.Equal(got, want) {
				t.Fatalf("%+v\ngot  %q\nwant %q", q, got, want)
			}
		}
	})
}

func TestLinesOfFilesOverTheSizeLimit(t *testing.T) {
	filler := strings.Repeat("filler text\n", pipeline.DefaultMaxFileSize/10)
	f := newFixture(t, map[string]string{"big.log": filler + "first_needle\n", "big.bin": "\x00" + filler + "first_needle\n"})
	engine := f.open(pipeline.Config{})
	exact := func(text string) pipeline.Query { return pipeline.Query{Text: text, Mode: pipeline.ModeExact} }
	time.Sleep(60 * time.Millisecond) // only a file that has settled is sketched
	f.index(engine, pipeline.IndexOptions{})
	for range 3 {
		f.expect(engine, exact("first_needle"), "big.log")
		f.expect(engine, exact("other_needle"))
	}
	f.write("big.log", filler+"other_needle\n")
	if got, want := f.allLines(engine, exact("other_needle")), fmt.Sprint("big.log:", pipeline.DefaultMaxFileSize/10+1); !slices.Equal(got, []string{want}) {
		t.Errorf("got %q, want %s", got, want)
	}
}

func TestLineHits(t *testing.T) {
	f := newFixture(t, map[string]string{"a.go": goFile("one", "two"), "long.txt": strings.Repeat("pad ", 9000) + "step(X)" + strings.Repeat(" pad", 9000)})
	engine := f.open(pipeline.Config{})
	hits := f.search(engine, pipeline.Query{Text: `step\(`, Mode: pipeline.ModeRegex, Context: 1}).Hits
	if len(hits) != 3 || hits[1].Symbol != "two" || hits[1].EndLine-hits[1].StartLine != 2 || !strings.Contains(hits[2].Content, "step(X)") {
		t.Errorf("got %+v", hits)
	}
	f.expect(engine, pipeline.Query{Text: "step(", Mode: pipeline.ModeExact, Kinds: []string{"function"}}, "a.go")
	f.expect(engine, pipeline.Query{Text: "STEP(", Mode: pipeline.ModeExact})
}

func TestLineHitsNameTheirOwnDefinition(t *testing.T) {
	f := newFixture(t, map[string]string{"a.go": "package p\n\ntype T struct{ mark int }\n\n// mark\nfunc New() {}\n\nfunc (T) Get() { mark() }\n"})
	var got []string
	for _, hit := range f.search(f.open(pipeline.Config{}), pipeline.Query{Text: "mark", Mode: pipeline.ModeExact}).Hits {
		got = append(got, hit.Kind+" "+hit.Symbol)
	}
	if want := []string{"struct T", "function New", "method T.Get"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAScanThatRunsOutOfTimeIsPartial(t *testing.T) {
	f := newFixture(t, manyFiles(20))
	engine := f.open(pipeline.Config{})
	noLiteral := pipeline.Query{Text: `^\w+\s\w$`, Mode: pipeline.ModeRegex}
	if whole := f.search(engine, noLiteral); whole.Partial || *whole.Total != 20 {
		t.Fatalf("in time: %+v", whole)
	}
	engine.SetScanTime(0)
	late := f.search(engine, noLiteral)
	if !late.Partial || *late.Total >= 20 || !strings.Contains(strings.Join(late.Warnings, ""), "the total is a lower bound") {
		t.Errorf("out of time: %+v", late)
	}
}

func TestSeveralRoots(t *testing.T) {
	f := newFixture(t, map[string]string{"one/src/a.go": goFile("shared"), "two/src/a.go": goFile("shared", "onlyThere")})
	engine := f.open(pipeline.Config{})
	for _, mode := range []string{pipeline.ModeAuto, pipeline.ModeExact} {
		q := pipeline.Query{Text: "func shared", Mode: mode, Also: []string{f.path("two"), f.path("one/src"), f.path("two/")}}
		results, err := engine.Search(t.Context(), f.path("one"), q)
		f.must(err)
		places := map[string]int{}
		for _, hit := range results.Hits {
			if hit.Symbol == "shared" {
				places[hit.RelativePath+"@"+hit.Root]++
			}
		}
		if want := map[string]int{"src/a.go@": 1, "../two/src/a.go@" + f.path("two"): 1}; !maps.Equal(places, want) {
			t.Errorf("%s: got %v", mode, places)
		}
	}
	results, err := engine.Search(t.Context(), f.path("one"), pipeline.Query{Text: "onlyThere shared", Also: []string{f.path("two")}})
	if err != nil || results.Hits[0].Symbol != "onlyThere" {
		t.Errorf("got %+v, %v", results, err)
	}
}
