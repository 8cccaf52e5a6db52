package navigate

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sindexer/internal/files/gitobject/gittest"
	"sindexer/internal/render"
	"sindexer/internal/roots"
	"sindexer/internal/roots/rootstest"
)

const shapes = `class Shape:
    def area(self):
        return 0


def scale(shape, factor):
    return shape.area() * factor


def describe(shape):
    name = type(shape).__name__
    return "a shape called " + name


def obsolete():
    return None
`

// reviewed is a repository with one commit.
type reviewed struct {
	gittest.Repository
	registry *roots.Registry
}

func newReviewed(t *testing.T) reviewed {
	r := reviewed{Repository: gittest.New(t)}
	r.registry, _ = rootstest.Open(t, nil)
	r.Write("shapes.py", shapes)
	r.Write("app.py", "from shapes import Shape, describe, obsolete, scale\n\n\nclass Square(Shape):\n    def area(self):\n        return 4\n\n\n"+
		"def main():\n    scale(Square(), 2)\n    describe(Square())\n    obsolete()\n")
	r.Write("tests/test_drawing.py", "from shapes import scale\n\n\ndef test_doubles():\n    scale(None, 2)\n\n\ndef test_other():\n    pass\n")
	r.Write("tests/test_network.py", "def test_connects():\n    pass\n")
	r.Commit("start")
	return r
}

func (r reviewed) edit() {
	r.Write("shapes.py", strings.NewReplacer("return 0", "return 1", "factor):", "factor, origin):", "describe", "label",
		"def obsolete():\n    return None", "def fresh(a):\n    return [a]").Replace(shapes))
}

func (r reviewed) ask(q ChangeQuery) Review {
	r.T.Helper()
	reply, err := ReviewChanges(r.T.Context(), r.registry, r.Dir, q)
	if err != nil {
		r.T.Fatal(err)
	}
	return reply
}

// expect compares the results, in any order.
func (r reviewed) expect(q ChangeQuery, want ...string) Review {
	r.T.Helper()
	reply, got := r.ask(q), []string(nil)
	for _, item := range reply.Results {
		words := []string{item.Change, item.RelativePath, item.Symbol, item.Was}
		if item.Of != "" {
			words = []string{item.Change, fmt.Sprint(item.RelativePath, ":", item.StartLine)}
		}
		got = append(got, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
	}
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		r.T.Errorf("got %q\nwant %q\n%s", got, want, reply.Text())
	}
	return reply
}

func TestEveryWayToNameAChangeGivesTheSameReview(t *testing.T) {
	r := newReviewed(t)
	r.expect(ChangeQuery{})
	r.Git("branch", "other")
	r.Git("checkout", "-q", "-b", "topic")
	r.edit()
	want := []string{
		"changed shapes.py Shape.area", "changed shapes.py scale", "renamed shapes.py label describe", "added shapes.py fresh", "removed shapes.py obsolete",
		"dangling app.py:1", "dangling app.py:11", "dangling app.py:12", "overrider app.py:5",
		"caller app.py:10", "caller tests/test_drawing.py:5", "caller shapes.py:7",
	}
	reply := r.expect(ChangeQuery{}, want...)
	if first := reply.Tests[0]; first.RelativePath != "tests/test_drawing.py" || !slices.Equal(first.Names, []string{"test_doubles"}) {
		t.Errorf("the tests are %v", reply.Tests)
	}
	diffs := []string{r.Git("diff"), r.Git("diff", "-U0"), r.Git("diff", "--no-prefix"), strings.ReplaceAll(r.Git("diff"), "\n", "\r\n")}
	r.Git("add", "-A")
	r.expect(ChangeQuery{}, want...)
	r.Commit("edit")
	r.expect(ChangeQuery{})
	for _, diff := range diffs {
		r.expect(ChangeQuery{Diff: diff}, want...)
	}
	r.Git("checkout", "-q", "main")
	for _, diff := range diffs {
		if !r.expect(ChangeQuery{Diff: diff}, want...).Pending {
			t.Error("the diff is taken to be applied")
		}
	}
	r.Write("later.py", "def later():\n    pass\n")
	r.Commit("what main gains is no part of the topic")
	r.Git("checkout", "-q", "topic")
	for _, base := range []string{"main", "main...HEAD", "HEAD~1"} {
		r.expect(ChangeQuery{Base: base}, want...)
	}
	for _, q := range []ChangeQuery{{Base: "nowhere"}, {Base: "other..main"}, {Diff: "words"}, {Base: "main", Diff: diffs[0]}} {
		if _, err := ReviewChanges(t.Context(), r.registry, r.Dir, q); err == nil {
			t.Errorf("%+v is accepted", q)
		}
	}
}

