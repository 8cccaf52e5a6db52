package history

import (
	"context"
	"path/filepath"
	"strings"
	"sync"

	"sindexer/internal/files/gitobject"
	"sindexer/storage"
)

// format changes whenever the same commits would be stored otherwise.
const format = 1

// stored is a root's history as it is kept on disk.
type stored struct {
	Format int `json:"format"`
	// Prefix leads from the top of the work tree to the root.
	Prefix  string   `json:"prefix"`
	Head    string   `json:"head"`
	Commits []Commit `json:"commits"`
}

// Keeper keeps one root's log in step with HEAD. It reads nothing until a log is first asked for.
// It is safe for concurrent use.
type Keeper struct {
	root  string
	store *storage.Store
	// life ends when the keeper is closed.
	life context.Context
	end  context.CancelFunc

	mu      sync.Mutex
	current stored
	log     *Log
	// reading, if not nil, is closed when the reading that is under way has ended.
	reading chan struct{}
}

// NewKeeper returns the keeper of a root, which has a store to itself.
func NewKeeper(root string, store *storage.Store) *Keeper {
	k := &Keeper{root: root, store: store}
	k.life, k.end = context.WithCancel(context.Background())
	return k
}

// Close stops any reading, and waits for it.
func (k *Keeper) Close() {
	k.end()
	k.mu.Lock()
	reading := k.reading
	k.mu.Unlock()
	if reading != nil {
		<-reading
	}
}

// InUse reports whether a log has been read.
func (k *Keeper) InUse() bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.log != nil
}

// Log returns the log of the commit that is checked out, or nil if there is none. Only files of git that allowed accepts
// are read, if it is set. If ctx ends first, the reading goes on in the background, and the result is the last log, if any.
func (k *Keeper) Log(ctx context.Context, allowed func(path string) bool) *Log {
	const attempts = 2 // the first may find the reading of an earlier HEAD under way
	for attempt := 0; ; attempt++ {
		log, reading := k.start(allowed)
		if reading == nil || attempt == attempts {
			return log
		}
		select {
		case <-reading:
		case <-ctx.Done():
			return log
		}
	}
}

// start returns the last log and, unless that is HEAD's, what to wait for.
func (k *Keeper) start(allowed func(path string) bool) (*Log, <-chan struct{}) {
	repository, err := gitobject.Open(k.root, allowed)
	if err != nil {
		return nil, nil
	}
	head, err := repository.Head()
	if err != nil {
		repository.Close()
		return nil, nil
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if isCurrent := k.current.Head == head.ID.String(); isCurrent || k.life.Err() != nil {
		repository.Close()
		return k.log, nil
	} else if k.reading != nil {
		repository.Close()
		return k.log, k.reading
	}
	k.reading = make(chan struct{})
	go func(last stored) {
		next, err := k.read(repository, head, last)
		repository.Close()
		log := NewLog(next.Commits)
		k.mu.Lock()
		defer k.mu.Unlock()
		if err == nil {
			k.current, k.log = next, log
		}
		close(k.reading)
		k.reading = nil
	}(k.current)
	return k.log, k.reading
}

// read brings a history up to a commit. The store only saves time, so its failures do not count.
func (k *Keeper) read(repository *gitobject.Repository, head *gitobject.Commit, last stored) (stored, error) {
	below, err := filepath.Rel(repository.Top, k.root)
	if err != nil {
		return stored{}, err
	}
	next := stored{Format: format, Prefix: strings.TrimPrefix(filepath.ToSlash(below)+"/", "./"), Head: head.ID.String()}
	if last.Head == "" {
		_, err = k.store.Read(storage.Manifest, &last)
	}
	if err != nil || last.Format != format || last.Prefix != next.Prefix {
		last = stored{}
	} else if last.Head == next.Head {
		return last, nil
	}
	if next.Commits, err = Read(k.life, repository, head, next.Prefix, last.Commits); err != nil {
		return stored{}, err
	}
	if lock, _ := k.store.TryLock(); lock != nil {
		defer lock.Unlock()
		k.store.Sweep(nil)
		_, _ = k.store.Write(storage.Manifest, next, false)
	}
	return next, nil
}
