package pipeline_test

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"sindexer/pipeline"
)

func TestOnlyEditedFilesAreIndexedAgain(t *testing.T) {
	files := manyFiles(100)
	f := newFixture(t, files)
	if got := f.index(f.open(pipeline.Config{}), pipeline.IndexOptions{}); got.FilesIndexed != 100 || got.ChunksCreated < 100 {
		t.Fatalf("first build: %+v", got)
	}
	for name := range files {
		f.must(os.Chtimes(f.path(name), time.Time{}, time.Unix(1e9, 0)))
	}
	f.write("d1/f1.go", goFile("edited"))
	f.must(os.Remove(f.path("d2/f2.go")))
	restarted := f.open(pipeline.Config{})
	for _, c := range []struct {
		options          pipeline.IndexOptions
		indexed, removed int
	}{
		{indexed: 1, removed: 1}, {}, {options: pipeline.IndexOptions{Force: true}, indexed: 99},
		{options: pipeline.IndexOptions{Force: true, Files: []string{"d3", f.path("d4/f4.go")}}, indexed: 11},
	} {
		if got := f.index(restarted, c.options); got.FilesIndexed != c.indexed || got.FilesRemoved != c.removed {
			t.Errorf("%+v gave %+v", c.options, got)
		}
	}
	f.expectFresh(restarted, text("edited first3 work"))
}

func TestAnEditThatKeepsSizeAndTimeIsSeen(t *testing.T) {
	eachFreshness(t, func(t *testing.T, config pipeline.Config) {
		f := newFixture(t, nil)
		engine := f.open(config)
		for i := range 20 {
			f.write("a.txt", fmt.Sprintf("word%03d", i))
			f.must(os.Chtimes(f.path("a.txt"), time.Time{}, time.Unix(1e9, 0)))
			f.expect(engine, text(fmt.Sprintf("+word%03d", i)), "a.txt")
		}
	})
}

func TestIndexingSomeFilesLeavesTheRestForTheNextSearch(t *testing.T) {
	f := newFixture(t, manyFiles(3))
	engine := f.open(pipeline.Config{})
	got := f.index(engine, pipeline.IndexOptions{Files: []string{"d1/f1.go", "nope.go"}})
	if got.FilesIndexed != 1 || len(got.Warnings) != 1 || len(f.status(engine).Drift.Missing.Paths) != 2 {
		t.Errorf("got %+v", got)
	}
	f.expect(engine, text("step"), "d0/f0.go", "d1/f1.go", "d2/f2.go")
	if _, err := engine.Index(t.Context(), f.root, pipeline.IndexOptions{Files: []string{"../home"}}); err == nil {
		t.Error("a file outside the root was accepted")
	}
}

func TestStatusReportsDriftAndChangesNothing(t *testing.T) {
	f := newFixture(t, map[string]string{
		"same.go": goFile("a"), "stale.go": goFile("b"), "gone.go": goFile("c"), "image.bin": "\x00\x01",
		"huge.txt": strings.Repeat("x", pipeline.DefaultMaxFileSize+1), ".gitignore": "out/\n", "out/x.go": "",
	})
	engine := f.open(pipeline.Config{})
	if got := f.status(engine); got.State != pipeline.Idle || got.TotalFiles != 0 {
		t.Errorf("before indexing: %+v", got)
	}
	f.index(engine, pipeline.IndexOptions{})
	f.write("same.go", goFile("a"))
	f.write("stale.go", goFile("edited"))
	f.write("new.go", goFile("added"))
	f.must(os.Remove(f.path("gone.go")))
	before, _ := f.stored()
	one := func(path string) pipeline.Paths { return pipeline.Paths{Count: 1, Paths: []string{path}} }
	for _, e := range []*pipeline.Engine{engine, engine, f.open(pipeline.Config{})} {
		got := f.status(e)
		if want := (pipeline.Drift{Stale: one("stale.go"), Missing: one("new.go"), Orphaned: one("gone.go")}); !reflect.DeepEqual(*got.Drift, want) {
			t.Errorf("drift: %+v", got.Drift)
		}
		for reason, path := range map[string]string{"binary": "image.bin", "too_large": "huge.txt", "ignored": "out/"} {
			if !reflect.DeepEqual(got.Skipped[reason], one(path)) {
				t.Errorf("skipped as %s: %+v", reason, got.Skipped[reason])
			}
		}
		if got.State != pipeline.Completed || got.Languages["go"] != 3 {
			t.Errorf("got %+v", got)
		}
	}
	if after, _ := f.stored(); !maps.Equal(before, after) {
		t.Error("status changed the cache")
	}
	f.expect(engine, text("edited added"), "new.go", "stale.go")
}

