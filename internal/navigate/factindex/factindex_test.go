package factindex

import (
	"slices"
	"testing"

	"sindexer/internal/parse/facts"
	"sindexer/internal/roots"
	"sindexer/internal/roots/rootstest"
)

func TestFilesAreThoseOfTheFolderInOrder(t *testing.T) {
	const calls, defines = "def run():\n    step()\n", "def step():\n    pass\n"
	registry, root := rootstest.Open(t, map[string]string{"in/z/c.py": calls, "in/zz.py": calls, "in/b.py": defines, "in/a.py": calls, "out.py": calls})
	err := registry.Read(t.Context(), root, func(v *roots.View) error {
		table, err := registry.FactsOf(t.Context(), v)
		if err != nil {
			return err
		}
		index, step := New(&v.Set, table, "in/"), facts.Named("step")
		for kind, want := range map[facts.KeyKind][]string{facts.Refers: {"in/a.py", "in/z/c.py", "in/zz.py"}, facts.Defines: {"in/b.py"}} {
			var got []string
			for _, file := range index.Files(kind.Of(step)) {
				got = append(got, index.Path(file))
			}
			if !slices.Equal(got, want) {
				t.Errorf("kind %d: got %q, want %q", kind, got, want)
			}
		}
		if got := index.Count(facts.Refers, []facts.Name{step}); got[0] != 4 {
			t.Errorf("%d files of the root refer to it", got[0])
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
