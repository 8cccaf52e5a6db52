package walk

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// editor makes random changes. One that the system refuses, such as renaming what is not there, changes nothing.
type editor struct {
	tree
	home  tree
	known []string // paths that existed at some time
	edits int
}

func (e *editor) oldPath(t *rapid.T) string {
	file := rapid.SampledFrom(e.known).Draw(t, "path")
	if dir := path.Dir(file); dir != "." && rapid.Bool().Draw(t, "its folder") {
		return dir
	}
	return file
}

func (e *editor) newPath(t *rapid.T) string {
	file := drawFile(t)
	if chance(t, "named as a folder") {
		file = path.Join(path.Dir(file), rapid.SampledFrom(folderNames).Draw(t, "name"))
	}
	e.known = append(e.known, file)
	_ = os.MkdirAll(e.path(path.Dir(file)), 0o755)
	return file
}

// content has a new size each time, so that an edit shows even while stamps are unsure.
func (e *editor) content() string {
	e.edits++
	return strings.Repeat("#", e.edits)
}

func (e *editor) actions() map[string]func(*rapid.T) {
	return map[string]func(*rapid.T){
		"create":  func(t *rapid.T) { _ = e.tryWrite(e.newPath(t), e.content()) },
		"edit":    func(t *rapid.T) { _ = e.tryWrite(e.oldPath(t), e.content()) },
		"delete":  func(t *rapid.T) { _ = os.RemoveAll(e.path(e.oldPath(t))) },
		"rename":  func(t *rapid.T) { _ = os.Rename(e.path(e.oldPath(t)), e.path(e.newPath(t))) },
		"symlink": func(t *rapid.T) { _ = os.Symlink(e.path(e.oldPath(t)), e.path(e.newPath(t))) },
		"save by rename": func(t *rapid.T) {
			e.home.write("saved", e.content())
			_ = os.Rename(e.home.path("saved"), e.path(e.oldPath(t)))
		},
		"swap": func(t *rapid.T) {
			a, b, aside := e.path(e.oldPath(t)), e.path(e.oldPath(t)), e.path(fmt.Sprint("aside", len(e.content())))
			_, _, _ = os.Rename(a, aside), os.Rename(b, a), os.Rename(aside, b)
		},
		"link from outside": func(t *rapid.T) {
			_ = os.Link(e.home.path("linked"), e.path(e.newPath(t)))
		},
		"edit outside": func(*rapid.T) { e.home.write("linked", e.content()) },
		"ignore file": func(t *rapid.T) {
			name := rapid.SampledFrom([]string{gitIgnore, dotIgnore, contextIgnore}).Draw(t, "kind")
			file := path.Join(path.Dir(e.oldPath(t)), name)
			e.known = append(e.known, file)
			_ = e.tryWrite(file, drawRules(t))
		},
		"evidence of output": func(t *rapid.T) {
			names := []string{"build.gradle", "setup.py", "lib", "CMakeCache.txt", cmakeSource}
			file := path.Join(path.Dir(e.oldPath(t)), rapid.SampledFrom(names).Draw(t, "name"))
			e.known = append(e.known, file)
			_ = e.tryWrite(file, e.content())
		},
		"outer ignore file": func(t *rapid.T) {
			_ = tree{t, ""}.tryWrite(rapid.SampledFrom([]string{
				e.home.path(".config/git/ignore"), e.home.path(".context/.contextignore"),
				e.path("../.gitignore"), e.path(".git/info/exclude"),
			}).Draw(t, "source"), drawRules(t))
		},
		"git": func(t *rapid.T) {
			switch target := e.oldPath(t); rapid.IntRange(0, 4).Draw(t, "verb") {
			case 0, 1:
				_, _ = e.tryGit("add", "-f", "--", target)
			case 2, 3:
				_, _ = e.tryGit("rm", "-rf", "--cached", "--", target)
			default:
				_, _ = e.tryGit("init", "--", target)
			}
		},
	}
}

func TestUpdatesAddUpToAFullScan(t *testing.T) {
	needGit(t)
	needWatcher(t)
	limitChecks(t, "60")
	home, scratch := isolate(t), t.TempDir()
	partial := 0
	rapid.Check(t, func(t *rapid.T) {
		outer := newTree(t, scratch)
		e := &editor{tree: outer.sub("root"), home: tree{t, home.root}}
		e.check(os.RemoveAll(home.root))
		e.home.write("linked", "")
		e.known = populate(t, e.tree)
		if top := rapid.SampledFrom([]string{"root", ".", ""}).Draw(t, "top"); top != "" {
			outer.git("init", "-q", top)
		}
		opts := Options{Watch: true, MaxFileSize: 12}
		watched := e.scan(opts)
		actions := e.actions()
		actions["compare"] = func(*rapid.T) {
			if listing := watched.sync(); len(listing.Scopes) > 0 {
				partial++
			}
			expectCurrent(watched, e.tree, opts)
		}
		actions["compare again"] = actions["compare"]
		t.Repeat(actions)
		actions["compare"](t)
	})
	if partial == 0 {
		t.Error("every listing was a full scan")
	}
}

// expectCurrent compares a tracker's view with a new scan.
func expectCurrent(watched *mirror, tr tree, opts Options) {
	tr.t.Helper()
	opts.Watch = false
	fresh := tr.scan(opts)
	expectSame(tr.t, "files", watched.paths(), fresh.paths())
	for path, want := range fresh.files {
		if got := watched.files[path]; got.Size != want.Size || got.Stamp != 0 && got.Stamp != want.Stamp {
			tr.t.Fatalf("got %+v, want %+v", got, want)
		}
	}
	same := func(got, want Skip) bool {
		got.Stamp = cmp.Or(got.Stamp, want.Stamp) // it may have been too recent for a stamp
		return got == want
	}
	if !slices.EqualFunc(watched.Skipped(), fresh.Skipped(), same) {
		tr.t.Fatalf("skips:\n got %v\nwant %v", watched.Skipped(), fresh.Skipped())
	}
	if watched.Tracker.files != int64(len(fresh.files)) {
		tr.t.Fatalf("counted %d files of %d", watched.Tracker.files, len(fresh.files))
	}
}

func needWatcher(t *testing.T) {
	t.Helper()
	if freshness := newTree(t, t.TempDir()).scan(Options{Watch: true}).Freshness(); freshness != "watching" {
		t.Skip(freshness)
	}
}
