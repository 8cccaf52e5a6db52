package walk

import "testing"

func TestOtherRepositoriesAreSkipped(t *testing.T) {
	needGit(t)
	tr := setUp(t, "a.go")
	tr.commitAll()
	tr.git("worktree", "add", "-q", ".worktrees/w")
	tr.git("worktree", "add", "-q", "second")
	tr.create("clone/.git/HEAD", "clone/b.go", "second/only_here.go")
	tr.scan(Options{}).expect("a.go").
		expectSkips(".worktrees/:hidden clone/:nested_repository second/:nested_repository")
	tr.sub("second").scan(Options{}).expect("a.go only_here.go")

	tr.create(".contextignore=!clone")
	tr.scan(Options{}).expect("a.go clone/b.go")
}

func TestSubmoduleHasItsOwnRules(t *testing.T) {
	needGit(t)
	tr := setUp(t, ".gitignore=*.txt")
	library := newTree(t, t.TempDir())
	library.create("build/a.go", ".gitignore=*.o")
	library.commitAll()
	tr.commitAll()
	tr.git("submodule", "add", "-q", library.root, "lib")
	tr.create("lib/new.txt", "lib/new.o", "new.txt", "new.o")
	tr.scan(Options{}).expect(".gitignore .gitmodules lib/.gitignore lib/build/a.go lib/new.txt new.o")
	if !Covers(tr.root, tr.path("lib/build"), Options{}) {
		t.Error("a submodule's folder is not covered")
	}
}

func TestNewFileOutsideASparseCone(t *testing.T) {
	needGit(t)
	tr := setUp(t, "in/a", "build/CACHEDIR.TAG")
	tr.commitAll()
	tr.git("sparse-checkout", "set", "--cone", "--sparse-index", "in")
	tr.create("build/new")
	tr.scan(Options{}).expect("build/new in/a")
}

func TestPlainFolderOfCheckouts(t *testing.T) {
	tr := setUp(t, "web/.git/HEAD", "web/.git/info/exclude=b", "web/a", "web/b", "web/in/.git/HEAD", "web/in/c", "b")
	tr.scan(Options{}).expect("b web/a")
}

func TestCorruptIndexTracksNothing(t *testing.T) {
	setUp(t, ".git/HEAD", ".git/index=DIRC and then nonsense of some length", "a", "build/CACHEDIR.TAG").scan(Options{}).expect("a")
}

func TestWorkTree(t *testing.T) {
	tr := setUp(t, "repo/.git/HEAD", "repo/src/.git/stray", "repo/linked/.git=gitdir: ../.git/worktrees/linked\n")
	for dir, want := range map[string]string{"repo": "repo", "repo/src": "repo", "repo/linked": "repo/linked"} {
		if top, ok := WorkTree(tr.path(dir)); !ok || top != tr.path(want) {
			t.Errorf("WorkTree(%s) = %s, %v", dir, top, ok)
		}
	}
	if top, ok := WorkTree(tr.root); ok {
		t.Errorf("a plain folder is in the work tree %s", top)
	}
}
