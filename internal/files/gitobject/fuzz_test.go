package gitobject

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sindexer/internal/files/gitobject/gittest"
)

// FuzzContent reaches the parsers that lie behind compression, where changed bytes in a file would only fail a checksum.
func FuzzContent(f *testing.F) {
	f.Add([]byte("\x05\x05\x91\x01\x03\x02ab"))
	f.Add([]byte("100644 a\x00" + strings.Repeat("x", 20)))
	f.Add([]byte("tree " + strings.Repeat("ab", 20) + "\ncommitter a <b> 1 +0000\n\ntext"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if result, err := applyDelta([]byte("whole"), data); err == nil && len(result) > 5*len(data) {
			t.Errorf("%d bytes of delta made %d", len(data), len(result))
		}
		r := Repository{hashSize: 20}
		if c, err := r.parseCommit(ID{}, string(data)); err == nil && c.Tree.IsZero() {
			t.Error("a commit has no tree")
		}
		for c := (cursor{rest: data, hashSize: 20}); c.advance() == nil && c.mode != Absent; {
			if len(c.name) == 0 || bytes.ContainsAny(c.name, "/\x00") {
				t.Errorf("a tree holds the name %q", c.name)
			}
		}
	})
}

// FuzzFiles writes bytes over a part of a pack, its index or the references.
func FuzzFiles(f *testing.F) {
	git := gittest.New(f)
	for _, end := range []string{"one", "two", "three"} {
		git.Write("dir/file", strings.Repeat("a line\n", 50)+end)
		git.Commit(end)
	}
	git.Git("gc", "-q")
	gitDir := filepath.Join(git.Dir, ".git")
	files := append(must(filepath.Glob(filepath.Join(gitDir, "objects/pack/*"))), filepath.Join(gitDir, "packed-refs"), filepath.Join(gitDir, "HEAD"))
	for i := range files {
		f.Add(uint8(i), uint16(12), []byte{0xff, 0x60}, "main~1")
	}
	f.Fuzz(func(t *testing.T, which uint8, offset uint16, patch []byte, revision string) {
		path := files[int(which)%len(files)]
		replace := func(data []byte) {
			if os.Chmod(path, 0o600) != nil || os.WriteFile(path, data, 0o600) != nil {
				t.Fatal("cannot write", path)
			}
		}
		data := must(os.ReadFile(path))
		defer replace(bytes.Clone(data))
		copy(data[int(offset)%len(data):], patch)
		replace(data)
		r := must(OpenBare(gitDir))
		defer r.Close()
		from, err := r.Resolve(revision)
		if err != nil {
			return
		}
		for c, err := range r.Log(t.Context(), from) {
			if err != nil {
				return
			}
			changes, _ := r.Changes(t.Context(), c, 10)
			for _, change := range changes {
				_, _ = r.Blob(change.New.ID, 1<<20)
			}
		}
	})
}
