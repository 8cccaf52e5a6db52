package live

import (
	"context"
	"errors"
	"slices"
	"time"

	"sindexer/internal/files/walk"
	"sindexer/storage"
)

// joinPatience is how long a query waits for large work that an earlier call has already waited for.
const joinPatience = 2 * time.Second

// ErrClosed says that the index was closed, or cleared, during the call.
var ErrClosed = errors.New("the index was cleared or closed during the call; try again")

// errWaitForOther says that the work is large and that another process is at it.
var errWaitForOther = errors.New("waiting for another process")

// lockPolicy says what becomes of large work while another process holds the lock.
type lockPolicy uint8

const (
	waitForOther lockPolicy = iota
	leaveToOther            // only deletions and edits of indexed files are dealt with here
	workAlone
)

// Current returns a snapshot that holds every edit finished before the call. If the work outlasts the patience or is
// cancelled, the snapshot holds what is done, and missing is the number of files that it does not cover.
func (ix *Index) Current(ctx context.Context) (snapshot *Snapshot, missing int, err error) {
	arrived := ix.scans.Load()
	patient, stop := ix.shared.WithPatience(ctx)
	defer stop()

	ix.mu.Lock()
	defer ix.mu.Unlock()
	large := ix.runningJobs(func(j *job) bool { return j.purpose == catchUp && j.heavy })
	if ix.shared.Patience > 0 && (len(large) > 0 || ix.leftToOther) {
		patient, stop = context.WithTimeout(patient, joinPatience)
		defer stop()
	}
	if missing, err = ix.catchUp(ctx, patient, ix.scans.Load() > arrived); err != nil {
		return nil, 0, err
	}
	if snapshot, err = ix.takeSnapshot(); err != nil || missing > 0 {
		return snapshot, missing, err
	}
	// With no Patience set, as on the command line, the process may exit after this call, so the upkeep cannot be left for later.
	if upkeep := ix.maintain(ix.shared.Patience > 0); upkeep != nil && ix.shared.Patience == 0 {
		_ = ix.await(ctx, []*job{upkeep}, nil) // the answer is right without it
	}
	return snapshot, 0, nil
}

// catchUp looks at the tree, unless another call has looked since this one arrived, and waits for the jobs that follow.
func (ix *Index) catchUp(ctx, patient context.Context, looked bool) (missing int, err error) {
	for ; ; looked = true {
		if !looked || !ix.planned || len(ix.recheck) > 0 {
			if err := ix.syncInTurn(ctx, patient); err != nil {
				return 0, err
			}
		}
		invalidations, jobs := ix.invalidations, ix.runningJobs(func(j *job) bool { return j.purpose == catchUp })
		err = errors.Join(ix.awaitCatchUp(ctx, patient, jobs), ctx.Err())
		givenUp := err != nil || patient.Err() != nil || slices.ContainsFunc(jobs, func(j *job) bool { return j.stopped })
		switch {
		case ix.closed:
			return 0, ErrClosed
		case givenUp && ix.invalidations != invalidations:
			return ix.outstanding() + len(ix.recheck), err
		case givenUp:
			return ix.outstanding(), err
		case ix.invalidations == invalidations:
			return ix.missing, nil
		}
	}
}

// awaitCatchUp waits for jobs. If waiting for another process has used up the time, edited files get a little more.
func (ix *Index) awaitCatchUp(ctx, patient context.Context, jobs []*job) error {
	if ix.leftToOther {
		var stop context.CancelFunc
		patient, stop = context.WithTimeout(ctx, joinPatience)
		defer stop()
	}
	return ix.await(patient, jobs, nil)
}

// syncInTurn syncs, after waiting for another process that is at the same large work.
func (ix *Index) syncInTurn(ctx, patient context.Context) error {
	for share := waitForOther; ; {
		if err := ix.sync(ctx, share); !errors.Is(err, errWaitForOther) {
			return err
		}
		if err := ix.awaitOtherWriter(patient); errors.Is(err, storage.ErrStalled) {
			share = workAlone
		} else if err != nil {
			share = leaveToOther
		}
	}
}

// sync looks at the store and the tree, and starts the work that makes the index match the tree.
func (ix *Index) sync(ctx context.Context, share lockPolicy) error {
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
		if p.empty() && ix.missing == 0 && !ix.wantsSaving() {
			ix.markPlanned()
			return nil
		}
		hadLock := ix.lock != nil
		if err := ix.acquire(); errors.Is(err, storage.ErrBusy) && share != workAlone && p.weight > heavyWeight {
			return ix.deferToLockHolder(p, share)
		}
		if !hadLock && ix.lock != nil && ix.store.Revision(storage.Manifest) != ix.revision {
			ix.rescanLater(listing) // another process stored something just now
			continue
		}
		ix.unsaved = ix.unsaved || ix.missing > 0
		ix.markPlanned()
		ix.execute(p)
		return nil
	}
}

// markPlanned records that every difference that the last scan found has a job.
func (ix *Index) markPlanned() {
	ix.planned, ix.failure, ix.missing, ix.leftToOther = true, nil, 0, false
}

// deferToLockHolder leaves a large plan to the process that holds the lock.
func (ix *Index) deferToLockHolder(p plan, share lockPolicy) error {
	if ix.missing = len(p.tasks); share == waitForOther {
		return errWaitForOther
	}
	edits := plan{gone: p.gone}
	for _, t := range p.tasks {
		if t.indexed != 0 && edits.weight+weightOf(t.Size) <= heavyWeight {
			edits.add(t)
		}
	}
	ix.missing, ix.leftToOther = len(p.tasks)-len(edits.tasks), true
	ix.execute(edits)
	return nil
}

// rescanLater makes the next listing cover all that this one did.
func (ix *Index) rescanLater(listing walk.Listing) {
	ix.planned, ix.recheck = !listing.Full, append(ix.recheck, listing.Scopes...)
}

// fail records an error for the status, unless it comes from the caller giving up.
func (ix *Index) fail(ctx context.Context, err error) error {
	if ctx.Err() == nil {
		ix.failure = err
	}
	return err
}

// awaitOtherWriter is [storage.Store.AwaitUnlock] without the mutex.
func (ix *Index) awaitOtherWriter(ctx context.Context) error {
	ix.mu.Unlock()
	defer ix.mu.Lock()
	defer ix.logWait(time.Now())
	return ix.store.AwaitUnlock(ctx)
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
