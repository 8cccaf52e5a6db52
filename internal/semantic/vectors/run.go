package vectors

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"sindexer/internal/index/live"
	"sindexer/storage"
)

// stage is how far a run has come.
type stage uint8

const (
	embedding stage = iota
	mirroring
	tidying
)

// run is one stretch of background work on one snapshot.
type run struct {
	*Keeper
	snapshot *live.Snapshot
	started  time.Time
	cancel   context.CancelFunc
	// stores says that the store's lock is held. Otherwise new packs stay in memory.
	stores bool
	// embedded counts the chunks that the model has been asked for, and reused those found elsewhere.
	embedded, reused atomic.Int64

	// The keeper's mutex guards the rest.
	stage stage
	// begun is when embedding began, and found the coverage then.
	begun time.Time
	found Coverage
	// moved is closed, and replaced, when the stage changes or the run ends.
	moved chan struct{}
	// overtaken says that another snapshot needs work, and overdue that a search has waited for this run in vain.
	overtaken, overdue bool
}

// start begins a run for a view. The mutex is held.
func (k *Keeper) start(snapshot *live.Snapshot, v *View, demand Demand) {
	const cheapToRepeat = 2000
	ctx, cancel := context.WithCancel(context.Background())
	r := &run{Keeper: k, snapshot: snapshot, started: time.Now(), cancel: cancel, moved: make(chan struct{})}
	if demand == audit && k.Mirror != nil {
		k.Mirror.unchecked = true
	}
	// Waiting for the lock is what keeps two processes from paying for the same vectors.
	queues := k.isCostly() || k.Mirror != nil || demand == audit || v.Missing > cheapToRepeat
	snapshot.Retain()
	k.run = r
	go r.stopWhenUnwanted(ctx)
	go func() {
		defer cancel()
		defer snapshot.Release()
		err := guarded(func() error { return r.work(ctx, queues) })
		k.mu.Lock()
		defer k.mu.Unlock()
		if ctx.Err() == nil {
			r.conclude(err)
		}
		k.run = nil
		close(r.moved)
		if r.overtaken {
			go k.Retry()
		}
	}()
}

// overtake notes that another snapshot's view may need work. Its vectors go before a slow mirror or a long graph
// build, which are taken up again afterwards. The mutex is held.
func (r *run) overtake(v *View) {
	r.overtaken = r.overtaken || v.Missing > 0 || r.Mirror.lags(v)
	if v.Missing > 0 && r.stage > embedding {
		r.cancel()
	}
}

// stopWhenUnwanted ends retries and waits too, so that nothing is sent long after another process has cleared the index.
func (r *run) stopWhenUnwanted(ctx context.Context) {
	for tick := time.Tick(100 * time.Millisecond); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
			r.shouldContinue(ctx)
		}
	}
}

// shouldContinue reports whether the run is neither cancelled nor unwanted. In the latter case it cancels it.
func (r *run) shouldContinue(ctx context.Context) bool {
	if !r.Wanted() {
		r.cancel()
	}
	return ctx.Err() == nil
}

// advance moves to a later stage, and forgets a failure of an earlier one.
func (r *run) advance(to stage) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.cannotEmbed || to == tidying && r.Mirror != nil {
		r.conclude(nil)
	}
	close(r.moved)
	r.stage, r.moved = to, make(chan struct{})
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

// conclude records how a run ended, and after a failure arranges the next try. The mutex is held.
func (r *run) conclude(err error) {
	const firstPause, longestPause, longestForQueries = time.Second, 10 * time.Minute, 5 * time.Second
	if r.timer != nil {
		r.timer.Stop()
	}
	if r.failure, r.cannotEmbed = err, err != nil && r.stage == embedding; err == nil {
		r.pause, r.retryAt = 0, time.Time{}
		return
	}
	r.pause = min(max(2*r.pause, firstPause), longestPause)
	r.retryAt = time.Now().Add(min(r.pause, longestForQueries))
	r.timer = time.AfterFunc(r.pause, r.Retry)
}

// work goes through the stages. Unless it queues for the store's lock, it does without when another process has it.
func (r *run) work(ctx context.Context, queues bool) error {
	if !r.shouldContinue(ctx) {
		return ctx.Err()
	}
	lock, _ := r.Store.TryLock() // without the lock, new packs stay in memory
	if lock == nil && queues {
		lock, _ = r.Store.Lock(ctx)
	}
	if r.stores = lock != nil; r.stores {
		defer lock.Unlock()
	}
	if err := r.withView(func(v *View) error { return r.fill(ctx, v) }); err != nil || ctx.Err() != nil {
		return err
	}
	if r.Mirror != nil {
		r.advance(mirroring)
		if err := r.withView(func(v *View) error { return r.mirror(ctx, v) }); err != nil {
			return err
		}
	}
	r.advance(tidying)
	if !r.stores { // a graph that cannot be stored would be built by every process
		return r.mergeSmall()
	}
	return r.tidy(ctx)
}

func (r *run) withView(use func(*View) error) error {
	v, err := r.View(context.Background(), r.snapshot, StoredOnly)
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
			file, failure = r.Store.WriteFile(content, r.IsService)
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
	revision, err := save(r.Store, r.packs, r.Mirror.id(), r.IsService)
	if err == nil {
		r.revision = revision
	}
	return err
}

func noPack(*pack) bool { return false }
