package vectors

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"sindexer/internal/index/live"
	"sindexer/internal/semantic/embed"
	"sindexer/storage"
)

// Options say where a keeper's vectors come from and where they go.
type Options struct {
	Store *storage.Store
	Model embed.Model
	// IsService says that the model is a service, so that its vectors are to be saved early, kept long and shared.
	IsService bool
	// IsSlow says the same of a model in this process that takes minutes for a repository. Its work is put in order.
	IsSlow bool
	// Yields keeps such a model to half the workers at a low priority, for a process that has queries to answer.
	Yields bool
	// Accepts, if set, says which files the model may be given.
	Accepts func(path string) bool
	// Others returns the stores of other roots under the same model.
	Others func() []*storage.Store
	// Mirror, if set, gets a copy of every vector and answers for the nearest.
	Mirror  *Mirror
	Workers int
	// Wanted is asked all through the work. It turns false when the index is cleared or its consent withdrawn.
	Wanted func() bool
	// Retry asks for a view of the files as they are: some time after a failure, and after work that edits overtook.
	Retry func()
}

// isCostly reports whether vectors take money or minutes to make again.
func (o *Options) isCostly() bool { return o.IsService || o.IsSlow }

// Keeper computes the vectors that snapshots lack, in the background. It is safe for concurrent use.
type Keeper struct {
	Options
	// trustedUntil is when a service's model is to be checked again. It is nil until this process has checked it.
	trustedUntil atomic.Pointer[time.Time]

	mu       sync.Mutex
	loaded   bool
	revision storage.Revision
	packs    []*pack
	view     *View // the last one made
	viewOf   *live.Snapshot
	run      *run
	closed   bool
	// preferred holds the paths of the files that are to get their vectors next.
	preferred []string

	failure error
	// cannotEmbed says that the failure is not one of the mirror or of tidying, which must not hold new vectors up.
	cannotEmbed bool
	pause       time.Duration // before the next try
	retryAt     time.Time
	timer       *time.Timer
}

// NewKeeper returns a keeper. It reads nothing yet.
func NewKeeper(options Options) *Keeper { return &Keeper{Options: options} }

// Demand says how hard [Keeper.View] tries.
type Demand uint8

// The demands.
const (
	// StoredOnly starts no work.
	StoredOnly Demand = iota
	// CatchUp starts the work that is needed, unless it has just failed, and waits until the vectors are there.
	CatchUp
	// Finish also waits for the mirror, merges and graphs.
	Finish
	// audit also tries right after a failure, and checks what the mirror really holds.
	audit
)

// View returns the vectors of a snapshot, after waiting for missing ones as long as ctx allows. The view may lack some:
// [Keeper.Failure] tells whether that is for a reason other than time. Call it inside [storage.Guard].
func (k *Keeper) View(ctx context.Context, snapshot *live.Snapshot, demand Demand) (*View, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	for tried := false; ; {
		v, err := k.currentView(snapshot)
		if err != nil {
			return nil, err
		}
		if k.run == nil && !tried && k.isDue(v, demand) {
			k.start(snapshot, v, demand)
			tried = true
		}
		r := k.run
		if r != nil && demand != StoredOnly && r.snapshot != snapshot {
			r.overtake(v)
		}
		// After a failure, only the call that tries again waits; after one call has waited in vain, none does.
		hopeful := r != nil && demand == CatchUp && v.Missing > 0 && !r.overdue && (tried || !k.cannotEmbed)
		if ctx.Err() != nil || r == nil || demand < Finish && (!hopeful || r.snapshot == snapshot && r.stage > embedding) {
			retain(v.packs)
			return v, nil
		}
		k.await(ctx, r)
		r.overdue = r.overdue || demand == CatchUp && errors.Is(ctx.Err(), context.DeadlineExceeded)
	}
}

// isDue reports whether work on a view is to start now.
func (k *Keeper) isDue(v *View, demand Demand) bool {
	switch {
	case demand == StoredOnly:
		return false
	case demand == audit, v.Missing > 0 && !k.cannotEmbed:
		return true
	}
	// A failure is tried again even if another process has done the work, so that it is not reported for ever.
	return time.Now().After(k.retryAt) && (k.failure != nil || k.Mirror.lags(v) || k.nextMerge(v) != nil)
}

