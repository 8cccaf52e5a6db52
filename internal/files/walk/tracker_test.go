package walk

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"sindexer/internal/files/watch"
)

func TestOrderKeepsFoldersTogether(t *testing.T) {
	want := []string{"a.go", "z", "a.d/x", "a/b", "a/z", "a/m/n", "b/é"}
	tr := setUp(t, want...)
	for _, workers := range []int{1, 4} {
		var got []string
		for _, file := range tr.track(Options{Workers: workers}).sync().Files {
			got = append(got, file.Path)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%d workers: %q", workers, got)
		}
	}
}

func TestEachKindOfChangeIsSeen(t *testing.T) {
	needGit(t)
	const before = "a src/b "
	for name, c := range map[string]struct {
		change func(tr, home tree)
		want   string
	}{
		"folder renamed": {func(tr, _ tree) { tr.check(os.Rename(tr.path("src"), tr.path("lib"))) }, "a lib/b"},
		"branch switch":  {func(tr, _ tree) { tr.git("checkout", "-q", "other") }, before + "build/c"},
		"newly tracked":  {func(tr, _ tree) { tr.git("add", "dist/d") }, before + "dist/d dist/CACHEDIR.TAG"},
		"parent rules":   {func(tr, _ tree) { tr.write("../.ignore", "src") }, "a"},
		"user's rules":   {func(_, home tree) { home.write(".context/.contextignore", "a") }, "src/b"},
		"configuration": {func(tr, home tree) {
			tr.git("rm", "-q", "--cached", "a")
			home.create(".gitconfig=[core]\nexcludesFile = ~/mine", "mine=a")
		}, "src/b"},
		"became a repository": {func(tr, _ tree) { tr.git("init", "-q"); tr.git("add", "dist/d") }, before + "dist/d dist/CACHEDIR.TAG"},
		"root replaced": {func(tr, _ tree) {
			tr.check(os.RemoveAll(tr.root))
			tr.create("new")
		}, "new"},
		"parent replaced": {func(tr, home tree) {
			tr.check(os.Rename(tr.path(".."), home.path("moved")))
			tr.create("new")
		}, "new"},
	} {
		t.Run(name, func(t *testing.T) {
			home, top := isolate(t), newTree(t, t.TempDir())
			tr := top.sub("root")
			tr.create("a", "src/b", "build/c")
			top.commitAll()
			top.git("branch", "other")
			tr.git("rm", "-rq", "build")
			top.git("commit", "-qm", "drop")
			tr.create("dist/d", "dist/CACHEDIR.TAG")
			watching, scanning := tr.scan(Options{Watch: true}).expect(before), tr.scan(Options{})
			c.change(tr, home)
			for _, m := range []*mirror{watching, scanning} {
				m.sync()
				m.expect(c.want)
			}
		})
	}
}

func TestWatcherNarrowsTheWork(t *testing.T) {
	needGit(t)
	tr := setUp(t, "a", "src/b", "src/c", "lib/d", "build/e", "build.gradle", ".cache/e")
	needWatcher(t)
	tr.git("init", "-q")
	tr.git("add", "a")
	m := tr.scan(Options{Watch: true})
	expectScopes := func(want string, also ...string) {
		t.Helper()
		listing := m.sync(also...)
		if listing.Full {
			t.Fatalf("a full scan in place of %q", want)
		}
		expectSame(t, "scopes", listing.Scopes, strings.Fields(want))
	}
	expectScopes("")
	tr.create("src/b=edit", ".cache/f")
	expectScopes("src/b")
	tr.create("lib/.gitignore=d", "lib/g")
	expectScopes("lib")
	tr.git("add", "build/e")
	expectScopes("build")
	tr.git("status")
	expectScopes("")
	expectScopes("a src/c", "./a", "src/c/deeper", "../outside", tr.path("lib"))
	m.Invalidate()
	if !m.sync().Full {
		t.Error("no full scan after Invalidate")
	}
	expectScopes("")
	m.nextFullScan = time.Now().Add(-time.Second)
	if !m.sync().Full {
		t.Error("no full scan when one is due")
	}
}

func TestWritesThatBypassTheName(t *testing.T) {
	needWatcher(t)
	tr := setUp(t, "in/open", "in/a", "in/sub/other", "outside").sub("in")
	tr.check(os.Link(tr.path("../outside"), tr.path("linked")))
	file, err := os.OpenFile(tr.path("open"), os.O_WRONLY, 0)
	tr.check(err)
	defer file.Close()
	m := tr.scan(Options{Watch: true})
	for _, step := range []func(){
		func() { _, _ = file.WriteString("more") },
		func() { tr.check(os.Rename(tr.path("open"), tr.path("sub/moved"))) },
		func() { _, _ = file.WriteString("more") },
		func() { tr.write("../outside", "through the other name") },
		func() { tr.check(os.Link(tr.path("a"), tr.path("sub/b"))); tr.write("sub/b", "both names") },
		func() { tr.write("a", "both names again") },
	} {
		step()
		m.sync()
		expectCurrent(m, tr, Options{})
	}
}

