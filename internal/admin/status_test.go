package admin

import (
	"slices"
	"testing"

	"sindexer/internal/roots/rootstest"
)

func TestStatusFollowsAnIndexFromBuildToClear(t *testing.T) {
	registry, root := rootstest.Open(t, map[string]string{"a.py": "def a(): pass\n"})
	expect := func(state State, files int) Status {
		t.Helper()
		status, err := StatusOf(t.Context(), registry, root, StatusOptions{Drift: true})
		if err != nil || status.State != state || status.ProcessedFiles != files {
			t.Fatalf("got %+v, %v", status, err)
		}
		return status
	}
	expect(Idle, 0)
	if result, err := Index(t.Context(), registry, root, IndexOptions{}); err != nil || result.FilesIndexed != 1 {
		t.Fatalf("got %+v, %v", result, err)
	}
	rootstest.Write(t, root, "b.py", "def b(): pass\n")
	if drift := expect(Completed, 1).Drift; !slices.Equal(drift.Missing.Paths, []string{"b.py"}) {
		t.Errorf("got %+v", drift)
	}
	if err := Clear(t.Context(), registry, root); err != nil {
		t.Fatal(err)
	}
	expect(Idle, 0)
}