// await lets go of the mutex until a run moves on or ctx is done.
func (k *Keeper) await(ctx context.Context, r *run) {
	moved := r.moved
	k.mu.Unlock()
	defer k.mu.Lock()
	select {
	case <-moved:
	case <-ctx.Done():
	}
}

// Coverage counts the chunks of a snapshot that have vectors. It starts work as View does, but does not wait.
func (k *Keeper) Coverage(snapshot *live.Snapshot, demand Demand) (Coverage, error) {
	now, stop := context.WithCancel(context.Background())
	stop()
	return k.coverage(now, snapshot, demand)
}

// Audit does all the work that a snapshot needs, checks the mirror too, and waits as long as ctx allows.
func (k *Keeper) Audit(ctx context.Context, snapshot *live.Snapshot) error {
	_, err := k.coverage(ctx, snapshot, audit)
	if errors.Is(err, storage.ErrDamaged) || errors.Is(k.Failure(), storage.ErrDamaged) { // the pack is dropped by now
		_, err = k.coverage(ctx, snapshot, audit)
	}
	return errors.Join(err, k.Failure())
}

func (k *Keeper) coverage(ctx context.Context, snapshot *live.Snapshot, demand Demand) (coverage Coverage, err error) {
	err = storage.Guard(func() error {
		v, err := k.View(ctx, snapshot, demand)
		if err == nil {
			coverage = v.Coverage
			v.Release()
		}
		return err
	})
	return coverage, err
}

// currentView returns the view of a snapshot and the packs as they are stored now. It holds no references.
func (k *Keeper) currentView(snapshot *live.Snapshot) (*View, error) {
	if err := k.adopt(); err != nil {
		return nil, err
	}
	if k.viewOf != snapshot || !slices.Equal(k.view.packs, k.packs) {
		k.view, k.viewOf = newView(&snapshot.Set, k.packs, k.view), snapshot
		k.view.limit(k.Accepts, k.Mirror)
	}
	return k.view, nil
}

// adopt takes over what other processes have stored, and drops damaged packs. Packs in memory stay.
func (k *Keeper) adopt() error {
	if k.closed {
		return live.ErrClosed
	}
	if !k.loaded || k.Store.Revision(storage.Manifest) != k.revision {
		packs, revision, err := load(k.Store, k.packs, k.Mirror.id())
		if err != nil {
			return err
		}
		k.replace(func(p *pack) bool { return p.file.Name() != "" }, packs...)
		k.loaded, k.revision = true, revision
	}
	if damaged := func(p *pack) bool { return !p.file.Intact() }; slices.ContainsFunc(k.packs, damaged) {
		k.replace(damaged)
	}
	return nil
}

// replace drops some packs and adds others. Views keep their own list.
func (k *Keeper) replace(drop func(*pack) bool, added ...*pack) {
	var kept []*pack
	for _, p := range k.packs {
		if drop(p) {
			p.file.Release()
		} else {
			kept = append(kept, p)
		}
	}
	k.packs = slices.Concat(kept, added)
}

// Failure returns why the last work failed, or nil.
func (k *Keeper) Failure() error {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.failure
}

// Busy reports whether vectors are being computed or sent.
func (k *Keeper) Busy() bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.run != nil && k.run.stage < tidying
}

// Cancel stops the work, waits until what is done is stored, and reports whether there was any.
func (k *Keeper) Cancel() bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	r := k.run
	for r != nil && k.run == r {
		r.overtaken = false
		r.cancel()
		k.await(context.Background(), r)
	}
	if k.timer != nil {
		k.timer.Stop()
	}
	return r != nil
}

// Close stops the work and frees the keeper. Views stay valid until they are released.
func (k *Keeper) Close() {
	k.mu.Lock()
	k.closed = true
	k.mu.Unlock()
	k.Cancel()

	k.mu.Lock()
	defer k.mu.Unlock()
	k.replace(func(*pack) bool { return true })
}
