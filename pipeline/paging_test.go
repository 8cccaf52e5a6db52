package pipeline_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"sindexer/pipeline"
)

func TestAPageAfterAnEditSaysThatResultsHaveShifted(t *testing.T) {
	type ask func(f *fixture, e *pipeline.Engine, offset int) (next int, warnings []string)
	search := func(mode string, also ...string) ask {
		return func(f *fixture, e *pipeline.Engine, offset int) (int, []string) {
			q := pipeline.Query{Text: "oldName", Mode: mode, Limit: 3, Offset: offset}
			for _, name := range also {
				q.Also = append(q.Also, f.path(name))
			}
			r := f.search(e, q)
			return r.NextOffset, r.Warnings
		}
	}
	paging := func(offset int) pipeline.Paging { return pipeline.Paging{Offset: offset, MaxTokens: 200} }
	references := func(relation string) ask {
		return func(f *fixture, e *pipeline.Engine, offset int) (int, []string) {
			r, err := e.FindReferences(t.Context(), f.root, pipeline.ReferenceQuery{Name: "oldName", Relation: relation, Paging: paging(offset)})
			f.must(err)
			return r.NextOffset, r.Warnings
		}
	}
	for name, page := range map[string]ask{
		"exact": search(pipeline.ModeExact), "regex": search(pipeline.ModeRegex), "ranked": search(pipeline.ModeKeyword),
		"also": search(pipeline.ModeKeyword, "sub"), "uses": references("uses"), "callers": references("callers"),
		"symbol": func(f *fixture, e *pipeline.Engine, offset int) (int, []string) {
			r, err := e.FindSymbol(t.Context(), f.root, pipeline.SymbolQuery{Name: "step", Prefix: true, Paging: paging(offset)})
			f.must(err)
			return r.NextOffset, r.Warnings
		},
		"explore": func(f *fixture, e *pipeline.Engine, offset int) (int, []string) {
			r, err := e.Explore(t.Context(), f.root, pipeline.ExploreQuery{Target: "sub", Paging: paging(offset)})
			f.must(err)
			return r.NextOffset, r.Warnings
		},
	} {
		t.Run(name, func(t *testing.T) {
			file := func(n int) string { return fmt.Sprintf("sub/f%02d.py", n) }
			files := map[string]string{}
			for n := range 60 {
				files[file(n)] = fmt.Sprintf("def step%02d():\n    oldName()\n", n)
			}
			f := newFixture(t, files)
			server := f.open(pipeline.Config{})
			next, _ := page(f, server, 0)
			expect := func(when string, want bool) {
				t.Helper()
				for who, engine := range map[string]*pipeline.Engine{"the same": server, "another": f.open(pipeline.Config{NoWatch: true})} {
					_, warnings := page(f, engine, next)
					if next == 0 || slices.ContainsFunc(warnings, func(w string) bool { return strings.Contains(w, "at offset 0") }) != want {
						t.Errorf("%s, %s engine at offset %d warns %q", when, who, next, warnings)
					}
				}
			}
			expect("without an edit", false)
			for n := range 3 {
				f.write(file(n), "def renamed():\n    newName()\n")
			}
			expect("after a rename", true)
			next, _ = page(f, server, 0)
			expect("after starting again", false)
		})
	}
}

func TestOnlyAnEditBeforeTheOffsetShiftsLines(t *testing.T) {
	const line = "old_name()\n"
	f := newFixture(t, map[string]string{"a.py": strings.Repeat(line, 6), "z.py": line})
	engine, q := f.open(pipeline.Config{}), pipeline.Query{Text: "old_name", Mode: pipeline.ModeExact, Limit: 3}
	q.Offset = f.search(engine, q).NextOffset
	f.write("z.py", "")
	if page := f.search(engine, q); len(page.Hits) != 3 || len(page.Warnings) > 0 {
		t.Errorf("after an edit further on: %+v", page)
	}
	f.write("a.py", strings.Repeat(line, 3))
	if page := f.search(engine, q); len(page.Warnings) != 1 {
		t.Errorf("after the first page's lines, which look like the rest, are deleted: %+v", page)
	}
}
