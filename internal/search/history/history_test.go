package history

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"sindexer/internal/files/gitobject/gittest"
	"sindexer/storage"
)

func wordsOf(text string) (words []Word) {
	for _, term := range TermsOf(text) {
		words = append(words, Word{term, 1})
	}
	return words
}

// bestPath returns the path with the highest score, or "" if none has any.
func bestPath(l *Log, scores []float32) string {
	if len(scores) == 0 || slices.Max(scores) == 0 {
		return ""
	}
	return l.Path(File(slices.Index(scores, slices.Max(scores))))
}

func commitTo(r gittest.Repository, subject string, paths ...string) {
	for _, path := range paths {
		r.Write(path, subject)
	}
	r.Commit(subject)
}

func keeperOf(t *testing.T, root, home string) *Keeper {
	k := NewKeeper(root, storage.NewStore(home))
	t.Cleanup(k.Close)
	return k
}

func TestSubjectsLeadToTheirFiles(t *testing.T) {
	l := NewLog([]Commit{
		{Terms: TermsOf("Fix leaking sockets"), Paths: []string{"pool.go"}},
		{Terms: TermsOf("Fix a typo"), Paths: []string{"a.go", "b.go", "c.go", "d.go"}},
		{Terms: TermsOf("Fix parseHeader"), Paths: []string{"wire.go"}},
	})
	for query, want := range map[string]string{"a socket leaks": "pool.go", "parsing of headers": "wire.go", "unrelated": ""} {
		if alike, described := bestPath(l, l.Alike(wordsOf(query))), bestPath(l, l.Described(wordsOf(query))); alike != want || described != want {
			t.Errorf("%q leads to %q and %q, want %q", query, alike, described, want)
		}
	}
	pool, _ := l.Find("pool.go")
	wire, _ := l.Find("wire.go")
	one, _ := l.Find("a.go")
	if l.Activity(pool).Lately <= l.Activity(wire).Lately || l.Activity(one).Ever != 0.5 || l.Activity(pool).Since >= l.Activity(wire).Since {
		t.Errorf("activity is %v, %v and %v", l.Activity(pool), l.Activity(wire), l.Activity(one))
	}
}

func TestTheLogFollowsHead(t *testing.T) {
	r, home := gittest.New(t), t.TempDir()
	k := keeperOf(t, r.Dir, home)
	if k.Log(t.Context(), nil) != nil || k.InUse() {
		t.Fatal("a branch without commits has a log")
	}
	commitTo(r, "Add the pool", "pool.go")
	commitTo(r, "Add the wire format", "wire.go")
	if _, ok := k.Log(t.Context(), nil).Find("wire.go"); !ok {
		t.Fatal("the last commit is missing")
	}
	r.Git("checkout", "-q", "HEAD~1")
	for _, l := range []*Log{keeperOf(t, r.Dir, home).Log(t.Context(), nil), k.Log(t.Context(), nil)} {
		if !slices.Equal(l.paths, []string{"pool.go"}) {
			t.Errorf("at the first commit the log has %v", l.paths)
		}
	}
}

func TestOnlyFocusedCommitsBelowTheRootCount(t *testing.T) {
	r := gittest.New(t)
	commitTo(r, "Add both", "lib/pool.go", "library.go")
	var many []string
	for i := range maxPaths + 1 {
		many = append(many, fmt.Sprintf("lib/%d.go", i))
	}
	commitTo(r, "Reformat", many...)
	if l := keeperOf(t, filepath.Join(r.Dir, "lib"), t.TempDir()).Log(t.Context(), nil); !slices.Equal(l.paths, []string{"pool.go"}) {
		t.Errorf("the log has %v", l.paths)
	}
}

func TestAShallowCloneGivesWhatItHas(t *testing.T) {
	r, clone := gittest.New(t), filepath.Join(t.TempDir(), "clone")
	commitTo(r, "First", "first.go")
	commitTo(r, "Second", "second.go")
	commitTo(r, "Third", "third.go")
	r.Git("clone", "-q", "--no-local", "--depth", "2", r.Dir, clone)
	clone, _ = filepath.EvalSymlinks(clone)
	if l := keeperOf(t, clone, t.TempDir()).Log(t.Context(), nil); !slices.Equal(l.paths, []string{"third.go"}) {
		t.Errorf("the log has %v", l.paths)
	}
}

func TestReadingOutlastsTheCallAndKeepsToWhatIsAllowed(t *testing.T) {
	r := gittest.New(t)
	commitTo(r, "Add the pool", "pool.go")
	k := keeperOf(t, r.Dir, t.TempDir())
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	k.Log(ended, nil)
	if k.Log(t.Context(), nil) == nil {
		t.Fatal("a cancelled call has spoilt the log")
	}
	if k.Log(t.Context(), func(string) bool { return false }) != nil {
		t.Error("a caller who may not read git's folder gets the log")
	}
}
