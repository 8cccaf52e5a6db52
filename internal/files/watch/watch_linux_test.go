package watch

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func watchNewFolder(t *testing.T) (w Watcher, dir string, added Watch) {
	t.Helper()
	w, err := New()
	must(t, err)
	t.Cleanup(func() { must(t, w.Close()) })
	dir = t.TempDir()
	if added, err = w.Add(dir); err != nil {
		t.Skip(err)
	}
	return w, dir, added
}

func expectChanges(t *testing.T, w Watcher, want ...string) {
	t.Helper()
	got, err := w.Drain()
	must(t, err)
	slices.Sort(got)
	if got = slices.Compact(got); !slices.Equal(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
}

func TestDrainIsABarrier(t *testing.T) {
	w, dir, _ := watchNewFolder(t)
	a, b := filepath.Join(dir, "a"), filepath.Join(dir, strings.Repeat("b", 255))
	expectChanges(t, w)
	must(t, os.WriteFile(a, nil, 0o644))
	expectChanges(t, w, a)
	_, err := os.ReadFile(a)
	must(t, err)
	expectChanges(t, w)
	must(t, os.Rename(a, b))
	expectChanges(t, w, a, b)
	must(t, os.RemoveAll(dir))
	expectChanges(t, w, dir, b)
}

func TestWatchLastsUntilEachAddIsUndone(t *testing.T) {
	w, dir, first := watchNewFolder(t)
	second, err := w.Add(dir)
	must(t, err)
	if !first.First || second.First {
		t.Errorf("First: %v, then %v", first.First, second.First)
	}
	file := filepath.Join(dir, "a")
	w.Remove(first)
	w.Remove(Watch{})
	must(t, os.WriteFile(file, nil, 0o644))
	expectChanges(t, w, file)
	w.Remove(second)
	must(t, os.Remove(file))
	expectChanges(t, w)
}

func TestMissingFolder(t *testing.T) {
	w, dir, _ := watchNewFolder(t)
	if _, err := w.Add(filepath.Join(dir, "missing")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestRemoteFilesystemsAreNotTrusted(t *testing.T) {
	for _, kind := range []uint32{unix.NFS_SUPER_MAGIC, unix.FUSE_SUPER_MAGIC, unix.V9FS_MAGIC, unix.SMB2_SUPER_MAGIC} {
		if isLocal(kind) {
			t.Errorf("%#x counts as local", kind)
		}
	}
}

func TestOverflow(t *testing.T) {
	setting, _ := os.ReadFile("/proc/sys/fs/inotify/max_queued_events")
	capacity, err := strconv.Atoi(strings.TrimSpace(string(setting)))
	if err != nil || capacity > 100_000 {
		t.Skip("the queue is too long to fill")
	}
	w, dir, _ := watchNewFolder(t)
	a, b := filepath.Join(dir, "a"), filepath.Join(dir, "b")
	must(t, os.WriteFile(a, nil, 0o644))
	for range capacity/2 + 1 {
		must(t, os.Rename(a, b))
		a, b = b, a
	}
	if _, err := w.Drain(); !errors.Is(err, ErrOverflow) {
		t.Fatalf("got %v", err)
	}
	must(t, os.Remove(a))
	expectChanges(t, w, a)
}
