package walk

import (
	"context"
	"errors"
	"flag"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// failer is what testing.T and rapid.T share.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
	Cleanup(func())
}

// tree is a folder under test.
type tree struct {
	t    failer
	root string
}

// isolate gives the test a home folder of its own, and so no git configuration.
func isolate(t testing.TB) tree {
	t.Helper()
	home := newTree(t, t.TempDir())
	t.Setenv("HOME", home.root)
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	for _, name := range []string{"GIT_CONFIG_GLOBAL", "GIT_CONFIG_COUNT", "GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"} {
		t.Setenv(name, "") // so that it is restored
		home.check(os.Unsetenv(name))
	}
	return home
}

func needGit(t testing.TB) {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
}

// limitChecks lowers the number of cases of a property that starts many processes, unless one was asked for.
func limitChecks(t *testing.T, checks string) {
	t.Helper()
	setting := flag.Lookup("rapid.checks").Value
	if before := setting.String(); before == "100" && setting.Set(checks) == nil {
		t.Cleanup(func() { _ = setting.Set(before) })
	}
}

// newTree makes an empty folder in parent, which lasts until the test ends.
func newTree(t failer, parent string) tree {
	t.Helper()
	tr := tree{t: t}
	dir, err := os.MkdirTemp(parent, "")
	tr.check(err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	tr.root, err = filepath.EvalSymlinks(dir)
	tr.check(err)
	return tr
}

// setUp returns an isolated tree that holds the files.
func setUp(t *testing.T, files ...string) tree {
	t.Helper()
	isolate(t)
	tr := newTree(t, t.TempDir())
	tr.create(files...)
	return tr
}

func (tr tree) check(err error) {
	tr.t.Helper()
	if err != nil {
		tr.t.Fatalf("%v", err)
	}
}

func (tr tree) path(rel string) string { return filepath.Join(tr.root, filepath.FromSlash(rel)) }

func (tr tree) sub(rel string) tree { return tree{tr.t, tr.path(rel)} }

func (tr tree) tryWrite(rel, content string) error {
	if err := os.MkdirAll(filepath.Dir(tr.path(rel)), 0o755); err != nil {
		return err
	}
	return os.WriteFile(tr.path(rel), []byte(content), 0o644)
}

func (tr tree) write(rel, content string) {
	tr.t.Helper()
	tr.check(tr.tryWrite(rel, content))
}

// create writes files given as "path" or "path=content".
func (tr tree) create(files ...string) {
	tr.t.Helper()
	for _, file := range files {
		rel, content, _ := strings.Cut(file, "=")
		tr.write(rel, content)
	}
}

func (tr tree) tryGit(args ...string) (string, error) {
	settings := []string{
		"-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "protocol.file.allow=always",
		"-c", "init.templateDir=", "-c", "maintenance.auto=false", "-c", "core.autocrlf=false",
	}
	cmd := exec.Command("git", append(settings, args...)...)
	cmd.Dir, cmd.Env = tr.root, os.Environ() // as it is, since git goes by PWD if that leads to its folder
	out, err := cmd.Output()
	return string(out), err
}

func (tr tree) git(args ...string) string {
	tr.t.Helper()
	out, err := tr.tryGit(args...)
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		tr.t.Fatalf("git %v: %s", args, failure.Stderr)
	}
	tr.check(err)
	return out
}

// commitAll makes the tree a repository that tracks all its files, ignored or not.
func (tr tree) commitAll(initFlags ...string) {
	tr.t.Helper()
	tr.git(append([]string{"init", "-q"}, initFlags...)...)
	tr.git("add", "-Af")
	tr.git("commit", "-qm", "files", "--allow-empty")
}

// mirror is a client's view: what applying each listing of a tracker to the one before gives.
type mirror struct {
	*Tracker
	t     failer
	files map[string]File
}

func (tr tree) track(opts Options) *mirror {
	m := &mirror{Tracker: NewTracker(tr.root, opts), t: tr.t, files: map[string]File{}}
	tr.t.Cleanup(func() { _ = m.Close() })
	return m
}

func (tr tree) scan(opts Options) *mirror {
	tr.t.Helper()
	m := tr.track(opts)
	m.sync()
	return m
}

func under(path string, scopes []string) bool {
	return slices.ContainsFunc(scopes, func(scope string) bool { return strings.HasPrefix(path+"/", scope+"/") })
}

func (m *mirror) sync(also ...string) Listing {
	m.t.Helper()
	listing, err := m.Changes(context.Background(), also)
	if err != nil {
		m.t.Fatalf("Changes: %v", err)
	}
	maps.DeleteFunc(m.files, func(path string, _ File) bool { return listing.Full || under(path, listing.Scopes) })
	for _, file := range listing.Files {
		if _, twice := m.files[file.Path]; twice || !listing.Full && !under(file.Path, listing.Scopes) {
			m.t.Fatalf("%q is listed twice or outside the scopes %q", file.Path, listing.Scopes)
		}
		m.files[file.Path] = file
	}
	return listing
}

func (m *mirror) paths() []string { return slices.Sorted(maps.Keys(m.files)) }

// expect checks the files, which are given separated by spaces.
func (m *mirror) expect(files string) *mirror {
	m.t.Helper()
	expectSame(m.t, "files", m.paths(), strings.Fields(files))
	return m
}

// expectSkips checks the skips, which are given as "path:reason", with a slash after a folder.
func (m *mirror) expectSkips(skips string) {
	m.t.Helper()
	var got []string
	for _, skip := range m.Skipped() {
		if skip.Dir {
			skip.Path += "/"
		}
		got = append(got, skip.Path+":"+string(skip.Reason))
	}
	expectSame(m.t, "skips", got, strings.Fields(skips))
}

func expectSame(t failer, what string, got, want []string) {
	t.Helper()
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		t.Fatalf("%s:\n got %q\nwant %q", what, got, want)
	}
}
