//go:build unix

package pipeline_test

import (
	"context"
	"strings"
	"syscall"
	"testing"

	"sindexer/pipeline"
)

func init() { children["full disk"] = searchOnAFullDisk }

// searchOnAFullDisk runs where every write past a file's first bytes fails.
func searchOnAFullDisk(f *fixture, _ string) {
	f.must(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 100, Max: 100}))
	engine := f.open(pipeline.Config{})
	f.expect(engine, text("+added"), "new.go")
	if _, err := engine.Index(context.Background(), f.root, pipeline.IndexOptions{Force: true}); err == nil || !strings.Contains(err.Error(), "cannot store") {
		f.t.Fatalf("got %v", err)
	}
	f.expect(engine, text("+second7"), "d7/f7.go")
}

func TestFullDisk(t *testing.T) {
	f := newFixture(t, manyFiles(20))
	f.index(f.open(pipeline.Config{}), pipeline.IndexOptions{})
	f.write("new.go", goFile("added"))
	command := child(f, "full disk", "")
	command.Stderr = nil
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	if got := f.index(f.open(pipeline.Config{}), pipeline.IndexOptions{}); got.FilesIndexed != 1 {
		t.Errorf("the stored index did not stay whole: %+v", got)
	}
}
