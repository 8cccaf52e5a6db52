package vectors

import (
	"context"
	"slices"
	"strings"
	"testing"

	"sindexer/storage"
)

// recorder notes the files that it is given, and calls a function after each.
type recorder struct {
	scatter
	files []string
	after func()
}

func (*recorder) Batch() (chunks, concurrency int) { return 1, 1 }

func (r *recorder) EmbedChunks(ctx context.Context, texts [][]byte) ([][]float32, error) {
	r.files = append(r.files, strings.Fields(string(texts[0]))[0])
	r.after()
	return r.scatter.EmbedChunks(ctx, texts)
}

func TestASlowModelTakesTouchedFilesAndThenSourceFirst(t *testing.T) {
	f := newFixture(t)
	for _, name := range []string{"a.md", "b_test.go", "c.go", "d.md", "e.go", "f.go"} {
		f.write(name, "// note")
	}
	var left []int
	model := &recorder{after: func() {
		coverage, _ := f.Underway()
		left = append(left, coverage.Missing)
	}}
	f.Model, f.IsSlow, f.Yields, f.Others = model, true, true, func() []*storage.Store { return nil }
	f.Prefer([]string{"d.md", "gone.go"})
	snapshot, _, err := f.index.Current(t.Context())
	f.must(err)
	defer snapshot.Release()
	f.must(f.Audit(t.Context(), snapshot))
	if got := model.files; got[0] != "d.md" || !slices.Equal(got[4:], []string{"b_test.go", "a.md"}) || !slices.Equal(left, []int{6, 5, 4, 3, 2, 1}) {
		t.Errorf("got %q with %v left", got, left)
	}
	f.restart()
	if f.IsSlow = true; f.TimeLeft(1_000_000) <= 0 {
		t.Error("another process cannot tell the time left")
	}
}

func TestASlowModelsVectorsAreSharedAmongRoots(t *testing.T) {
	first, second := newFixture(t), newFixture(t)
	first.writeNotes(20, "same")
	first.check(20)
	second.writeNotes(21, "same")
	second.IsSlow, second.Others = true, func() []*storage.Store { return []*storage.Store{first.Store} }
	second.check(1)
}
