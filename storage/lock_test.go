package storage

import (
	"context"
	"errors"
	"os"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func TestOneWriterAtATime(t *testing.T) {
	store, lock := lockedStore(t)
	done, cancel := context.WithCancel(t.Context())
	cancel()
	if second, err := store.TryLock(); second != nil || err != nil || !store.Locked() || !errors.Is(store.Remove(done), ErrBusy) {
		t.Fatalf("a held lock did not keep others out: %v", err)
	}
	lock.Unlock()
	if store.Locked() || store.Remove(t.Context()) != nil {
		t.Fatal("a free lock kept others out")
	}
	if _, err := os.Stat(store.dir); err == nil {
		t.Error("the folder is still there")
	}
}

func TestAWaitingWriterGoesFirst(t *testing.T) {
	store, lock := lockedStore(t)
	turn := make(chan *Lock)
	go func() {
		next, _ := store.Lock(t.Context())
		turn <- next
	}()
	var wanted time.Time
	for ; wanted.IsZero(); time.Sleep(time.Millisecond) {
		if info, err := os.Stat(store.wantedPath()); err == nil {
			wanted = info.ModTime()
		}
	}
	lock.Unlock()
	if rival, _ := store.TryLock(); rival != nil {
		if rival.Unlock(); time.Since(wanted) < wantedTime {
			t.Error("another writer pushed in")
		}
	}
	(<-turn).Unlock()
	after, err := store.TryLock()
	if after == nil {
		t.Fatal("the lock is still reserved:", err)
	}
	after.Unlock()
}

func TestASlowHolderKeepsShowingSignsOfLife(t *testing.T) {
	t.Parallel()
	store, _ := lockedStore(t)
	if err := os.Chtimes(store.lockPath(), time.Time{}, time.Now().Add(-time.Hour)); err != nil {
		t.Fatal(err)
	}
	for !store.Locked() { // the test's own timeout ends a wait in vain
		time.Sleep(lockPoll)
	}
}

func TestASuspendedHolderIsNotWaitedFor(t *testing.T) {
	store, lock := lockedStore(t)
	lock.stopBeat()
	if err := os.Chtimes(store.lockPath(), time.Time{}, time.Now().Add(-time.Hour)); err != nil {
		t.Fatal(err)
	}
	if _, err := store.Lock(t.Context()); !errors.Is(err, ErrStalled) || store.Locked() {
		t.Errorf("got %v", err)
	}
}

// Removing a store deletes the lock's file, which must not let two writers in.
func TestWritersExcludeEachOtherWhileTheStoreIsRemoved(t *testing.T) {
	store := NewStore(t.TempDir())
	done, cancel := context.WithCancel(t.Context())
	cancel()
	var inside atomic.Int32
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			for range 300 {
				if lock, _ := store.TryLock(); lock != nil {
					holders := inside.Add(1)
					if _, err := store.Write(Manifest, 1, false); err != nil || holders > 1 {
						t.Errorf("%d holders; %v", holders, err)
					}
					inside.Add(-1)
					lock.Unlock()
				}
				_ = store.Remove(done) // it gives up at once if the lock is taken
			}
		})
	}
	group.Wait()
}
