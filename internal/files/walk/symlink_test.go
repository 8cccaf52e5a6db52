//go:build unix

package walk

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

// link makes symlinks given as "path>target".
func (tr tree) link(links ...string) {
	tr.t.Helper()
	for _, link := range links {
		rel, target, _ := strings.Cut(link, ">")
		tr.check(os.Symlink(target, tr.path(rel)))
	}
}

func TestFollowingIsOptIn(t *testing.T) {
	tr := setUp(t, "lib/a.go", "repo/b.go").sub("repo")
	tr.link("shared>../lib", "loop>.", "up>..", "c.go>b.go", "dangling>nowhere", "self>self", "../lib/back>../repo")
	tr.scan(Options{}).expect("b.go").
		expectSkips("c.go:symlink dangling:symlink loop:symlink self:symlink shared:symlink up:symlink")
	tr.scan(Options{FollowSymlinks: true}).expect("b.go c.go shared/a.go").
		expectSkips("dangling:symlink loop/:symlink self:symlink shared/back/:symlink up/:symlink")
}

func TestLinkToAnotherRepository(t *testing.T) {
	tr := setUp(t, "lib/.git/HEAD", "lib/a.o", "repo/.git/HEAD", "repo/.gitignore=*.o").sub("repo")
	tr.link("shared>../lib")
	tr.scan(Options{FollowSymlinks: true}).expect("shared/a.o")
}

func TestWebOfLinksDoesNotMultiplyTheTree(t *testing.T) {
	const folders = 12
	tr := setUp(t, "repo/a")
	for from := range folders {
		tr.write(fmt.Sprint(from, "/file"), "")
		for to := range folders {
			tr.link(fmt.Sprint(from, "/to", to, ">../", to))
		}
	}
	tr.link("repo/web>../0")
	if m := tr.sub("repo").scan(Options{FollowSymlinks: true}); len(m.files) != 1+folders {
		t.Errorf("files: %q", m.paths())
	}
}

func TestLinksDoNotDisguiseSecrets(t *testing.T) {
	tr := setUp(t, "home/.ENV", "home/.ssh/config", "home/.kube/config", "home/.git/packed-refs", "repo/a").sub("repo")
	tr.link("notes.txt>../home/.ENV", "twice.txt>notes.txt", "keys>../home/.ssh", "hosts>../home/.ssh/config",
		"cluster>../home/.kube", "meta>../home/.git", "id_rsa>a")
	tr.scan(Options{FollowSymlinks: true}).expect("a").
		expectSkips("cluster/config:secret hosts:secret id_rsa:secret keys/:secret meta/:secret " +
			"notes.txt:secret twice.txt:secret")
}

func TestEditBehindAFollowedLink(t *testing.T) {
	tr := setUp(t, "lib/a", "repo/b").sub("repo")
	opts := Options{FollowSymlinks: true, Watch: true}
	m := tr.scan(opts)
	tr.link("shared>../lib")
	m.sync()
	tr.write("../lib/a", "edited")
	m.sync()
	expectCurrent(m.expect("b shared/a"), tr, opts)
}

func TestLinkedIgnoreFiles(t *testing.T) {
	tr := setUp(t, "rules=a", "repo/a", "repo/b", "repo/git/b").sub("repo")
	tr.link(".ignore>../rules")
	m := tr.scan(Options{Watch: true}).expect("b git/b")
	tr.write("../rules", "b")
	m.sync()
	m.expect("a")

	tr.check(os.Remove(tr.path(".ignore")))
	tr.link("git/.gitignore>../../rules")
	m.sync()
	m.expect("a b git/b")
}

func TestOpenFollowsOnlyWhenTold(t *testing.T) {
	tr := setUp(t, "a=text")
	tr.link("b>a")
	if got, err := ReadFile(tr.root, "b", false, nil, 0); err == nil {
		t.Errorf("read %q through a link", got)
	}
	if got, err := ReadFile(tr.root, "b", true, nil, 0); string(got) != "text" {
		t.Errorf("read %q, %v", got, err)
	}
}