func TestARemovedFieldAndMethodLeaveTheirUses(t *testing.T) {
	r := newReviewed(t)
	r.Write("Base.java", "class Base {\n  int size;\n  void draw() {}\n  void stays() {}\n}\n")
	r.Write("Child.java", "class Child extends Base {\n  @Override void draw() {}\n  int of(Base b) {\n    return b.size;\n  }\n}\n")
	r.Write("other.py", "print(size)\n")
	r.Write("far/Far.java", "class Far {\n  void f() { draw(); }\n}\n")
	r.Commit("more")
	r.Write("Base.java", "class Base {\n  void stays() {}\n}\n")
	r.expect(ChangeQuery{}, "removed Base.java Base.size", "removed Base.java Base.draw", "dangling Child.java:4", "overrider Child.java:2")
}

func TestFilesThatComeGoAndMove(t *testing.T) {
	r := newReviewed(t)
	r.Write("util.py", "LIMIT = 1\nOTHER = 2\n")
	r.Write("user.py", "import util\n")
	r.Commit("more")
	r.Git("mv", "util.py", "common.py")
	r.Git("rm", "-q", "tests/test_network.py")
	r.Write("new.py", "def untracked():\n    pass\n")
	want := []string{"renamed common.py util.py", "dangling user.py:1", "added new.py", "added new.py untracked",
		"removed tests/test_network.py", "removed tests/test_network.py test_connects"}
	r.expect(ChangeQuery{}, want...)
	r.Git("add", "-A")
	diff := r.Git("diff", "HEAD")
	r.expect(ChangeQuery{Diff: diff}, want...)
	r.Git("reset", "-q", "--hard")
	r.expect(ChangeQuery{Diff: diff}, want...)

	r.Write("tests/test_network.py", "def test_connects():\n    assert True\n")
	r.edit()
	r.Dir = filepath.Join(r.Dir, "tests")
	if reply := r.expect(ChangeQuery{}, "changed test_network.py test_connects"); !reply.Tests[0].Changed {
		t.Errorf("the tests are %v", reply.Tests)
	}
}

func TestACheckoutsOwnFormsAreNoChange(t *testing.T) {
	r, library := newReviewed(t), newReviewed(t)
	const large = "def stored():\n    pass\n"
	r.Write("large.py", fmt.Sprintf("version https://git-lfs.github.com/spec/v1\noid sha256:%x\nsize %d\n", sha256.Sum256([]byte(large)), len(large)))
	r.Write("sparse/away.py", "def away():\n    pass\n")
	r.Write(".gitignore", "made.py\n")
	r.Write(".contextignore", "!made.py\n")
	r.Git("submodule", "-q", "add", library.Dir, "library")
	r.Commit("more")
	r.Git("sparse-checkout", "set", "--sparse-index", "tests")
	r.Write("large.py", large)
	r.Write("made.py", large)
	r.Write("shapes.py", strings.ReplaceAll(shapes, "\n", "\r\n"))
	r.Write(".tool/hook.py", large)
	if text := r.expect(ChangeQuery{}).Text(); !strings.Contains(text, "(submodules): library") || !strings.Contains(text, "hidden): .tool") {
		t.Error(text)
	}
	r.Write("large.py", large+"\n")
	r.expect(ChangeQuery{}, "changed large.py")
	r.Dir = filepath.Join(r.Dir, "library")
	r.Write("new.py", "")
	r.expect(ChangeQuery{}, "added new.py")
}

