package live

import (
	"context"
	"errors"
	"time"

	"sindexer/pipeline/walk"
	"sindexer/storage"
)

const (
	// joinPatience is how long a query waits for a large job that was running before it came.
	joinPatience = 2 * time.Second
	// stallTime is how long another process may hold the lock without storing anything before it is given up on.
	stallTime = 10 * time.Second
)

// ErrClosed says that the index was closed, or cleared, during the call.
var ErrClosed = errors.New("the index was closed")

// errLeftToOther says that the work is large and that another process is at it.
var errLeftToOther = errors.New("left to another process")

// Current returns a snapshot that holds every edit finished before the call. If the work outlasts the patience or is
// cancelled, the snapshot holds what is done, and missing is the number of files that it does not cover.
func (ix *Index) Current(ctx context.Context) (snapshot *Snapshot, missing int, err error) {
	arrived := ix.scans.Load()
	patient, stop := ix.shared.WithPatience(ctx)
	defer stop()

	ix.mu.Lock()
	defer ix.mu.Unlock()
	if ix.shared.Patience > 0 && len(ix.runningJobs(func(j *job) bool { return j.purpose == catchUp && j.heavy })) > 0 {
		patient, stop = context.WithTimeout(patient, joinPatience)
		defer stop()
	}
	if missing, err = ix.catchUp(ctx, patient, ix.scans.Load() > arrived); err != nil {
		return nil, 0, err
	}
	if snapshot, err = ix.takeSnapshot(); err != nil || missing > 0 {
		return snapshot, missing, err
	}
	// Without a bound on patience the process may exit after this call, so the upkeep cannot be left for later.
	if upkeep := ix.maintain(ix.shared.Patience > 0); upkeep != nil && ix.shared.Patience == 0 {
		_ = ix.await(ctx, []*job{upkeep}, nil) // the answer is right without it
	}
	return snapshot, 0, nil
}

// catchUp looks at the tree, unless another call has looked since this one arrived, and waits for the jobs that follow.
func (ix *Index) catchUp(ctx, patient context.Context, looked bool) (missing int, err error) {
	for {
		if !looked || !ix.settled || len(ix.recheck) > 0 {
			err = ix.sync(ctx, true)
		}
		for errors.Is(err, errLeftToOther) && patient.Err() == nil {
			stalled := ix.awaitOtherWriter(patient)
			err = ix.sync(ctx, !stalled)
		}
		if err != nil && !errors.Is(err, errLeftToOther) {
			return 0, err
		}
		upsets := ix.upsets
		err = errors.Join(ix.await(patient, ix.runningJobs(func(j *job) bool { return j.purpose == catchUp }), nil), ctx.Err())
		switch {
		case ix.closed:
			return 0, ErrClosed
		case err != nil || patient.Err() != nil:
			return ix.outstanding(), err
		case ix.upsets == upsets:
			return ix.missing, nil
		}
		looked = true
	}
}

// sync looks at the store and the tree, and starts the work that makes the index match the tree.
// If mayDefer is set, large work is left to another process that holds the lock.
func (ix *Index) sync(ctx context.Context, mayDefer bool) error {
	if ix.closed {
		return ErrClosed
	}
	defer ix.unlock()
	for {
		ix.adopt()
		listing, err := ix.list(ctx)
		if err != nil {
			return ix.fail(ctx, err)
		}
		p := ix.compare(listing, false)
		if len(p.tasks) == 0 && len(p.gone) == 0 && ix.missing == 0 && !ix.wantsSaving() {
			ix.settled, ix.failure = true, nil
			return nil
		}
		hadLock := ix.lock != nil
		if err := ix.acquire(); errors.Is(err, errContended) && mayDefer && p.weight > heavyWeight {
			ix.missing = len(p.tasks)
			return errLeftToOther
		}
		if !hadLock && ix.lock != nil && ix.store.Revision(storage.Manifest) != ix.revision {
			ix.lookAgain(listing) // another process stored something just now
			continue
		}
		ix.unsaved = ix.unsaved || ix.missing > 0
		ix.settled, ix.failure, ix.missing = true, nil, 0
		ix.carryOut(p)
		return nil
	}
}

// lookAgain makes the next listing cover all that this one did.
func (ix *Index) lookAgain(listing walk.Listing) {
	ix.settled, ix.recheck = !listing.Full, append(ix.recheck, listing.Scopes...)
}

// fail records an error for the status, unless it comes from the caller giving up.
func (ix *Index) fail(ctx context.Context, err error) error {
	if ctx.Err() == nil {
		ix.failure = err
	}
	return err
}

// awaitOtherWriter waits, without the mutex, until the store's lock is free or ctx is done, or else reports a stall.
func (ix *Index) awaitOtherWriter(ctx context.Context) (stalled bool) {
	ix.mu.Unlock()
	defer ix.mu.Lock()
	revision, since := ix.store.Revision(storage.Manifest), time.Now()
	for ix.store.Locked() {
		if now := ix.store.Revision(storage.Manifest); now != revision {
			revision, since = now, time.Now()
		} else if time.Since(since) > stallTime {
			return true
		}
		select {
		case <-ctx.Done():
			return false
		case <-time.After(storage.LockPoll):
		}
	}
	return false
}

// await waits, without the mutex, until the jobs have ended or ctx is done, and calls tick meanwhile if it is set.
// It returns the failure of a job, if any.
func (ix *Index) await(ctx context.Context, jobs []*job, tick func()) error {
	if len(jobs) == 0 {
		return nil
	}
	ix.mu.Unlock()
	defer ix.mu.Lock()
	var ticks <-chan time.Time
	if tick != nil {
		ticker := time.NewTicker(100 * time.Millisecond)
		defer ticker.Stop()
		ticks = ticker.C
	}
	for len(jobs) > 0 {
		select {
		case <-ctx.Done():
			return nil
		case <-ticks:
			tick()
		case <-jobs[0].done:
			if err := jobs[0].failure; err != nil {
				return err
			}
			jobs = jobs[1:]
		}
	}
	return nil
}
