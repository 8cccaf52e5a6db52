package live

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"sindexer/storage"
)

// site is a root and its store, both temporary.
type site struct {
	*testing.T
	root, dir string
}

func newSite(t *testing.T) site {
	t.Parallel()
	root, err := filepath.EvalSymlinks(t.TempDir())
	s := site{t, root, t.TempDir()}
	s.must(err)
	s.write("old.txt", "first")
	return s
}

func (s site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s site) write(name, text string) {
	s.must(os.WriteFile(filepath.Join(s.root, name), []byte(text), 0o600))
}

// heavyFiles is how many files addHeavyWork adds.
const heavyFiles = heavyWeight/DefaultMaxFileSize + 1

// addHeavyWork adds files that count as large work, but are binary and so take no time.
func (s site) addHeavyWork() {
	for i := range heavyFiles {
		name := fmt.Sprint(i, ".bin")
		s.write(name, "")
		s.must(os.Truncate(filepath.Join(s.root, name), DefaultMaxFileSize))
	}
}

// open returns the index as a new process would have it.
func (s site) open(patience time.Duration) *Index {
	ix := Open(s.root, storage.NewStore(s.dir), &Shared{Workers: 2, Watch: true, Patience: patience, Heavy: make(chan struct{}, 1)})
	s.Cleanup(ix.Close)
	return ix
}

// holdLock acts as another writer, whose last sign of life is at the given time.
func (s site) holdLock(lastBeat time.Time) (unlock func()) {
	lock := flock.New(filepath.Join(s.dir, "lock"))
	s.must(lock.Lock())
	s.must(os.Chtimes(lock.Path(), time.Time{}, lastBeat))
	unlock = func() { _ = lock.Unlock() }
	s.Cleanup(unlock)
	return unlock
}

// holdLiveLock acts as another writer that is at work.
func (s site) holdLiveLock() (unlock func()) {
	lock, err := storage.NewStore(s.dir).Lock(s.Context())
	s.must(err)
	s.Cleanup(lock.Unlock)
	return lock.Unlock
}

// expect checks what a query sees, once the jobs that it starts have ended: "path=text" for each text file.
func (s site) expect(ix *Index, wantMissing int, want ...string) {
	s.Helper()
	snapshot, _, err := ix.Current(s.Context())
	s.must(err)
	snapshot.Release()
	ix.Wait()
	report, err := ix.Report(s.Context(), false)
	s.must(err)
	defer report.Snapshot.Release()
	var got []string
	for at, file := range report.Snapshot.Files {
		if file.Skip == "" {
			got = append(got, file.Path+"="+string(report.Snapshot.Texts().Whole(at)))
		}
	}
	if slices.Sort(got); report.Missing != wantMissing || !slices.Equal(got, want) {
		s.Fatalf("got %q with %d missing, want %q with %d", got, report.Missing, want, wantMissing)
	}
}

func (s site) update(ix *Index, request Request) Outcome {
	s.Helper()
	outcome, err := ix.Update(s.Context(), request)
	s.must(err)
	return outcome
}

func (s site) expectStored() {
	s.Helper()
	if got := s.update(s.open(0), Request{}); got.Indexed+got.Removed > 0 {
		s.Errorf("the store was behind: %+v", got)
	}
}

func TestLargeWorkIsLeftToTheWriterButEditsAreNot(t *testing.T) {
	s := newSite(t)
	s.write("gone.txt", "soon")
	s.update(s.open(0), Request{})
	unlock, ix := s.holdLiveLock(), s.open(time.Millisecond)
	s.addHeavyWork()
	s.write("old.txt", "second")
	s.must(os.Remove(filepath.Join(s.root, "gone.txt")))
	s.expect(ix, heavyFiles, "old.txt=second")
	if _, err := ix.Update(t.Context(), Request{}); !errors.Is(err, storage.ErrBusy) {
		t.Errorf("an update gave %v", err)
	}

	unlock() // the writer has died
	s.expect(ix, 0, "old.txt=second")
	s.expectStored()
}

func TestAWaitingProcessTakesOverFromADeadWriter(t *testing.T) {
	s := newSite(t)
	s.addHeavyWork()
	time.AfterFunc(100*time.Millisecond, s.holdLiveLock())
	s.expect(s.open(0), 0, "old.txt=first")
	s.expectStored()
}