func TestSettingsChangeOnlyOnAnExplicitUpdate(t *testing.T) {
	f := newFixture(t, map[string]string{"small.txt": "needle", "large.txt": strings.Repeat("needle\n", 100)})
	strict := f.open(pipeline.Config{Settings: pipeline.Settings{MaxFileSize: 100}})
	plain := f.open(pipeline.Config{})
	f.index(strict, pipeline.IndexOptions{})
	f.expect(plain, text("needle"), "small.txt")
	f.index(plain, pipeline.IndexOptions{})
	f.expect(plain, text("needle"), "small.txt")
	f.index(f.openWith("MAX_FILE_SIZE", "1000"), pipeline.IndexOptions{})
	f.expect(strict, text("needle"), "large.txt", "small.txt")
	if got := f.index(f.open(pipeline.Config{Settings: pipeline.Settings{ChunkBytes: 100}}), pipeline.IndexOptions{}); got.ChunksCreated < 8 {
		t.Errorf("a new chunk size gave %+v", got)
	}
	if got := f.index(plain, pipeline.IndexOptions{}); got.ChunksCreated > 0 {
		t.Errorf("an update without the chunk size gave %+v", got)
	}
	if got := f.index(f.openWith("CHUNK_SIZE", "0"), pipeline.IndexOptions{}); got.ChunksCreated != 2 {
		t.Errorf("the default chunk size gave %+v", got)
	}
}

func TestCollections(t *testing.T) {
	f := newFixture(t, manyFiles(2))
	engine := f.open(pipeline.Config{})
	built := f.index(engine, pipeline.IndexOptions{})
	listed, _ := engine.Collections(t.Context())
	if len(listed) != 1 || listed[0].RowCount != built.ChunksCreated || !strings.HasPrefix(listed[0].Name, "repo_") || filepath.Base(listed[0].Root) != "repo" {
		t.Fatalf("got %+v", listed)
	}
	for _, name := range []string{"", ".", "..", "../../repo", f.root, listed[0].Name + "/"} {
		if found, err := engine.Drop(t.Context(), name); found || err != nil {
			t.Errorf("dropping %q: %v, %v", name, found, err)
		}
	}
	f.must(engine.Clear(t.Context(), f.path("d0")))
	if found, err := engine.Drop(t.Context(), listed[0].Name); !found || err != nil {
		t.Fatalf("the index did not outlive clearing a folder inside it: %v", err)
	}
	f.index(engine, pipeline.IndexOptions{})
	f.must(engine.Clear(t.Context(), f.root))
	if files, _ := f.stored(); len(files) != 0 || f.status(engine).State != pipeline.Idle {
		t.Errorf("left after clearing: %v", files)
	}
}

func TestIndexesOfRemovedRootsAreCleanedUp(t *testing.T) {
	f := newFixture(t, manyFiles(2))
	engine := f.open(pipeline.Config{})
	_, err := engine.Index(t.Context(), f.path("d0"), pipeline.IndexOptions{})
	f.must(err)
	f.must(os.RemoveAll(f.path("d0")))
	f.index(engine, pipeline.IndexOptions{})
	if listed, _ := engine.Collections(t.Context()); len(listed) != 1 {
		t.Errorf("got %+v", listed)
	}
}

