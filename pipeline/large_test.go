package pipeline_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"sindexer/pipeline"
)

const largeLimit = 20_000

// padded makes a file large with lines that start with a comment's mark.
func padded(code, mark string, bytes int) string {
	line := mark + " only_in_comments\n"
	return code + strings.Repeat(line, bytes/len(line)+1)
}

func TestALargeFileIsReadOnlyForWhatItsFactsLack(t *testing.T) {
	const size = 8 << 20
	f := newFixture(t, map[string]string{
		"z.c":    padded("void last(void) { helper(); }\n", "//", size),
		"main.c": "void helper(void) {}\nvoid only_in_comments(void) {}\nint main(void) {\n" + strings.Repeat("  helper();\n", 900) + "}\n",
	})
	// Reading the file takes a buffer of its size.
	ask := func(name string, offset, total int, reads bool) {
		t.Helper()
		engine := f.open(pipeline.Config{Settings: pipeline.Settings{MaxFileSize: largeLimit}})
		defer engine.Close()
		_, err := engine.FindReferences(t.Context(), f.root, pipeline.ReferenceQuery{Name: "main", Relation: "callers"})
		f.must(err)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		got, err := engine.FindReferences(t.Context(), f.root, pipeline.ReferenceQuery{Name: name, Relation: "callers", Paging: pipeline.Paging{Offset: offset}})
		runtime.ReadMemStats(&after)
		if f.must(err); got.Total != total || len(got.Warnings) > 0 || (len(got.Results) > 0) != (total > 0) {
			t.Errorf("%s gave %.300s", name, got.Text())
		} else if allocated := after.TotalAlloc - before.TotalAlloc; (allocated > size) != reads {
			t.Errorf("%s from %d took %d bytes", name, offset, allocated)
		}
	}
	ask("only_in_comments", 0, 0, false)
	ask("helper", 0, 901, true)
	ask("helper", 0, 901, false)
	ask("helper", 900, 901, true)
	f.write("z.c", padded("void last(void) {}\n", "//", size))
	ask("helper", 0, 900, false)
}

func TestAnswersDoNotDependOnWhetherALargeFileIsStored(t *testing.T) {
	files := map[string]string{
		"main.c":   "#include \"large.h\"\nvoid run(void) { step(); middle(); }\n",
		"large.h":  padded("#include \"b.h\"\nstatic inline void middle(void) { step(); }\n", "//", largeLimit),
		"large.c":  padded("#include \"a.h\"\nvoid top(void) { step(); run(); }\n", "//", largeLimit),
		"a.h":      "static inline void step(void) {}\n",
		"b.h":      "static inline void step(void) {}\n",
		"app.py":   "from large import make\ndef start():\n    make().go()\n",
		"large.py": padded("from base import Base\ndef make() -> Base:\n    Base().go()\n", "#", largeLimit),
		"base.py":  "class Base:\n    def go(self): pass\n",
	}
	var queries []pipeline.ReferenceQuery
	for question := range strings.FieldsSeq("callers:a.h:step callers:b.h:step callees:run callees:top importers:a.h importers:b.h callers:go callees:start importers:base.py") {
		relation, name, _ := strings.Cut(question, ":")
		queries = append(queries, pipeline.ReferenceQuery{Name: name, Relation: relation, Depth: 3})
	}
	answer := func(f *fixture, engine *pipeline.Engine, q pipeline.ReferenceQuery) string {
		got, err := engine.FindReferences(t.Context(), f.root, q)
		if f.must(err); got.Total == 0 {
			t.Errorf("%+v found nothing", q)
		}
		return fmt.Sprint(got.Results, got.Warnings)
	}
	config, used := pipeline.Config{Settings: pipeline.Settings{MaxFileSize: largeLimit}}, newFixture(t, files)
	engine := used.open(config)
	for _, q := range queries {
		answer(used, engine, q)
	}
	for _, q := range queries {
		fresh := newFixture(t, files)
		if got, want := answer(used, engine, q), answer(fresh, fresh.open(config), q); got != want {
			t.Errorf("%+v gave\n%s\nand at first\n%s", q, got, want)
		}
	}
}
