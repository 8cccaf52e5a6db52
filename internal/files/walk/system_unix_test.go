//go:build unix

package walk

import (
	"errors"
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

func TestPipesNeverBlock(t *testing.T) {
	tr := setUp(t, "a")
	for _, name := range []string{"pipe", gitIgnore, dotGit} {
		tr.check(unix.Mkfifo(tr.path(name), 0o644))
	}
	tr.link("link>pipe")
	tr.scan(Options{FollowSymlinks: true}).expect("a").expectSkips(".gitignore:hidden link:special pipe:special")
	if _, err := Open(tr.root, "pipe", false); !errors.Is(err, errNotRegular) {
		t.Errorf("opening a pipe gave %v", err)
	}
}

func TestForbiddenFolder(t *testing.T) {
	if os.Getuid() == 0 {
		t.Skip("nothing is forbidden to root")
	}
	tr := setUp(t, "a", "locked/b")
	tr.check(os.Chmod(tr.path("locked"), 0))
	m := tr.scan(Options{Watch: true})
	tr.check(os.Chmod(tr.path("locked"), 0o755))
	m.expect("a").expectSkips("locked/:unreadable")
	m.sync()
	m.expect("a locked/b")
}