func TestASuspendedWriterHoldsUpNobody(t *testing.T) {
	s := newSite(t)
	s.addHeavyWork()
	unlock, ix := s.holdLock(time.Now().Add(-time.Hour)), s.open(0)
	s.expect(ix, 0, "old.txt=first")
	if _, err := ix.Update(t.Context(), Request{}); !errors.Is(err, storage.ErrStalled) {
		t.Errorf("an update gave %v", err)
	}

	unlock()
	s.expect(ix, 0, "old.txt=first")
	s.expectStored()
}

// stallHeavyWork keeps an index's large jobs from starting.
func stallHeavyWork(ix *Index) (resume func()) {
	ix.shared.Heavy <- struct{}{}
	return func() { <-ix.shared.Heavy }
}

// during makes a call, and interrupts it once it has started a job.
func (s site) during(ix *Index, call, interrupt func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		call()
	}()
	for !ix.Busy() {
		select {
		case <-done:
			s.Fatal("the call ended before it could be interrupted")
		case <-time.After(time.Millisecond):
		}
	}
	interrupt()
	<-done
}

func TestACancelledUpdateSaysSoAndIsResumed(t *testing.T) {
	s := newSite(t)
	s.addHeavyWork()
	ix := s.open(0)
	resume := stallHeavyWork(ix)
	s.during(ix, func() {
		if got := s.update(ix, Request{}); !got.Cancelled || got.Background {
			t.Errorf("got %+v", got)
		}
	}, func() { ix.Cancel() })
	report, err := s.open(0).Report(t.Context(), false)
	s.must(err)
	if report.Snapshot.Release(); report.Working || report.Missing != heavyFiles+1 {
		t.Errorf("another process sees %+v", report)
	}
	resume()
	s.expect(ix, 0, "old.txt=first")
}

func TestClosingEndsTheCallsThatWait(t *testing.T) {
	s := newSite(t)
	s.addHeavyWork()
	ix := s.open(0)
	stallHeavyWork(ix)
	s.during(ix, func() {
		if _, _, err := ix.Current(context.Background()); !errors.Is(err, ErrClosed) {
			t.Errorf("got %v", err)
		}
	}, ix.Close)
	if ix.store.Locked() {
		t.Error("the lock is still held")
	}
}

func TestEditsAreSeenDuringARebuild(t *testing.T) {
	s := newSite(t)
	for i := range heavyFiles { // a rebuild goes by the size of the text
		s.write(fmt.Sprint(i, ".txt"), strings.Repeat("word    ", DefaultMaxFileSize/8))
	}
	ix := s.open(0)
	isTooRecent := func(at location) bool { return at.stamp() == 0 } // such a file would be read as if it were edited
	for ix.known == nil || slices.ContainsFunc(slices.Collect(maps.Values(ix.known)), isTooRecent) {
		s.update(ix, Request{})
	}
	resume := stallHeavyWork(ix)
	s.during(ix, func() { s.update(ix, Request{Force: true}) }, func() {
		defer resume()
		s.write("old.txt", "second")
		for _, process := range []*Index{s.open(0), ix} {
			snapshot, missing, err := process.Current(t.Context())
			if err != nil || missing > 0 {
				t.Errorf("%d missing; %v", missing, err)
				return
			}
			for at, file := range snapshot.Files {
				if file.Path == "old.txt" && string(snapshot.Texts().Whole(at)) != "second" {
					t.Error("the edit is not in the answer")
				}
			}
			snapshot.Release()
		}
	})
	s.expectStored()
}

func TestAnUpdateFindsWhatTheWatcherMisses(t *testing.T) {
	s := newSite(t)
	ix := s.open(0)
	s.update(ix, Request{})
	outside := filepath.Join(t.TempDir(), "link")
	s.must(os.Link(filepath.Join(s.root, "old.txt"), outside))
	s.must(os.WriteFile(outside, []byte("second"), 0o600))
	if got := s.update(ix, Request{}); got.Indexed != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestAnUpdateOfSomeFilesForgetsNoOtherChange(t *testing.T) {
	s := newSite(t)
	s.write("gone.txt", "soon")
	ix := s.open(0)
	s.update(ix, Request{})
	s.write("old.txt", "second")
	s.write("new.txt", "added")
	s.must(os.Remove(filepath.Join(s.root, "gone.txt")))
	for _, text := range []string{"one", "two"} {
		s.write("named.txt", text)
		if got := s.update(ix, Request{Only: []string{"named.txt"}}); got.Indexed != 1 || got.Removed != 0 {
			t.Errorf("got %+v", got)
		}
	}
	s.expect(ix, 0, "named.txt=two", "new.txt=added", "old.txt=second")
}
