// Package origin tells a folder from another one that is later made at the same path, without writing to either.
package origin

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// id tells a file from all earlier ones of its name. Linux gives a freed inode number to the very next file, and
// Windows gives a new file the creation time of a namesake just deleted, so it takes both.
// The device is left out, since its number may change with each mount. The zero id stands for no file.
type id struct {
	Inode uint64 `json:"inode"`
	// Born is in nanoseconds since 1970, or 0 if the file system does not say. Then Handle may stand in for it.
	Born   int64  `json:"born,omitempty"`
	Handle string `json:"handle,omitempty"`
}

// Mark is the stored record of which folder was at a path. The zero Mark fits none.
type Mark struct {
	Folder id `json:"folder"`
	Git    id `json:"git,omitzero"`
	// Entries are some of the folder's own. Where there is no .git, they show whether it was emptied and filled again.
	Entries []entry `json:"entries,omitempty"`
}

type entry struct {
	Name []byte `json:"name"` // which need not be UTF-8
	ID   id     `json:"id"`
}

const maxEntries = 64

// Of returns the mark of a folder.
func Of(dir string) (Mark, error) {
	folder, err := identify(dir)
	if err != nil {
		return Mark{}, &fs.PathError{Op: "identify", Path: dir, Err: err}
	}
	m := Mark{Folder: folder, Git: idIn(dir, ".git")}
	entries, err := os.ReadDir(dir)
	// Folders go first, since they outlast edits. Hidden names are no evidence, since "rm -r *" leaves them.
	for _, folders := range []bool{true, false} {
		for _, e := range entries {
			if e.IsDir() == folders && !strings.HasPrefix(e.Name(), ".") && len(m.Entries) < maxEntries {
				m.Entries = append(m.Entries, entry{[]byte(e.Name()), idIn(dir, e.Name())})
			}
		}
	}
	return m, err
}

func idIn(dir, name string) id {
	found, _ := identify(filepath.Join(dir, name)) // what cannot be identified counts as absent
	return found
}

// Fits reports whether dir is still the marked folder, however its files have been edited.
func (m *Mark) Fits(dir string) bool {
	if folder, err := identify(dir); err != nil || folder != m.Folder {
		return false
	}
	git := idIn(dir, ".git")
	if m.Git != (id{}) {
		return git == m.Git
	}
	if slices.ContainsFunc(m.Entries, func(e entry) bool { return e.ID != id{} && idIn(dir, string(e.Name)) == e.ID }) {
		return true
	}
	// Many editors save by replacing a file, so the same names, all of plain files, are the same project too.
	return git == id{} && !slices.ContainsFunc(m.Entries, func(e entry) bool {
		info, err := os.Lstat(filepath.Join(dir, string(e.Name)))
		return errors.Is(err, fs.ErrNotExist) || err == nil && info.IsDir()
	})
}

// Predates reports whether the marked folder was there at some time, as far as the file system knows.
func (m *Mark) Predates(t time.Time) bool {
	old := func(e entry) bool { return e.ID.Born <= t.UnixNano() }
	return old(entry{ID: m.Folder}) && (old(entry{ID: m.Git}) || slices.ContainsFunc(m.Entries, old))
}
