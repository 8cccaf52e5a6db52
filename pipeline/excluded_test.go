package pipeline_test

import (
	"fmt"
	"strings"
	"testing"

	"sindexer/pipeline"
)

func TestAFilterIntoASkippedFolderSaysSo(t *testing.T) {
	const code = "def needle(): pass\n"
	f := newFixture(t, map[string]string{
		".gitignore": "gen/\n*.local.py\npart/\n", ".contextignore": "!part/kept.py\n", "package.json": "{}", "src/a.py": code,
		"src/gen/b.py": code, "src/c.local.py": code, "node_modules/dep/d.py": code, "part/kept.py": code, "part/other.py": code,
	})
	engine := f.open(pipeline.Config{})
	gen := fmt.Sprintf(`"src/gen" is left out as ignored; to search it, give %q as the path`, f.path("src/gen"))
	expect := func(asked any, warnings []string, want string) {
		t.Helper()
		if got := strings.Join(warnings, "\n"); !strings.Contains(got, want) || want == "" && strings.Contains(got, "left out") {
			t.Errorf("%v: got %q, want %q", asked, got, want)
		}
	}
	for pattern, want := range map[string]string{
		"src/gen": gen, "src/gen/b.py": gen, "gen": gen, "**/gen/**": gen, "*/{gen,lib}/*.py": gen,
		"node_modules/dep/**": `"node_modules" is left out as build output or dependencies`,
		"*.local.py":          `"src/c.local.py" is left out as ignored; to search it, name it after a ! in .contextignore`,
		"part":                `"part" is left out as ignored`,
		"src":                 "", "*.py": "", "src/**": "", "absent": "",
	} {
		for _, mode := range []string{"", pipeline.ModeExact, pipeline.ModeRegex} {
			q := pipeline.Query{Text: "needle", Mode: mode, Include: []string{pattern, "src/a.py"}}
			expect(pattern+" "+mode, f.search(engine, q).Warnings, want)
		}
	}
	expect("relative_path", f.search(engine, text("needle relative_path:src/gen/b.py")).Warnings, gen)

	_, err := engine.Explore(t.Context(), f.root, pipeline.ExploreQuery{Target: "src/gen"})
	expect("explore", []string{fmt.Sprint(err)}, gen)
	_, err = engine.FindReferences(t.Context(), f.root, pipeline.ReferenceQuery{Name: "src/gen/b.py", Relation: "imports"})
	expect("imports", []string{fmt.Sprint(err)}, gen)
	importers, err := engine.FindReferences(t.Context(), f.root, pipeline.ReferenceQuery{Name: "src/gen/b.py", Relation: "importers"})
	f.must(err)
	expect("importers", importers.Warnings, gen)

	results, err := engine.Search(t.Context(), f.path("src/gen"), text("needle"))
	if err != nil || len(results.Hits) != 1 {
		t.Errorf("following the advice gave %+v, %v", results, err)
	}
}