// On Windows, clearing leaves the files that another process has mapped.
func TestWhatAClearedIndexLeftIsCleanedUp(t *testing.T) {
	f := newFixture(t, manyFiles(2))
	clearButForSegments := func() {
		stored, _ := f.stored()
		for path := range stored {
			if filepath.Ext(path) != ".seg" {
				f.must(os.Remove(path))
			}
		}
	}
	engine := f.open(pipeline.Config{})
	f.index(engine, pipeline.IndexOptions{})
	clearButForSegments()
	f.must(engine.Close())
	if _, size := f.stored(); size > 0 {
		t.Errorf("%d bytes are left after closing", size)
	}

	engine = f.open(pipeline.Config{})
	f.index(engine, pipeline.IndexOptions{})
	f.must(engine.Close())
	clearButForSegments()
	engine = f.open(pipeline.Config{})
	_, err := engine.Index(t.Context(), f.path("d0"), pipeline.IndexOptions{})
	f.must(errors.Join(err, engine.Clear(t.Context(), f.path("d0"))))
	if _, size := f.stored(); size > 0 {
		t.Errorf("%d bytes are left after another index was made", size)
	}
}

func TestTheCacheStaysWithinTwiceAFreshBuild(t *testing.T) {
	files := manyFiles(100)
	f := newFixture(t, files)
	engine := f.open(pipeline.Config{})
	f.index(engine, pipeline.IndexOptions{})
	_, fresh := f.stored()
	names := slices.Sorted(maps.Keys(files))
	for round := range 200 {
		for i := range 1 + round*round%23 {
			f.write(names[(round*7+i)%len(names)], goFile(fmt.Sprint("first", round), fmt.Sprint("second", i)))
		}
		f.search(engine, text("step"))
		if stored, size := f.stored(); size > 2*fresh {
			t.Fatalf("round %d: %d bytes in %d files, against %d afresh", round, size, len(stored), fresh)
		}
	}
}

// largeTree is enough work to outlast a tiny patience.
func largeTree() map[string]string {
	files := map[string]string{"z/last.txt": "needle"}
	for i := range 400 {
		files[fmt.Sprintf("d/f%d.txt", i)] = strings.Repeat(fmt.Sprintf("filler line of file%d\n", i), 2500)
	}
	return files
}

func TestABuildAnswersPartiallyAndResumesAfterCancel(t *testing.T) {
	f := newFixture(t, largeTree())
	hasty := f.open(pipeline.Config{Patience: time.Nanosecond, Workers: 1})
	if got := f.search(hasty, text("needle")); got.Count == 0 && (!got.Partial || len(got.Warnings) == 0) {
		t.Errorf("an unfinished build did not say so: %+v", got)
	}
	_, err := hasty.Cancel(f.root)
	f.must(err)
	stopped := f.status(hasty)
	if complete := stopped.ProcessedFiles == 401; stopped.TotalFiles != 401 || complete != (stopped.State == pipeline.Completed) {
		t.Errorf("after cancelling: %+v", stopped)
	}
	patient := f.open(pipeline.Config{})
	if got := f.index(patient, pipeline.IndexOptions{}); got.FilesIndexed != 401-stopped.ProcessedFiles {
		t.Errorf("%d files were done, and resuming indexed %d", stopped.ProcessedFiles, got.FilesIndexed)
	}

	f.index(hasty, pipeline.IndexOptions{Force: true})
	f.expect(hasty, text("needle"), "z/last.txt") // the old index answers during a rebuild
	f.write("d/f399.txt", "edited")
	f.expect(patient, text("edited"), "d/f399.txt")
}

func TestStatusSeesANewSkipAndLeavesTheEditForTheNextSearch(t *testing.T) {
	eachFreshness(t, func(t *testing.T, config pipeline.Config) {
		f := newFixture(t, manyFiles(3))
		engine := f.open(config)
		f.index(engine, pipeline.IndexOptions{})
		f.write("d1/.hidden", "")
		f.write("d2/new.go", goFile("arrival"))
		status, err := engine.Status(t.Context(), f.root, pipeline.StatusOptions{})
		if err != nil || status.Skipped["hidden"].Count != 1 || status.TotalFiles != 3 {
			t.Errorf("got %+v, %v", status, err)
		}
		f.expect(engine, text("arrival"), "d2/new.go")
	})
}
