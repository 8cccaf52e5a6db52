package search

import (
	"fmt"
	"strings"
	"testing"

	"sindexer/internal/admin"
	"sindexer/internal/roots/rootstest"
	"sindexer/internal/semantic/models"
	"sindexer/internal/semantic/transformer/transformertest"
)

func TestAOneShotSearchWaitsForAnEditButNotForABacklog(t *testing.T) {
	files := map[string]string{}
	for i := range 2 * editChunks {
		files[fmt.Sprint(i, ".txt")] = fmt.Sprint("otter ", i)
	}
	registry, root := rootstest.Open(t, files)
	registry.Config.NoWatch = true
	model := t.TempDir()
	for name, data := range transformertest.New("modernbert").Files {
		rootstest.Write(t, model, name, string(data))
	}
	if err := models.Use(registry.Shared.Home, model); err != nil {
		t.Fatal(err)
	}
	expect := func(warning string, vectors int) {
		t.Helper()
		results, err := Run(t.Context(), registry, root, Query{Text: "otter"})
		status, _ := admin.StatusOf(t.Context(), registry, root, admin.StatusOptions{})
		if got := strings.Join(results.Warnings, ""); err != nil || results.Count == 0 || got != warning || status.VectorsInserted != vectors {
			t.Fatalf("got %d hits with %q and %d vectors, %v", results.Count, got, status.VectorsInserted, err)
		}
	}
	expect("searched by keyword only: 32 of 32 chunks have no vector yet; 'sindexer index' makes them", 0)
	if _, err := admin.Index(t.Context(), registry, root, admin.IndexOptions{}); err != nil {
		t.Fatal(err)
	}
	rootstest.Write(t, root, "new.txt", "otter again")
	expect("", 33)
}
