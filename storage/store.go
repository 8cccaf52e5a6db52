package storage

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	nameBytes       = 16
	segmentSuffix   = ".seg"
	temporarySuffix = ".tmp"
)

func freshName() string { return strings.ToLower(rand.Text()[:nameBytes]) }

// Store is the folder of one index. The folder is made when the store is first locked.
type Store struct{ dir string }

// NewStore returns the store in dir, which need not exist.
func NewStore(dir string) *Store { return &Store{dir: dir} }

// Names returns the names of the stores in a folder, in order.
func Names(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var names []string
	for _, entry := range entries {
		if entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

// WriteFile stores content under a fresh name and maps it; flush makes it outlast a power failure.
// The caller holds the lock.
func (s *Store) WriteFile(content Content, flush bool) (*File, error) {
	path := filepath.Join(s.dir, freshName()+segmentSuffix)
	if err := create(path, flush, func(file io.Writer) error { return writeContent(file, content) }); err != nil {
		return nil, err
	}
	return OpenFile(path)
}

// OpenFile maps the file of that name.
func (s *Store) OpenFile(name string) (*File, error) {
	return OpenFile(filepath.Join(s.dir, filepath.Base(name)))
}

// Sweep removes the files that are not named in keep, and what a dead writer left behind. The caller holds the lock
// and is writing nothing. A file that cannot be removed, as on Windows while it is mapped, waits for a later sweep.
func (s *Store) Sweep(keep []string) {
	entries, _ := os.ReadDir(s.dir)
	for _, entry := range entries {
		suffix := filepath.Ext(entry.Name())
		if (suffix == segmentSuffix || suffix == temporarySuffix) && !slices.Contains(keep, entry.Name()) {
			_ = os.Remove(filepath.Join(s.dir, entry.Name()))
		}
	}
}

// Exists reports whether the store holds an index, whole or not.
func (s *Store) Exists() bool { return s.has(Manifest) || s.has(Identity) }

func (s *Store) has(record Record) bool {
	info, err := os.Stat(filepath.Join(s.dir, string(record)))
	return err == nil && info.Mode().IsRegular() && info.Size() > 0
}

// Files returns the names of the store's files, whether a manifest names them or not.
func (s *Store) Files() (names []string) {
	entries, _ := os.ReadDir(s.dir)
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == segmentSuffix {
			names = append(names, entry.Name())
		}
	}
	return names
}

// Remove deletes the store, if it has a folder, once no other writer is at work.
func (s *Store) Remove(ctx context.Context) error {
	if _, err := os.Stat(s.dir); err != nil {
		return nil
	}
	lock, err := s.Lock(ctx)
	if err != nil {
		return err
	}
	return s.removeAndUnlock(lock)
}

// RemoveRemains deletes the store if it holds no index and no writer is at work, and reports whether it is gone.
func (s *Store) RemoveRemains() bool {
	if _, err := os.Stat(s.dir); err != nil || s.Exists() {
		return errors.Is(err, fs.ErrNotExist)
	}
	lock, _ := s.TryLock()
	if lock != nil && s.Exists() { // a first build has just ended
		lock.Unlock()
		return false
	}
	return lock != nil && s.removeAndUnlock(lock) == nil
}

func (s *Store) removeAndUnlock(lock *Lock) (err error) {
	_ = os.Remove(s.wantedPath()) // a waiting writer may have died
	// Without its records the index is gone, even if Windows keeps files that other processes have mapped.
	for _, record := range []Record{Manifest, Identity} {
		if failure := os.Remove(filepath.Join(s.dir, string(record))); !errors.Is(failure, fs.ErrNotExist) {
			err = errors.Join(err, failure)
		}
	}
	s.Sweep(nil)
	// The lock's file goes while it is held, or it might be the next writer's. Windows refuses that, but it also
	// refuses to remove the next writer's.
	refused := os.Remove(s.lockPath()) != nil
	if lock.Unlock(); refused {
		_ = os.Remove(s.lockPath())
	}
	_ = os.Remove(s.dir)
	return err
}
