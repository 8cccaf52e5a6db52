package factstore

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"sindexer/internal/index/live"
	"sindexer/internal/parse/facts"
	"sindexer/storage"
)

// site is a root and the folder that holds its stores.
type site struct {
	*testing.T
	root, home string
}

func newSite(t *testing.T) site {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	s := site{t, root, t.TempDir()}
	s.save("a.go", "first")
	s.save("b.go", "second")
	return s
}

// save writes a file that calls some functions.
func (s site) save(name string, callees ...string) {
	text := "package p\n\nfunc run() {\n" + strings.Join(callees, "()\n") + "()\n}\n"
	path := filepath.Join(s.root, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		s.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		s.Fatal(err)
	}
}

func (s site) disk() *storage.Store { return storage.NewStore(filepath.Join(s.home, "facts")) }

// open acts as a new process.
func (s site) open() *Store {
	shared, owner := &live.Shared{Workers: 2, Heavy: make(chan struct{}, 1)}, storage.NewStore(filepath.Join(s.home, "index"))
	index := live.Open(s.root, owner, shared)
	store := Open(index, s.disk(), owner, shared)
	s.Cleanup(func() { store.Close(); index.Close() })
	return store
}

func (s site) snapshot(store *Store) *live.Snapshot {
	snapshot, _, err := store.index.Current(s.Context())
	if err != nil {
		s.Fatal(err)
	}
	s.Cleanup(snapshot.Release)
	return snapshot
}

func (s site) callers(store *Store, callee string) (paths []string, err error) {
	snapshot, name := s.snapshot(store), facts.Named(callee)
	table, err := store.Table(s.Context(), snapshot, true)
	if err != nil {
		return nil, err
	}
	defer table.Release()
	err = storage.Guard(func() error {
		key := facts.Refers.Of(name)
		holders := slices.Collect(table.Holders(key))
		if counts := table.Count([]facts.Key{facts.Refers.Of(facts.Named("absent")), key}); !slices.Equal(counts, []int{0, len(holders)}) {
			s.Errorf("%s has %d holders, but the counts are %v", callee, len(holders), counts)
		}
		for _, at := range holders {
			if len(table.Refs(nil, at, name)) > 0 {
				paths = append(paths, snapshot.File(at).Path)
			}
		}
		return nil
	})
	slices.Sort(paths)
	settle(store)
	return paths, err
}

// settle waits until the store is tidied.
func settle(store *Store) {
	store.mu.Lock()
	j := store.job
	store.mu.Unlock()
	if j != nil {
		<-j.done
	}
}

func (s site) expect(store *Store, callee string, want ...string) {
	s.Helper()
	if got, err := s.callers(store, callee); err != nil || !slices.Equal(got, want) {
		s.Fatalf("%s is called in %v (%v), not in %v", callee, got, err, want)
	}
}

func (s site) unstored() int {
	store := s.open()
	table, err := store.Stored(s.snapshot(store))
	if err != nil {
		s.Fatal(err)
	}
	defer table.Release()
	return table.Missing()
}

func TestFactsFollowEditsInEveryProcess(t *testing.T) {
	s := newSite(t)
	one, other := s.open(), s.open()
	if got := s.unstored(); got != 2 {
		t.Fatalf("%d files lack facts before any are asked for", got)
	}
	s.expect(one, "first", "a.go")
	s.save("copy/a.go", "first")
	if got := s.unstored(); got != 0 {
		t.Fatalf("%d files lack facts, though their content has them", got)
	}
	s.expect(other, "first", "a.go", "copy/a.go")
	s.save("a.go", "second", "third")
	s.expect(other, "second", "a.go", "b.go")
	s.expect(one, "first", "copy/a.go")
	s.expect(one, "third", "a.go")
}

func TestFactsStayInMemoryWhileAnotherWrites(t *testing.T) {
	s := newSite(t)
	store := s.open()
	lock, _ := s.disk().TryLock()
	s.expect(store, "first", "a.go")
	if lock.Unlock(); s.unstored() != 2 {
		t.Fatal("facts were stored without the lock")
	}
	s.save("c.go", "first")
	if s.expect(store, "first", "a.go", "c.go"); s.unstored() != 0 {
		t.Fatal("the facts in memory were not stored once the lock was free")
	}
}

func TestDamagedAndStrayPacksAreReplaced(t *testing.T) {
	s := newSite(t)
	s.expect(s.open(), "first", "a.go")
	path := filepath.Join(s.home, "facts", s.disk().Files()[0])
	data, _ := os.ReadFile(path)
	data[30] ^= 1
	for _, name := range []string{path, filepath.Join(s.home, "facts", "killed.seg")} {
		if err := os.WriteFile(name, data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if Verify(s.disk()) == nil {
		t.Fatal("the damage was not seen")
	}
	if s.expect(s.open(), "first", "a.go"); Verify(s.disk()) != nil || len(s.disk().Files()) != 1 {
		t.Fatalf("the store holds %v: %v", s.disk().Files(), Verify(s.disk()))
	}
}

func TestUnusedFactsAreSwept(t *testing.T) {
	s := newSite(t)
	store := s.open()
	for edit := range 60 {
		callees := make([]string, 1000)
		for i := range callees {
			callees[i] = fmt.Sprintf("f%d_%d", edit, i)
		}
		s.save("a.go", callees...)
		s.expect(store, callees[0], "a.go")
	}
	s.expect(store, "second", "b.go")
	total := 0
	for _, p := range store.packs {
		total += p.RecordBytes()
	}
	if files := s.disk().Files(); len(files) != len(store.packs) || len(files) > 2*mergeWidth || total > 2*spareBytes {
		t.Errorf("%d files hold %d packs of %d bytes", len(files), len(store.packs), total)
	}
}

func TestFileThatChangesMeanwhileIsStale(t *testing.T) {
	s := newSite(t)
	store := s.open()
	snapshot := s.snapshot(store)
	s.save("a.go", "another")
	table, err := store.Table(t.Context(), snapshot, true)
	if err != nil {
		t.Fatal(err)
	}
	if table.Release(); table.Missing() != 1 || !slices.Equal(table.Stale, []string{"a.go"}) {
		t.Errorf("%d files are missing, and %v stale", table.Missing(), table.Stale)
	}
}

func TestFollowStoresFactsUnasked(t *testing.T) {
	s := newSite(t)
	store := s.open()
	store.Follow(s.snapshot(store))
	for s.disk().Revision(storage.Manifest) == "" {
		time.Sleep(10 * time.Millisecond)
	}
	if got := s.unstored(); got != 0 {
		t.Errorf("%d files lack facts", got)
	}
}
