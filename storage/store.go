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
	"time"

	"github.com/gofrs/flock"
)

const (
	nameBytes       = 16
	segmentSuffix   = ".seg"
	temporarySuffix = ".tmp"
	lockName        = "lock"
	// LockPoll is a fitting pause between tries for a lock.
	LockPoll = 20 * time.Millisecond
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

// Lock is the right to write a store. The system takes it back when its process dies.
type Lock struct{ file *flock.Flock }

// TryLock takes the store's lock. It returns no lock and no error if another writer has it.
func (s *Store) TryLock() (*Lock, error) {
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return nil, err
	}
	file := flock.New(filepath.Join(s.dir, lockName))
	if taken, err := file.TryLock(); !taken {
		return nil, err
	}
	return &Lock{file}, nil
}

// Lock waits for the store's lock until ctx is done.
func (s *Store) Lock(ctx context.Context) (*Lock, error) {
	for {
		if lock, err := s.TryLock(); lock != nil || err != nil {
			return lock, err
		}
		select {
		case <-ctx.Done():
			return nil, errors.New("another process is writing this index; try again when it has finished")
		case <-time.After(LockPoll):
		}
	}
}

// Unlock gives the lock up.
func (l *Lock) Unlock() { _ = l.file.Unlock() } // closing its file frees the lock whatever else fails

// Locked reports whether a writer is at work. It creates nothing.
func (s *Store) Locked() bool {
	file := flock.New(filepath.Join(s.dir, lockName), flock.SetFlag(os.O_RDONLY))
	defer file.Close()
	taken, err := file.TryRLock()
	return err == nil && !taken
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
func (s *Store) Exists() bool { return s.Revision(Manifest) != "" || s.Revision(Identity) != "" }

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
	// Without its records the index is gone, even if Windows keeps files that other processes have mapped.
	for _, record := range []Record{Manifest, Identity} {
		if failure := os.Remove(filepath.Join(s.dir, string(record))); !errors.Is(failure, fs.ErrNotExist) {
			err = errors.Join(err, failure)
		}
	}
	s.Sweep(nil)
	lock.Unlock()
	_ = os.Remove(filepath.Join(s.dir, lockName))
	_ = os.Remove(s.dir)
	return err
}
