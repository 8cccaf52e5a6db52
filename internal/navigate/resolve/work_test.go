package resolve_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"sindexer/internal/index/live"
	"sindexer/internal/navigate/modules"
	"sindexer/internal/navigate/resolve"
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/lang"
)

// counting is a project that counts what it is asked.
type counting struct {
	sharing
	languages, imports, paths int
}

func (c *counting) Language(file resolve.FileID) *lang.Language {
	c.languages++
	return c.sharing.Language(file)
}

func (c *counting) Imports(file resolve.FileID) []facts.Import {
	c.imports++
	return c.sharing.Imports(file)
}

// repeated makes a project of some files for each of so many numbers, and some more.
func repeated(count int, each, once string) *counting {
	for i := range count {
		once += fmt.Sprintf(each, i, i+1)
	}
	return &counting{sharing: sharing{newProject(txtar.Parse([]byte(once)).Files), new(resolve.Includes), nil}}
}

func (c *counting) callers(t *testing.T, name string) resolve.Found {
	r := resolve.New(t.Context(), c, modules.New(tree{c.project}))
	return r.Callers(facts.Named(name), r.Definitions(facts.Named(name)))
}

func TestWorkGrowsInStepWithNamesakes(t *testing.T) {
	work := func(count int) int {
		c := repeated(count, "-- %[1]d.c --\nstruct s%[2]d { int data; };\n-- %[1]d.py --\nthing.data()\n", "")
		if found := c.callers(t, "data"); found.Elsewhere != count {
			t.Errorf("of %d calls, %d mean something else", count, found.Elsewhere)
		}
		return c.languages
	}
	if few, many := work(50), work(200); many > 5*few {
		t.Errorf("four times the files took %d steps in place of %d", many, few)
	}
}

func TestIncludesAreReadOnceForAllCalls(t *testing.T) {
	const count = 20
	c := repeated(count, "-- %[1]d.h --\n#include \"%[2]d.h\"\n-- %[1]d.c --\n#include \"%[1]d.h\"\nvoid run(void) { step(); }\n",
		"-- 20.h --\nstatic inline void step(void) {}\n")
	for range 2 {
		if links := c.callers(t, "step").Links; len(links) != count || links[0].Match != resolve.Sure || c.imports != 2*count+1 {
			t.Errorf("reading imports %d times gave %+v", c.imports, links)
		}
	}
}

// searched is a tree that counts the files looked for.
type searched struct {
	tree
	lookups *int
}

func (s searched) Hash(file string) (uint64, bool) {
	*s.lookups++
	return s.tree.Hash(file)
}

func TestModulesAreFoundOnceForASnapshot(t *testing.T) {
	var snapshot live.Snapshot
	files := tree{repeated(0, "", "-- a.ts --\n-- lib/index.ts --\n").project}
	for call := range 2 {
		lookups := 0
		r := modules.New(searched{files, &lookups})
		r.TakeFrom(&snapshot)
		if got := r.Resolve("a.ts", facts.Import{Path: "./lib"}).Files; len(got) != 1 || (lookups > 0) != (call == 0) {
			t.Errorf("call %d found %q in %d lookups", call, got, lookups)
		}
		r.LeaveIn(&snapshot)
	}
}

func (c *counting) Path(file resolve.FileID) string {
	c.paths++
	return c.sharing.Path(file)
}

func TestFilesThatCallTheirOwnFunctionIgnoreItsNamesakes(t *testing.T) {
	work := func(count int) int {
		c := repeated(count, "-- %[1]d.c --\nvoid foo(void) {}\nvoid run%[2]d(void) { foo(); }\n", "")
		links := c.callers(t, "foo").Links
		if len(links) != count || slices.ContainsFunc(links, func(l resolve.Link) bool { return l.Match != resolve.Sure }) {
			t.Errorf("%d calls gave %+v", count, links)
		}
		return c.paths
	}
	if few, many := work(100), work(400); many > 8*few {
		t.Errorf("four times the files took %d steps in place of %d", many, few)
	}
}

func TestFilesThatOnlyDeclareAFunctionDoNotEachGoThroughItsNamesakes(t *testing.T) {
	work := func(count int) int {
		c := repeated(count, "-- def%[1]d.c --\nvoid foo(void) {}\n-- use%[1]d.c --\nvoid foo(void);\nvoid run%[2]d(void) { foo(); }\n", "")
		if links := c.callers(t, "foo").Links; len(links) != count {
			t.Errorf("%d calls gave %+v", count, links)
		}
		return c.paths
	}
	if few, many := work(100), work(400); many > 8*few {
		t.Errorf("four times the files took %d steps in place of %d", many, few)
	}
}

func TestAmongManyNamesakesOnlyOneThatIsAloneInTheNearestFolderIsSure(t *testing.T) {
	const caller = "void usage(void);\nvoid run(void) { usage(); }\n"
	c := repeated(100, "-- suite/%[1]d.c --\nvoid usage(void) { step%[2]d(); }\n",
		"-- tool/usage.c --\nvoid usage(void) {}\n-- tool/sub/main.c --\n"+caller+"-- suite/main.c --\n"+caller)
	for defining, want := range map[string]map[string]resolve.Match{
		"tool/usage.c": {"tool/sub/main.c": resolve.Sure, "suite/main.c": resolve.NameOnly},
		"suite/7.c":    {"tool/sub/main.c": resolve.NameOnly, "suite/main.c": resolve.NameOnly},
	} {
		r, name, got := c.resolver(t.Context()), facts.Named("usage"), map[string]resolve.Match{}
		file, _ := c.Find(defining)
		for _, link := range r.Callers(name, r.DefinitionsIn(file, name)).Links {
			got[c.Path(link.File)] = link.Match
		}
		if !maps.Equal(got, want) {
			t.Errorf("the callers of %s are %v, not %v", defining, got, want)
		}
	}
}
