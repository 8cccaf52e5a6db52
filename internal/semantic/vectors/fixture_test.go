package vectors

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/cespare/xxhash/v2"

	"sindexer/internal/index/live"
	"sindexer/storage"
)

// scatter is a model that gives each text a direction of its own, and counts the chunks.
// It refuses a text that ends in "refused".
type scatter struct {
	embedded atomic.Int32
	// edition makes it another model of the same name.
	edition string
}

func (*scatter) Name() string                     { return "scatter" }
func (*scatter) Fingerprint() string              { return "000000000000" }
func (*scatter) Batch() (chunks, concurrency int) { return 16, 2 }

func (s *scatter) EmbedChunks(_ context.Context, texts [][]byte) (vectors [][]float32, _ error) {
	s.embedded.Add(int32(len(texts)))
	for _, text := range texts {
		vector := directionOf(s.edition + string(text))
		if bytes.HasSuffix(text, []byte("refused")) {
			vector = vector[:0]
		}
		vectors = append(vectors, vector)
	}
	return vectors, nil
}

func (*scatter) EmbedQuery(_ context.Context, text string) ([]float32, error) {
	return directionOf(text), nil
}

func directionOf(text string) []float32 {
	random, vector := rand.NewPCG(xxhash.Sum64String(text), 0), make([]float32, 16)
	for i := range vector {
		vector[i] = float32(int8(random.Uint64()))
	}
	return vector
}

// fixture is a folder of files of one chunk each, with its index and its vectors.
type fixture struct {
	*testing.T
	*Keeper
	root, dir string
	index     *live.Index
	model     scatter
	// chunks holds the text to embed for each file.
	chunks map[string]string
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{T: t, root: t.TempDir(), dir: t.TempDir(), chunks: map[string]string{}}
	f.index = live.Open(f.root, storage.NewStore(t.TempDir()), &live.Shared{Workers: 2, Heavy: make(chan struct{}, 1)})
	t.Cleanup(f.index.Close)
	f.restart()
	return f
}

// restart takes a new keeper, which knows only what is stored.
func (f *fixture) restart() {
	f.Keeper = NewKeeper(Options{
		Store: storage.NewStore(f.dir), Model: &f.model, Workers: 2, Wanted: func() bool { return true }, Retry: func() {},
	})
	f.Cleanup(f.Close)
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) write(name, text string) {
	f.must(os.WriteFile(filepath.Join(f.root, name), []byte(text), 0o600))
	f.chunks[name] = name + "\n" + text
}

func (f *fixture) writeNotes(count int, text string) {
	for i := range count {
		f.write(fmt.Sprint(i, ".txt"), text)
	}
}

// check brings the vectors up to date, and checks how many were computed and that each finds its own chunk first.
func (f *fixture) check(computed int) *View {
	f.Helper()
	snapshot, _, err := f.index.Current(f.Context())
	f.must(err)
	f.Cleanup(snapshot.Release)
	v, err := f.View(f.Context(), snapshot, Finish)
	f.must(err)
	f.Cleanup(v.Release)
	if got := int(f.model.embedded.Swap(0)); got != computed || v.Coverage != (Coverage{Covered: len(f.chunks)}) {
		f.Fatalf("computed %d vectors, want %d; %+v, %v", got, computed, v.Coverage, f.Failure())
	}
	for name, chunk := range f.chunks {
		nearest := v.Nearest(directionOf(chunk), 2, nil)
		if got := snapshot.File(nearest[0].Address).Path; got != name || nearest[0].Similarity < 0.99 || nearest[1].Similarity > 0.99 {
			f.Fatalf("%q found %s: %+v", chunk, got, nearest)
		}
	}
	return v
}

// do carries out a chore that stores as small as a test's do not call for.
func (f *fixture) do(c *mergeTask) {
	f.Helper()
	f.must((&run{Keeper: f.Keeper, stores: true}).rewrite(f.Context(), c))
}
