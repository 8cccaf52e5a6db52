// Package factstore keeps the facts of one root's code, while other processes do the same.
//
// Facts are stored by content in immutable packs, apart from the keyword index, which never waits for them. Nothing
// records which file has which facts: a [Table] joins a snapshot with the packs, and whatever no pack has is parsed. So
// no edit, crash or other process can make facts wrong, and a pack that is lost or damaged only costs time.
package factstore

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"sindexer/internal/index/factpack"
	"sindexer/internal/index/live"
	"sindexer/internal/index/segment"
	"sindexer/storage"
)

// Store holds the facts of one root. It is safe for concurrent use.
type Store struct {
	// disk holds the packs, for as long as owner holds the root's index.
	disk, owner *storage.Store
	index       *live.Index
	shared      *live.Shared
	cache       cache
	// lastCall is when a call last ended, in Unix nanoseconds.
	lastCall atomic.Int64

	// forgetting is held throughout a call of Forget, and forgets counts those.
	forgetting sync.Mutex
	forgets    int

	mu       sync.Mutex
	packs    []*pack
	places   map[factpack.ID]packSlot
	revision storage.Revision // of the manifest that the packs derive from
	// rejected names the packs that were found damaged, which must not come back from another checkout.
	rejected []string
	// joined remembers where the files of the last table's segments lie.
	joined map[*segment.Segment]*joinedSegment

	job     *job
	cancels int // counts the calls of Cancel
	closed  bool

	// followed is the snapshot of the last call of Follow, which is only compared, and follower its timer.
	followed *live.Snapshot
	follower *time.Timer
	// catchingUp says that a follower is at work, and again that another has come meanwhile.
	catchingUp, again bool
}

// pack is a pack while a store has it.
type pack struct {
	*factpack.Pack
	retired bool
}

// packSlot is where a file's facts lie. It is zero if no pack has them.
type packSlot struct {
	pack   *pack
	number int
}

// Open returns the facts of an index, which are kept on disk while owner holds that index. It reads nothing yet.
func Open(index *live.Index, disk, owner *storage.Store, shared *live.Shared) *Store {
	return &Store{disk: disk, owner: owner, index: index, shared: shared, places: map[factpack.ID]packSlot{}}
}

// Table returns the facts of a snapshot, after parsing the files whose facts no pack has. If ctx ends first, or files
// have changed, the table lacks some. Whole says that the snapshot covers its root, so that other facts are unused.
func (s *Store) Table(ctx context.Context, snapshot *live.Snapshot, whole bool) (*Table, error) {
	for {
		before := s.awaitForget()
		t, err := s.table(ctx, snapshot, whole)
		if err != nil || len(t.missing) == 0 || ctx.Err() != nil || s.awaitForget() == before {
			return t, err
		}
		t.Release() // a rebuild has stopped the job, but the question still wants its answer
	}
}

// awaitForget waits for a call of Forget that is under way, and returns how many there have been.
func (s *Store) awaitForget() int {
	s.forgetting.Lock()
	defer s.forgetting.Unlock()
	return s.forgets
}

// table is Table, but gives up when the work is stopped for any reason.
func (s *Store) table(ctx context.Context, snapshot *live.Snapshot, whole bool) (*Table, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	// Another process may sweep a pack just after a job has counted on it.
	const attempts = 3
	cancels := s.cancels
	for jobs, own := 0, (*job)(nil); ; {
		if s.closed {
			return nil, live.ErrClosed
		} else if own != nil && own.hasFilled() && own.failure != nil {
			return nil, own.failure
		}
		s.adopt()
		t := s.join(snapshot)
		if own != nil && own.hasFilled() {
			t.Stale = own.stale
		}
		if len(t.missing) == 0 || ctx.Err() != nil || len(t.Stale) > 0 || jobs == attempts || s.cancels != cancels {
			return t, nil
		}
		var next <-chan struct{}
		if s.job == nil {
			own, jobs = s.start(t, whole), jobs+1
			next = own.filled
		} else {
			next = s.job.done
		}
		t.Release()
		s.mu.Unlock()
		select {
		case <-next:
		case <-ctx.Done():
		}
		s.mu.Lock()
	}
}

// Stored returns those facts of a snapshot that need no parsing.
func (s *Store) Stored(snapshot *live.Snapshot) (*Table, error) {
	ended, end := context.WithCancel(context.Background())
	end()
	return s.table(ended, snapshot, false)
}

// followPause lets the call that changed the index answer first, and gathers a burst of edits into one pack.
const followPause = 200 * time.Millisecond

// Follow has the facts catch up with the index in the background, once that has stopped changing. It does nothing if
// its last call had the same snapshot, which may be nil for one that is not known.
func (s *Store) Follow(snapshot *live.Snapshot) {
	s.lastCall.Store(time.Now().UnixNano())
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed || snapshot != nil && snapshot == s.followed {
		return
	}
	s.stopFollower()
	cancels := s.cancels
	s.followed, s.follower = snapshot, time.AfterFunc(followPause, func() { s.catchUp(cancels) })
}

func (s *Store) stopFollower() {
	if s.follower != nil {
		s.follower.Stop()
	}
}

// catchUp stores the facts of the index as it is when its jobs have ended, unless that is cancelled meanwhile.
func (s *Store) catchUp(cancels int) {
	whole := s.index.Wait()
	s.mu.Lock()
	wanted := whole && s.cancels == cancels && !s.catchingUp
	if s.again = s.catchingUp; wanted {
		s.catchingUp = true
	}
	s.mu.Unlock()
	for wanted {
		// The next call that needs the facts meets any failure again.
		if snapshot, err := s.index.Snapshot(); err == nil {
			if t, err := s.table(context.Background(), snapshot, true); err == nil {
				t.Release()
			}
			snapshot.Release()
		}
		s.mu.Lock()
		wanted = s.again && s.cancels == cancels
		s.catchingUp, s.again = wanted, false
		s.mu.Unlock()
	}
}

// Cancel stops the work on facts, and waits until it has stored what it had done.
func (s *Store) Cancel() {
	s.mu.Lock()
	j := s.job
	s.cancels++
	s.stopFollower()
	s.mu.Unlock()
	if j != nil {
		j.cancel()
		<-j.done
	}
}

// Close stops the work and frees the store. Tables stay valid until they are released.
func (s *Store) Close() {
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()
	s.Cancel()

	s.mu.Lock()
	defer s.mu.Unlock()
	s.retire(func(*pack) bool { return true })
	s.joined, s.followed = nil, nil
}

func (s *Store) add(opened *factpack.Pack) {
	p := &pack{Pack: opened}
	s.packs = append(s.packs, p)
	s.enter(p)
}

// enter gives each content that has no place yet its place in a pack.
func (s *Store) enter(p *pack) {
	for number, id := range p.IDs {
		if _, known := s.places[id]; !known {
			s.places[id] = packSlot{p, number}
		}
	}
}

// retire lets go of some packs.
func (s *Store) retire(chosen func(*pack) bool) {
	var kept []*pack
	for _, p := range s.packs {
		if p.retired = chosen(p); !p.retired {
			kept = append(kept, p)
			continue
		}
		for _, id := range p.IDs {
			if s.places[id].pack == p {
				delete(s.places, id)
			}
		}
		p.Storage.Release()
	}
	s.packs = kept
}
