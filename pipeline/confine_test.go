package pipeline_test

import (
	"os"
	"strings"
	"testing"

	"sindexer/pipeline"
)

func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func TestWithinSeesOnlyItsRootsOwnIndexes(t *testing.T) {
	f := newFixture(t, map[string]string{
		"a/src/in.txt": "needle", "a/node_modules/x.txt": "needle", "a/node_modules/.modules.yaml": "", "a2/out.txt": "needle", "out.txt": "needle",
	})
	ctx, whole := t.Context(), f.open(pipeline.Config{})
	f.index(whole, pipeline.IndexOptions{})
	_, err := whole.Index(ctx, f.path("a/node_modules"), pipeline.IndexOptions{})
	f.must(err)
	others, err := whole.Collections(ctx)
	f.must(err)
	engine := whole.Within([]string{f.path("a")})

	results, err := engine.Search(ctx, f.path("a/src"), text("needle"))
	f.must(err)
	status, err := engine.Status(ctx, f.path("a/src"), pipeline.StatusOptions{})
	f.must(err)
	collections, err := engine.Collections(ctx)
	if f.must(err); results.Count != 1 || !strings.HasSuffix(status.Root, "a") || len(collections) != 1 || collections[0].Root != status.Root {
		t.Errorf("got %+v from the index of %s, among %+v", results, status.Root, collections)
	}
	for _, other := range others {
		if found, err := engine.Drop(ctx, other.Name); found || err != nil {
			t.Errorf("dropping %s: %v, %v", other.Root, found, err)
		}
	}
	for _, path := range []string{f.root, f.path("a2"), f.path("a") + "/../a2", f.path("a/node_modules"), f.path("absent"), f.path("out.txt")} {
		for _, mode := range pipeline.QueryModes() {
			_, err = engine.Search(ctx, f.path("a"), pipeline.Query{Text: "needle", Mode: mode, Also: []string{path}})
			expectError(t, err, "not a folder that is served")
		}
	}
	_, err = engine.Index(ctx, f.path("a/src"), pipeline.IndexOptions{})
	expectError(t, err, "no index of its own")
	expectError(t, engine.Clear(ctx, f.path("a/src")), "no index of its own")
	_, err = engine.Index(ctx, f.path("a"), pipeline.IndexOptions{Files: []string{"../out.txt"}})
	expectError(t, err, "lies outside")
	_, err = whole.Within(nil).Search(ctx, f.root, text("needle"))
	expectError(t, err, "not a folder that is served")
}

func TestWithinFollowsNoSymlinkOut(t *testing.T) {
	f := newFixture(t, map[string]string{"a/in.txt": "hay", "b/out.txt": "needle"})
	if os.Symlink(f.path("b"), f.path("a/link")) != nil {
		t.Skip("no symlinks")
	}
	ctx, engine := t.Context(), f.open(pipeline.Config{}).Within([]string{f.path("a")})
	_, err := engine.Search(ctx, f.path("a/link"), text("needle"))
	expectError(t, err, "not a folder that is served")
	_, err = engine.Index(ctx, f.path("a"), pipeline.IndexOptions{Files: []string{"link/out.txt"}})
	f.must(err)
	if results, err := engine.Search(ctx, f.path("a"), text("needle")); err != nil || results.Count > 0 {
		t.Errorf("got %+v, %v", results, err)
	}
	_, err = f.open(pipeline.Config{Settings: pipeline.Settings{FollowSymlinks: true}}).Index(ctx, f.path("a"), pipeline.IndexOptions{})
	f.must(err)
	_, err = engine.Search(ctx, f.path("a"), text("needle"))
	expectError(t, err, "follows symlinks")
}
