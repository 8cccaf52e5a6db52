package export

import (
	"archive/zip"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func export(o Output, content string, verdict error) error {
	file := &File{Path: "a.go", Language: "go", Chunks: []Chunk{{ID: "0123456789abcdef", StartLine: 1, EndLine: 1, Content: content}}}
	return o.Write(slices.Values([]*File{file}), func() error { return verdict })
}

// holds reports whether any file of an export has a text.
func holds(t *testing.T, o Output, text string) (found bool) {
	t.Helper()
	files, top := os.DirFS(filepath.Dir(o.Path)), filepath.Base(o.Path)
	if o.Format == Zip {
		archive, err := zip.OpenReader(o.Path)
		if err != nil {
			t.Fatal(err)
		}
		defer archive.Close()
		files, top = archive, "."
	}
	err := fs.WalkDir(files, top, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(files, name)
		found = found || strings.Contains(string(content), text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestAnExportIsReplacedOnlyOnRequestAndWhole(t *testing.T) {
	for _, format := range []Format{Dir, Zip, JSON} {
		o := Output{Path: filepath.Join(t.TempDir(), "out"), Format: format}
		if err := export(o, "walrus", nil); err != nil || !holds(t, o, "walrus") {
			t.Fatalf("%s: the first export lacks its chunk: %v", format, err)
		}
		if export(o, "otter", nil) == nil || !holds(t, o, "walrus") {
			t.Errorf("%s: overwritten unasked", format)
		}
		o.Overwrite = true
		if export(o, "otter", errors.New("cancelled")) == nil || !holds(t, o, "walrus") {
			t.Errorf("%s: overwritten by a failed export", format)
		}
		if err := export(o, "otter", nil); err != nil || !holds(t, o, "otter") || holds(t, o, "walrus") {
			t.Errorf("%s: not replaced: %v", format, err)
		}
	}
}

func TestABundleWithAUsersFileIsKept(t *testing.T) {
	o := Output{Path: filepath.Join(t.TempDir(), "out"), Format: Dir, Overwrite: true}
	if err := errors.Join(export(o, "walrus", nil), os.WriteFile(filepath.Join(o.Path, "notes.txt"), []byte("mine"), 0o600)); err != nil {
		t.Fatal(err)
	}
	if err := export(o, "otter", nil); err == nil || !strings.Contains(err.Error(), "notes.txt") || !holds(t, o, "mine") {
		t.Errorf("error = %v", err)
	}
}
