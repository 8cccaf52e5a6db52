package pipeline_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sindexer/pipeline"
)

func TestLargeCodeIsParsedOnDemand(t *testing.T) {
	var all strings.Builder
	for i := range 200 {
		fmt.Fprintf(&all, "int step_%d(int x) {\n  return helper(x);\n}\n", i)
	}
	f := newFixture(t, map[string]string{"all.c": all.String(), "main.c": "int helper(int x) { return x; }\nint main() { return step_7(1); }\n"})
	engine, ctx := f.open(pipeline.Config{Settings: pipeline.Settings{MaxFileSize: 1000}}), context.Background()
	find := func(q pipeline.SymbolQuery, total, line int) pipeline.Definition {
		t.Helper()
		got, err := engine.FindSymbol(ctx, f.root, q)
		if f.must(err); got.Total != total || got.Results[0].StartLine != line || len(got.Warnings) > 0 {
			t.Fatalf("%+v gave %s", q, got.Text())
		}
		return got.Results[0]
	}
	id := find(pipeline.SymbolQuery{Name: "step_100"}, 1, 301).ID
	find(pipeline.SymbolQuery{Name: "step_19", Prefix: true}, 11, 58)
	chunk, err := engine.GetChunk(ctx, f.root, pipeline.ChunkQuery{ID: id})
	if f.must(err); !strings.Contains(chunk.Content, "step_100(") {
		t.Errorf("the chunk is %s", chunk.Text())
	}
	for q, total := range map[*pipeline.ReferenceQuery]int{
		{Name: "helper", Relation: "callers"}: 200, {Name: "main", Relation: "callees"}: 1, {Name: "main", Relation: "callees", Depth: 2}: 2,
		{Name: "step_7", Relation: "callers"}: 1, {Name: "step_7"}: 2,
	} {
		got, err := engine.FindReferences(ctx, f.root, *q)
		if f.must(err); got.Total != total || strings.Contains(got.Text(), "not searched") {
			t.Errorf("%+v gave %s", q, got.Text())
		}
	}
	outline, err := engine.Explore(ctx, f.root, pipeline.ExploreQuery{Target: "all.c"})
	if f.must(err); outline.Total != 200 {
		t.Errorf("the outline is %s", outline.Text())
	}
	if got := filesOf(f.search(engine, text("step_100"))); !slices.Contains(got, "all.c") {
		t.Errorf("a search by name found %q", got)
	}
	f.write("all.c", "\n"+all.String())
	find(pipeline.SymbolQuery{Name: "step_100"}, 1, 302)

	engine = f.open(pipeline.Config{Settings: pipeline.Settings{MaxFileSize: 100_000}})
	f.index(engine, pipeline.IndexOptions{})
	if skipped := f.status(engine).Skipped; len(skipped) > 0 {
		t.Errorf("under a higher limit, skipped %v", skipped)
	}
}

func TestLargeCodeIsNotSentToAService(t *testing.T) {
	f := newFixture(t, map[string]string{"all.c": strings.Repeat("int filler;\n", 200) + "int kept_back(void) { return 4711; }\n", "a.c": "int sent_out;\n"})
	service := newMockService(t)
	config := service.config("m")
	config.Settings.MaxFileSize = 1000
	engine := f.open(config)
	f.index(engine, pipeline.IndexOptions{})
	hits := f.search(engine, text("kept_back")).Hits
	if len(hits) == 0 || hits[0].RelativePath != "all.c" {
		t.Fatalf("found %+v", hits)
	}
	f.search(engine, pipeline.Query{SimilarTo: hits[0].ID})
	f.search(engine, pipeline.Query{Text: "kept_back", Mode: pipeline.ModeSemantic})
	service.expectEmbedded(t, 1)
}

func TestBrokenNotebookIsText(t *testing.T) {
	f := newFixture(t, map[string]string{
		"nan.ipynb":    `{"cells": [{"cell_type": "code", "source": ["fit_model()"], "outputs": [NaN]}]}`,
		"merged.ipynb": "{\"cells\": [\n<<<<<<< HEAD\n\"fit_model()\"\n=======\n>>>>>>> other\n]}\n",
	})
	engine := f.open(pipeline.Config{})
	f.expect(engine, text("fit_model"), "merged.ipynb", "nan.ipynb")
}

func TestRepliesNameWhatWasNotSearched(t *testing.T) {
	f := newFixture(t, map[string]string{
		"src/a.py": "def heron(): pass\n", "src/latin.py": "x = 'gr\xf6\xdfe'\n", "wide/b.c": "i\x00n\x00t\x00",
		"docs/c.docx": "no archive", "data/d.json": strings.Repeat("[1]\n", 300), "data/e.bin": strings.Repeat("\x00", 2000),
	})
	engine, ctx := f.open(pipeline.Config{Settings: pipeline.Settings{MaxFileSize: 1000}}), context.Background()
	expect := func(what string, warnings []string, want ...string) {
		t.Helper()
		var named []string
		said := strings.Join(warnings, "\n")
		for _, name := range []string{"a.py", "latin.py", "b.c", "c.docx", "d.json", "e.bin", "shut/"} {
			if strings.Contains(said, name) {
				named = append(named, name)
			}
		}
		if !slices.Equal(named, want) {
			t.Errorf("%s warns %q, want %q named", what, warnings, want)
		}
	}
	search := func(q pipeline.Query, want ...string) {
		t.Helper()
		expect(fmt.Sprintf("%+v", q), f.search(engine, q).Warnings, want...)
	}
	search(text("heron"), "b.c", "c.docx")
	search(text("absent"), "b.c", "c.docx", "d.json")
	search(exact("heron"), "b.c", "c.docx")
	search(exact("größe"), "latin.py", "b.c", "c.docx")
	search(pipeline.Query{Text: "absent", Include: []string{"src"}})
	search(pipeline.Query{Text: "größe", Extensions: []string{"py"}}, "latin.py")
	symbols, err := engine.FindSymbol(ctx, f.root, pipeline.SymbolQuery{Name: "heron"})
	f.must(err)
	if want := "note: 1 file not searched; binary or in an undeclared encoding: wide/b.c"; !strings.Contains(symbols.Text(), want) {
		t.Errorf("got %s, want %s", symbols.Text(), want)
	}
	for relation, want := range map[string][]string{"callers": {"b.c"}, "uses": {"b.c", "c.docx"}} {
		references, err := engine.FindReferences(ctx, f.root, pipeline.ReferenceQuery{Name: "heron", Relation: relation})
		f.must(err)
		expect(relation, references.Warnings, want...)
	}
	overview, err := engine.Explore(ctx, f.root, pipeline.ExploreQuery{})
	f.must(err)
	expect("explore", overview.Warnings, "b.c", "c.docx", "d.json")
	exported, err := engine.Export(ctx, f.root, pipeline.ExportOutput{Path: filepath.Join(t.TempDir(), "out.json"), Format: "json"})
	f.must(err)
	expect("export", exported.Warnings, "latin.py", "b.c", "c.docx", "d.json")

	f.write("src/shut/f.py", "heron()\n")
	f.must(os.Chmod(f.path("src/shut"), 0))
	defer func() { f.must(os.Chmod(f.path("src/shut"), 0o755)) }()
	if _, err := os.ReadDir(f.path("src/shut")); err == nil {
		return // nothing is forbidden to this user
	}
	search(pipeline.Query{Text: "heron", Include: []string{"src/**/*.py"}}, "shut/")
	search(pipeline.Query{Text: "heron", Include: []string{"src/a.py"}})
	search(pipeline.Query{Text: "heron", Include: []string{"src"}, Exclude: []string{"shut"}})
}
