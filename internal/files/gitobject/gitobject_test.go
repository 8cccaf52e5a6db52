package gitobject

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sindexer/internal/files/gitobject/gittest"
)

func open(t *testing.T, dir string) *Repository {
	t.Helper()
	r, err := Open(dir, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Close)
	return r
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// history makes 60 commits on three branches that merge each other. Their clocks are often equal or wrong, and a
// name is now a file and now a folder.
func history(t *testing.T, format string) gittest.Repository {
	git := gittest.New(t, "--object-format="+format)
	random := rand.New(rand.NewPCG(1, 2))
	paths := []string{"a", "a/b", "a.b", "a-/c", "a0", "d/e/f", "d/e", "d/g h", "é"}
	tips := map[string]int{"main": 1, "left": 1, "right": 1}
	var script strings.Builder
	for n := 1; n <= 60; n++ {
		branch, other := []string{"main", "left", "right"}[n%3], []string{"main", "left", "right"}[random.IntN(3)]
		fmt.Fprintf(&script, "commit refs/heads/%s\nmark :%d\ncommitter t <t@example.com> %d +0000\ndata <<.\nchange %d\n.\n", branch, n, 1000+n/4-random.IntN(3), n)
		if n > 1 {
			fmt.Fprintf(&script, "from :%d\n", tips[branch])
		}
		if tips[other] != tips[branch] && n%2 == 0 {
			fmt.Fprintf(&script, "merge :%d\n", tips[other])
		}
		tips[branch] = n
		fmt.Fprintf(&script, "D %s\n", paths[random.IntN(len(paths))])
		fmt.Fprintf(&script, "M 100644 inline %s\ndata <<.\n%s%d\n.\n", paths[random.IntN(len(paths))], strings.Repeat("a line that stays\n", 4000+n), n)
	}
	git.GitWith(script.String(), "-c", "fastimport.unpackLimit=1000", "fast-import", "--quiet")
	return git
}

// checkHistory compares every commit, change and blob with what git says.
func checkHistory(t *testing.T, git gittest.Repository) {
	t.Helper()
	r := open(t, git.Dir)
	var got []string
	for c, err := range r.Log(t.Context(), must(r.Head())) {
		got = append(got, must(c, err).ID.String())
		for _, change := range must(r.Changes(t.Context(), c, 100)) {
			got = append(got, change.Path)
			if found := must(r.Lookup(c.Tree, change.Path)); found != change.New && found.Mode != Folder {
				t.Errorf("%s is %v, want %v", change.Path, found, change.New)
			}
			if id := change.New.ID; !id.IsZero() && r.BlobID(must(r.Blob(id, 1<<20))) != id {
				t.Errorf("blob %s has another hash", id)
			}
		}
	}
	log := git.Git("-c", "core.quotePath=false", "log", "--format=%H", "--name-only", "--no-renames", "--diff-merges=first-parent")
	if want := strings.FieldsFunc(log, func(c rune) bool { return c == '\n' }); !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func TestEveryStorageAgreesWithGit(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		git := history(t, format)
		checkHistory(t, git)
		git.Git("-c", "repack.useDeltaBaseOffset=false", "repack", "-adfq")
		checkHistory(t, git)
		git.Git("repack", "-adfq")
		git.Git("pack-refs", "--all")
		checkHistory(t, git)
		pack := must(filepath.Glob(filepath.Join(git.Dir, ".git/objects/pack/*.pack")))[0]
		if err := os.Remove(strings.TrimSuffix(pack, "pack") + "idx"); err != nil {
			t.Fatal(err)
		}
		git.Git("index-pack", "--index-version=2,100", pack) // offsets over 100 take 8 bytes
		checkHistory(t, git)
	}
}

func TestALargePackIsSearched(t *testing.T) {
	git := gittest.New(t)
	var script strings.Builder
	const blobs = 40_000 // enough for more than namesPerRead under each first byte
	for n := range blobs {
		fmt.Fprintf(&script, "blob\ndata <<.\n%d\n.\n", n)
	}
	git.GitWith(script.String(), "-c", "pack.compression=0", "fast-import", "--quiet", "--depth=0")
	r := open(t, git.Dir)
	for n := 0; n < blobs; n += 13 {
		content := fmt.Appendf(nil, "%d\n", n)
		if got := must(r.Blob(r.BlobID(content), 10)); string(got) != string(content) {
			t.Fatalf("got %q, want %q", got, content)
		}
	}
	if _, err := r.Blob(r.BlobID([]byte("1000\n")), 4); !errors.Is(err, ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}

func TestRevisionsAndMergeBasesAgreeWithGit(t *testing.T) {
	git := history(t, "sha1")
	git.Git("tag", "-a", "-m", "one", "v1", "left~3")
	git.Git("tag", "-a", "-m", "nested", "v2", "v1")
	git.Git("tag", "config", "left~1")
	git.Git("update-ref", "refs/remotes/origin/main", "right~2")
	git.Git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/main")
	hash := git.Git("rev-parse", "main~4")
	revisions := []string{"HEAD", "@", "@~", "HEAD~3^", "main^^0~2", "v1", "v2^{}~1", "tags/v1", "config", "origin", "origin/main", "refs/heads/left",
		hash[:7], strings.ToUpper(hash[:8]) + "^", hash[:40], git.Git("rev-list", "--merges", "-1", "main")[:12] + "^2"}
	for range 2 {
		r := open(t, git.Dir)
		for _, revision := range revisions {
			if got, want := must(r.Resolve(revision)).ID.String(), git.Git("rev-parse", revision+"^{commit}")[:40]; got != want {
				t.Errorf("%s is %s, want %s", revision, got, want)
			}
		}
		for _, revision := range []string{"", "nowhere", "HEAD~999", "HEAD^9", "HEAD~x", "~", "refs/../HEAD", "index", hash[:3], "main/x", "HEAD~99999999999999999999"} {
			if _, err := r.Resolve(revision); !errors.Is(err, ErrUnknownRevision) {
				t.Errorf("%q gives %v", revision, err)
			}
		}
		git.Git("gc", "-q")
	}
	r, all := open(t, git.Dir), strings.Fields(git.Git("rev-list", "--all"))
	for i, a := range all {
		b := all[(i*7+3)%len(all)]
		if got := must(r.MergeBase(t.Context(), must(r.Resolve(a)), must(r.Resolve(b)))); !strings.Contains(git.Git("merge-base", "--all", a, b), got.ID.String()) {
			t.Errorf("%s is no merge base of %s and %s", got.ID, a, b)
		}
	}
}

func TestClonesAndWorktrees(t *testing.T) {
	git := history(t, "sha1")
	git.Git("config", "uploadpack.allowFilter", "true")
	url := "file://" + filepath.ToSlash(git.Dir)
	git.Git("worktree", "add", "-q", "linked", "left")
	git.Git("clone", "-q", "--shared", ".", "shared")
	git.Git("clone", "-q", "--depth=1", url, "shallow")
	git.Git("clone", "-q", "--filter=blob:none", "--no-checkout", url, "partial")
	in := func(dir string) string { return filepath.Join(git.Dir, dir) }
	checkHistory(t, gittest.Repository{Dir: in("linked"), T: t})
	checkHistory(t, gittest.Repository{Dir: in("shared"), T: t})

	shallow := open(t, in("shallow"))
	if _, err := shallow.Resolve("HEAD~"); !must(shallow.Head()).Cut || err == nil || !strings.Contains(err.Error(), "shallow") {
		t.Errorf("a shallow clone gives %v", err)
	}
	partial := open(t, in("partial"))
	files := must(partial.Diff(t.Context(), ID{}, must(partial.Head()).Tree, 100))
	if _, err := partial.Blob(files[0].New.ID, 1<<20); !errors.Is(err, ErrMissing) {
		t.Errorf("a partial clone gives %v", err)
	}

	only := func(dir string) func(string) bool {
		return func(path string) bool { return strings.HasPrefix(path, in(dir)) }
	}
	if _, err := Open(in("linked"), only("linked")); !errors.Is(err, ErrNotServed) {
		t.Errorf("a git folder outside gives %v", err)
	}
	if _, err := must(Open(in("shared"), only("shared"))).Head(); !errors.Is(err, ErrMissing) {
		t.Errorf("an alternate outside gives %v", err)
	}
	confined := must(Open(in("shallow"), only("shallow")))
	defer confined.Close()
	if os.Symlink(in(".git/refs/heads/main"), in("shallow/.git/refs/heads/link")) == nil {
		must(shallow.Resolve("link"))
		if _, err := confined.Resolve("link"); !errors.Is(err, ErrUnknownRevision) {
			t.Errorf("a symlink that leads outside gives %v", err)
		}
	}
}

func TestWhatCannotBeReadIsNamed(t *testing.T) {
	git := gittest.New(t)
	if _, err := open(t, git.Dir).Head(); !errors.Is(err, ErrNoCommits) {
		t.Errorf("got %v", err)
	}
	git.Write(".git/reftable/tables.list", "")
	if _, err := Open(git.Dir, nil); !errors.Is(err, ErrReftable) {
		t.Errorf("got %v", err)
	}
}

func TestTreesThatMultiplyAreRefused(t *testing.T) {
	git := gittest.New(t)
	tree := git.Git("mktree")[:40]
	for range 40 {
		tree = git.GitWith(fmt.Sprintf("040000 tree %s\ta\n040000 tree %[1]s\tb\n", tree), "mktree")[:40]
	}
	r := open(t, git.Dir)
	id, _ := r.parseID(tree)
	if _, err := r.Diff(t.Context(), ID{}, id, 10); !errors.Is(err, ErrTooManyChanges) {
		t.Errorf("got %v", err)
	}
}

// BenchmarkHistory lists the paths that the latest 5,000 commits changed, in the git folder that GIT_FOLDER names.
func BenchmarkHistory(b *testing.B) {
	if os.Getenv("GIT_FOLDER") == "" {
		b.Skip("GIT_FOLDER is not set")
	}
	for b.Loop() {
		r, count := must(OpenBare(os.Getenv("GIT_FOLDER"))), 0
		for c, err := range r.Log(b.Context(), must(r.Head())) {
			if len(must(c, err).Parents) == 1 {
				must(r.Changes(b.Context(), c, 100_000))
			}
			if count++; count == 5000 {
				break
			}
		}
		r.Close()
	}
}