func TestSecretAndExcludedFilesNeverShow(t *testing.T) {
	r := newReviewed(t)
	token := "ghp_" + strings.Repeat("a1B2c3", 6)
	r.Write(".contextignore", "private/\n")
	r.Write("private/plan.py", "def takeover():\n    pass\n")
	r.Write(".env", "A=1\n")
	r.Write("login.py", "def login(token='"+token+"'):\n    pass\n")
	r.Commit("more")
	r.Git("rm", "-rq", "private")
	r.Write(".env", "A=2\n")
	r.Write("login.py", "def login(token):\n    pass\n")
	for _, q := range []ChangeQuery{{}, {Diff: r.Git("diff", "HEAD")}} {
		reply := r.expect(q, "changed login.py login")
		if text := encoded(reply); strings.Contains(text, token[4:]) || strings.Contains(text, "plan") || !strings.Contains(text, "2 files that may have changed") {
			t.Error(text)
		}
	}
}

func TestAServedWorktreeDoesNotReachItsRepository(t *testing.T) {
	r := newReviewed(t)
	linked := filepath.Join(t.TempDir(), "linked")
	r.Git("worktree", "add", "-q", linked)
	if err := os.Remove(filepath.Join(linked, "shapes.py")); err != nil {
		t.Fatal(err)
	}
	if _, err := ReviewChanges(t.Context(), r.registry.Within([]string{linked}), linked, ChangeQuery{}); err == nil || !strings.Contains(err.Error(), "served") {
		t.Errorf("got %v", err)
	}
	if r.Dir = linked; r.ask(ChangeQuery{}).Files != 1 {
		t.Error("the worktree's own user sees no change")
	}
}

func TestHistoryAloneLeadsToATest(t *testing.T) {
	r := newReviewed(t)
	for i := range 3 {
		r.Write("settings.ini", fmt.Sprint("port=", i))
		r.Write("tests/test_network.py", fmt.Sprintf("def test_connects():\n    return %d\n", i))
		r.Commit("together")
	}
	r.Write("settings.ini", "port=80")
	if tests := r.ask(ChangeQuery{}).Tests; len(tests) == 0 || tests[0].RelativePath != "tests/test_network.py" {
		t.Errorf("the tests are %v", tests)
	}
}

func TestPagesOfAReviewHoldEachResultOnce(t *testing.T) {
	r := newReviewed(t)
	r.edit()
	var all []ReviewItem
	for q := (ChangeQuery{Paging: render.Paging{MaxTokens: 100}}); ; {
		reply := r.ask(q)
		if all = append(all, reply.Results...); strings.Contains(reply.Text(), "cut to fit") {
			t.Error(reply.Text())
		}
		if q.Offset = reply.NextOffset; q.Offset == 0 {
			break
		}
	}
	if want := r.ask(ChangeQuery{}).Results; !slices.EqualFunc(all, want, func(a, b ReviewItem) bool {
		a.Content = b.Content // a small budget shortens lines
		return a == b
	}) {
		t.Errorf("got %v\nwant %v", all, want)
	}
}

func TestCallersOutsideTestsComeBeforeTestsBesideTheCode(t *testing.T) {
	r := newReviewed(t)
	tests := "#[test]\nfn stores() {\n" + strings.Repeat("    store();\n", 8) + "}\n"
	r.Write("Cargo.toml", "[package]\nname = \"p\"\n")
	r.Write("src/lib.rs", "mod upload;\npub fn store() -> u8 {\n    1\n}\n"+tests)
	r.Write("src/upload.rs", "fn upload() {\n    crate::store();\n}\n")
	r.Commit("add")
	r.Write("src/lib.rs", "mod upload;\npub fn store() -> u8 {\n    2\n}\n"+tests)
	reply, err := ReviewChanges(t.Context(), r.registry, r.Dir, ChangeQuery{})
	if text := reply.Text(); err != nil || !strings.Contains(text, "(8 more by find_references):\nsrc/upload.rs") {
		t.Errorf("got %s, %v", text, err)
	}
}
