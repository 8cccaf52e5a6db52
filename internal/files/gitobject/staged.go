package gitobject

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"

	"sindexer/internal/files/gitindex"
	"sindexer/internal/files/walk"
)

// Stage is git's index, which spares reading the files that have not changed since git last hashed them.
type Stage struct {
	repository *Repository
	records    map[string]*gitindex.Record
	written    int64
}

// Stage reads the work tree's index. Without one, nothing is staged.
func (r *Repository) Stage() (*Stage, error) {
	const maxIndexSize = 1 << 30
	info, err := os.Stat(filepath.Join(r.gitDir, "index"))
	s := &Stage{repository: r}
	if err == nil {
		s.written = info.ModTime().UnixNano()
		s.records, err = gitindex.ReadRecords(func(name string) ([]byte, error) {
			return r.readFile(filepath.Join(r.gitDir, name), maxIndexSize)
		}, r.hashSize)
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return s, err
}

// Staged returns what is staged for a path, or the zero ID.
func (s *Stage) Staged(file string) ID {
	if record := s.records[file]; record != nil {
		return newID(record.Hash)
	}
	return ID{}
}

// IsSparse reports whether a sparse checkout leaves a path out.
func (s *Stage) IsSparse(file string) bool {
	for record := s.records[file]; file != "."; record = s.records[file+"/"] {
		if record != nil {
			return record.Sparse
		}
		file = path.Dir(file)
	}
	return false
}

// Current returns the blob that git would make of a file, if its status is still the one that was staged, and
// otherwise the zero ID. It saves a system call if it is given the file's [walk.File.Stamp].
func (s *Stage) Current(file string, stamp uint64) ID {
	record := s.records[file]
	// A file that was staged in the instant of its last edit could have been edited again within that instant.
	if record == nil || record.Unsettled || record.Modified >= s.written {
		return ID{}
	}
	if stamp != walk.Stamp(int64(record.Size), record.Modified, record.Changed, uint64(record.Inode)) {
		size, modified, changed, err := walk.Stat(s.repository.Top, file)
		// On Windows git records the time of creation in place of that of the last change.
		if err != nil || uint32(size) != record.Size || modified != record.Modified || changed != record.Changed && runtime.GOOS != "windows" {
			return ID{}
		}
	}
	return newID(record.Hash)
}
