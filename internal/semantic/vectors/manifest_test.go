package vectors

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"sindexer/storage"
)

// writeFormat1Files writes the files whose vectors are in testdata/format1: one pack with a graph, and one without.
func writeFormat1Files(f *fixture) {
	f.writeNotes(20, "naïve 日本")
	f.write("a.go", "func Add(a, b int) int { return a + b }")
	f.chunks["a.go"] = "a.go Add\nfunc Add(a, b int) int { return a + b }"
}

// The stored files must never be written anew: users have paid for vectors in this format, under these keys.
func TestFormat1StaysReadable(t *testing.T) {
	f := newFixture(t)
	f.must(os.CopyFS(f.dir, os.DirFS(filepath.Join("testdata", "format1"))))
	writeFormat1Files(f)
	if v := f.check(0); len(v.packs) != 2 || !v.packs[0].Linked || v.packs[1].Linked {
		t.Errorf("got %+v", v.packs)
	}
}

func TestALaterFormatIsLeftAlone(t *testing.T) {
	f := newFixture(t)
	revision, err := f.Store.Write(storage.Manifest, manifest{Format: format + 1}, false)
	f.must(err)
	f.writeNotes(1, "text")
	snapshot, _, err := f.index.Current(t.Context())
	f.must(err)
	defer snapshot.Release()
	if err := f.Audit(t.Context(), snapshot); !errors.Is(err, errNewer) || f.Store.Revision(storage.Manifest) != revision {
		t.Errorf("got %v", err)
	}
}