// faultyWatcher is a real watcher that fails at one path, or loses its events.
type faultyWatcher struct {
	watch.Watcher
	failsAt  string
	err      error
	overflow bool
}

func (w *faultyWatcher) Add(path string) (watch.Watch, error) {
	if path == w.failsAt {
		return watch.Watch{}, w.err
	}
	return w.Watcher.Add(path)
}

func (w *faultyWatcher) Drain() ([]string, error) {
	paths, err := w.Watcher.Drain()
	if w.overflow {
		return nil, watch.ErrOverflow
	}
	return paths, err
}

func (tr tree) scanWith(w *faultyWatcher) *mirror {
	m := tr.track(Options{Watch: true})
	m.newWatcher = func() (_ watch.Watcher, err error) {
		w.Watcher, err = watch.New()
		return w, err
	}
	m.sync()
	return m
}

func TestFailedWatchFallsBackToScanning(t *testing.T) {
	needWatcher(t)
	for initial, err := range map[string]error{"sub/a.go": syscall.ENOSPC, "b.go": syscall.ENOSPC, "c.go": syscall.EACCES} {
		tr := setUp(t, initial)
		w := &faultyWatcher{failsAt: tr.path("sub"), err: err}
		m := tr.scanWith(w)
		for _, content := range []string{"edit", "another edit"} {
			tr.write("sub/a.go", content)
			m.sync()
			expectCurrent(m, tr, Options{})
		}
		if got := m.Freshness(); got != "scanning ("+err.Error()+")" {
			t.Errorf("freshness: %s", got)
		}
		w.failsAt = ""
		m.Invalidate()
		if m.sync(); m.Freshness() != "watching" {
			t.Errorf("freshness after Invalidate: %s", m.Freshness())
		}
	}
}

func TestOverflowLeadsToAFullScan(t *testing.T) {
	needWatcher(t)
	tr := setUp(t, "a")
	w := &faultyWatcher{overflow: true}
	m := tr.scanWith(w)
	tr.create("sub/b")
	m.sync()
	w.overflow = false
	tr.create("sub/c")
	if m.sync().Full {
		t.Error("the watcher was not kept")
	}
	m.expect("a sub/b sub/c")
}

func TestErrorsLoseNoChange(t *testing.T) {
	tr := setUp(t, "a", "b")
	m := tr.scan(Options{Watch: true, MaxFiles: 2})
	expectError := func(ctx context.Context, want error) {
		t.Helper()
		if _, err := m.Changes(ctx, nil); !errors.Is(err, want) {
			t.Fatalf("got %v, want %v", err, want)
		}
	}
	tr.check(os.Rename(tr.path("b"), tr.path("0")))
	m.sync()
	tr.create("sub/c")
	expectError(t.Context(), ErrTooManyFiles)
	expectError(t.Context(), ErrTooManyFiles)
	tr.check(os.Remove(tr.path("a")))
	m.sync()
	m.expect("0 sub/c")

	tr.check(os.RemoveAll(tr.root))
	expectError(t.Context(), fs.ErrNotExist)
	tr.create("d")
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	expectError(cancelled, context.Canceled)
	m.sync()
	m.expect("d")
}

// BenchmarkChanges measures 5,000 files, or the tree that SINDEXER_BENCH_TREE names, which it does not change.
func BenchmarkChanges(b *testing.B) {
	isolate(b)
	tr := tree{b, os.Getenv("SINDEXER_BENCH_TREE")}
	if tr.root == "" {
		tr = newTree(b, b.TempDir())
		tr.create(".gitignore=*.o\n/out/\n*.tmp.*\nnode_modules")
		for i := range 5000 {
			tr.write(fmt.Sprintf("area%d/package%d/file%d.go", i/250, i/12, i), "")
		}
	}
	for _, c := range []struct {
		name       string
		watch, one bool
	}{{name: "scan"}, {name: "idle", watch: true}, {name: "one file", watch: true, one: true}} {
		b.Run(c.name, func(b *testing.B) {
			m := tr.track(Options{Watch: c.watch})
			var also []string
			if files := m.sync().Files; c.one {
				also = []string{files[len(files)/2].Path}
			}
			b.ReportAllocs()
			for b.Loop() {
				if _, err := m.Changes(b.Context(), also); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
