package storage

import (
	"io"
	"os"
	"path/filepath"
)

// Share gives the store a file of another store under the same name, after checking all of it. Since files never
// change, a hard link will do, and either store may then remove its own. Where none can be made, or the other store has
// just removed the file, it is copied. The caller holds the lock.
func (s *Store) Share(f *File) (*File, error) {
	path := filepath.Join(s.dir, f.Name())
	err := Guard(func() error {
		content := f.Content()
		_ = os.Remove(path) // a writer may have died after coming this far
		if os.Link(f.path, path) == nil {
			return nil
		}
		return create(path, false, func(file io.Writer) error { return writeContent(file, content) })
	})
	if err != nil {
		return nil, err
	}
	return OpenFile(path)
}

// Shared reports whether another store has the very same file, so that removing it here would free no space.
func (f *File) Shared() bool { return f.info != nil && links(f.path) > 1 }

// SharedSize is Size for a file that is shared, and otherwise 0.
func (f *File) SharedSize() int64 {
	if f.Shared() {
		return f.Size()
	}
	return 0
}
