package vectors

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"sindexer/pipeline/live"
	"sindexer/storage"
)

// run is one stretch of background work on one snapshot: embed, mirror, tidy.
type run struct {
	*Keeper
	snapshot *live.Snapshot
	// stores says that the store's lock is held. Otherwise new packs stay in memory.
	stores bool

	cancel context.CancelFunc
	// filled is closed when nothing but tidying is left, and done when the run has ended.
	filled, done chan struct{}
}

func (r *run) isFilled() bool {
	select {
	case <-r.filled:
		return true
	default:
		return false
	}
}

func (k *Keeper) start(snapshot *live.Snapshot, thorough bool) {
	ctx, cancel := context.WithCancel(context.Background())
	r := &run{Keeper: k, snapshot: snapshot, cancel: cancel, filled: make(chan struct{}), done: make(chan struct{})}
	snapshot.Retain()
	k.run = r
	go func() {
		defer cancel()
		defer snapshot.Release()
		markFilled := sync.OnceFunc(func() { close(r.filled) })
		err := guarded(func() error { return r.work(ctx, thorough, markFilled) })
		k.mu.Lock()
		defer k.mu.Unlock()
		if ctx.Err() == nil {
			k.conclude(err)
		}
		k.run = nil
		markFilled()
		close(r.done)
	}()
}

// guarded runs work that reads mapped files on a goroutine of its own, where a panic would end the process.
func guarded(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("embedding failed unexpectedly: %v", cause)
		}
	}()
	return storage.Guard(work)
}

// conclude records how a run ended, and after a failure arranges the next try.
func (k *Keeper) conclude(err error) {
	const firstPause, longestPause, longestForQueries = time.Second, 10 * time.Minute, 5 * time.Second
	if k.failure = err; err == nil || errors.Is(err, errUnwanted) {
		k.failure, k.pause, k.retryAt = nil, 0, time.Time{}
		return
	}
	k.pause = min(max(2*k.pause, firstPause), longestPause)
	k.retryAt = time.Now().Add(min(k.pause, longestForQueries))
	if k.timer != nil {
		k.timer.Stop()
	}
	if !k.closed {
		k.timer = time.AfterFunc(k.pause, k.Retry)
	}
}

var errUnwanted = errors.New("the vectors are no longer wanted")

func (r *run) work(ctx context.Context, thorough bool, markFilled func()) error {
	if !r.Wanted() {
		return errUnwanted
	}
	// Waiting for the lock is what keeps two processes from paying for the same vectors.
	lock, err := r.Store.Lock(ctx)
	if r.stores = err == nil; r.stores {
		defer lock.Unlock()
	} else if ctx.Err() != nil {
		return err
	}
	if err := r.withView(func(v *View) error { return r.fill(ctx, v) }); err != nil {
		return err
	}
	if r.Mirror != nil {
		if err := r.withView(func(v *View) error { return r.mirror(ctx, v, thorough) }); err != nil {
			return err
		}
	}
	r.mu.Lock()
	r.conclude(nil)
	r.mu.Unlock()
	markFilled()
	return r.tidy(ctx)
}

func (r *run) withView(use func(*View) error) error {
	v, err := r.View(context.Background(), r.snapshot, Look)
	if err != nil {
		return err
	}
	defer v.Release()
	return use(v)
}

// publish puts a new pack, if it has rows, in the place of some old ones. If it cannot be stored it stays in memory.
func (r *run) publish(b *packBuilder, replaces func(*pack) bool) error {
	var added []*pack
	var failure error
	if len(b.keys) > 0 {
		content, info := b.encode()
		var file *storage.File
		if r.stores {
			file, failure = r.Store.WriteFile(content, r.Costly)
		}
		if file == nil {
			file = storage.InMemory(content)
		}
		p, err := openPack(file, info)
		if err != nil {
			return err
		}
		p.mirrored, added = b.mirrored.Clone(), append(added, p)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.replace(replaces, added...)
	if failure != nil {
		r.stores = false // a manifest without the new pack would let the ones it replaces be swept away
		return fmt.Errorf("cannot store vectors: %w", failure)
	}
	return r.commit()
}

func (r *run) commit() error {
	if !r.stores {
		return nil
	}
	revision, err := save(r.Store, r.packs, r.Mirror.id())
	if err == nil {
		r.revision = revision
	}
	return err
}

func noPack(*pack) bool { return false }
