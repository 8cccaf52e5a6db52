package storage

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// The holder of a lock keeps touching its file, so that others can tell a slow writer from a suspended one.
const (
	lockName  = "lock"
	lockPoll  = 20 * time.Millisecond
	beatPause = time.Second
	stallTime = 10 * time.Second
)

// A writer that waits keeps touching another file, and those that need not write stand back while that is fresh.
// Otherwise a few busy processes could keep it out for ever.
const (
	wantedName = "wanted"
	wantedTime = time.Second
)

// Reasons why a lock was not to be had.
var (
	ErrBusy    = errors.New("another process is writing this index; try again when it has finished")
	ErrStalled = errors.New("another process is writing this index but seems to be suspended; resume it or end it")
)

// Lock is the right to write a store. The system takes it back when its process dies.
type Lock struct {
	file     *flock.Flock
	stopBeat context.CancelFunc
}

func (s *Store) lockPath() string { return filepath.Join(s.dir, lockName) }

func (s *Store) wantedPath() string { return filepath.Join(s.dir, wantedName) }

// TryLock takes the store's lock. It returns no lock and no error if another writer has it or is waiting for it.
func (s *Store) TryLock() (*Lock, error) {
	if info, err := os.Stat(s.wantedPath()); err == nil && time.Since(info.ModTime()).Abs() < wantedTime {
		return nil, nil
	}
	return s.lockIfFree()
}

func (s *Store) lockIfFree() (lock *Lock, err error) {
	const tries = 5 // another process may be removing the store
	for range tries {
		if lock, err = s.lockOnce(); !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	return lock, err
}

func (s *Store) lockOnce() (*Lock, error) {
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return nil, err
	}
	file := flock.New(s.lockPath())
	if taken, err := file.TryLock(); !taken {
		return nil, err
	}
	held, err := file.Stat()
	if named, _ := os.Stat(s.lockPath()); err == nil && !os.SameFile(held, named) {
		err = &fs.PathError{Op: "lock", Path: s.lockPath(), Err: fs.ErrNotExist} // a removed file keeps nobody out
	}
	if err != nil {
		return nil, errors.Join(err, file.Unlock())
	}
	beating, stop := context.WithCancel(context.Background())
	s.heartbeat(beating)
	return &Lock{file, stop}, nil
}

// heartbeat touches the lock's file, now and until ctx is done.
func (s *Store) heartbeat(ctx context.Context) {
	if ctx.Err() == nil {
		_ = os.Chtimes(s.lockPath(), time.Time{}, time.Now()) // a holder that cannot write is not worth waiting for
		time.AfterFunc(beatPause, func() { s.heartbeat(ctx) })
	}
}

// Lock waits for the store's lock. It gives up as [Store.AwaitUnlock] does.
func (s *Store) Lock(ctx context.Context) (*Lock, error) {
	defer os.Remove(s.wantedPath()) // any other writer that waits makes it again
	for waited := false; ; waited = true {
		if lock, err := s.lockIfFree(); lock != nil || err != nil {
			return lock, err
		}
		if waited && s.stalled() {
			return nil, ErrStalled
		}
		_ = os.WriteFile(s.wantedPath(), []byte("\n"), 0o600) // without it, only the precedence is lost
		if !pause(ctx) {
			return nil, ErrBusy
		}
	}
}

// pause waits for the next poll, which also gives a new holder time for its first heartbeat, unless ctx is done first.
func pause(ctx context.Context) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(lockPoll):
		return true
	}
}

// AwaitUnlock waits until the lock is free. It returns ErrBusy once ctx is done, and ErrStalled if the holder shows
// no sign of life.
func (s *Store) AwaitUnlock(ctx context.Context) error {
	for pause(ctx) {
		if !s.held() {
			return nil
		}
		if s.stalled() {
			return ErrStalled
		}
	}
	return ErrBusy
}

// Unlock gives the lock up.
func (l *Lock) Unlock() {
	l.stopBeat()
	_ = l.file.Unlock() // closing its file frees the lock whatever else fails
}

// Locked reports whether a writer is at work. It creates nothing.
func (s *Store) Locked() bool { return s.held() && !s.stalled() }

func (s *Store) held() bool {
	file := flock.New(s.lockPath(), flock.SetFlag(os.O_RDONLY))
	defer file.Close()
	taken, err := file.TryRLock()
	return err == nil && !taken
}

func (s *Store) stalled() bool {
	info, err := os.Stat(s.lockPath())
	return err == nil && time.Since(info.ModTime()).Abs() > stallTime
}
