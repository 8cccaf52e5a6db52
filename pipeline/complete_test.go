package pipeline_test

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"

	"sindexer/pipeline"
)

func (f *fixture) git(t *testing.T, arguments ...string) {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	command := exec.Command("git", append([]string{"-C", f.root, "-c", "user.name=test", "-c", "user.email=test@example.com"}, arguments...)...)
	command.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("git %v: %v: %s", arguments, err, output)
	}
}

func (f *fixture) commitAll(t *testing.T) {
	t.Helper()
	f.git(t, "init", "-q")
	f.git(t, "add", "-A")
	f.git(t, "commit", "-qm", "all")
}

func exact(query string) pipeline.Query { return pipeline.Query{Text: query, Mode: pipeline.ModeExact} }

func TestSearchFindsWhatGitShows(t *testing.T) {
	shown := []string{"plugins/app/a.php", "scripts/a.py", "src/build/a.ts", "src/deploy/a.ts", "web/src/a.ts"}
	f := newFixture(t, map[string]string{".gitignore": "plugins/*\n!plugins/app\na/**/*\n!a/b\n", "web/.gitignore": ".output\n"})
	for _, file := range append([]string{"plugins/x/b.php", "web/.output/b.js", "a/b/c"}, shown...) {
		f.write(file, "needle")
	}
	f.commitAll(t)
	f.expect(f.open(pipeline.Config{}), text("needle"), shown...)
}

func TestABranchSwitchIsInTheNextAnswer(t *testing.T) {
	eachFreshness(t, func(t *testing.T, config pipeline.Config) {
		f := newFixture(t, map[string]string{"both.txt": "first", "old/a.txt": "first", "build/a.txt": "first", "local.txt": "local"})
		f.commitAll(t)
		f.git(t, "checkout", "-qb", "other")
		f.git(t, "rm", "-rq", "old", "build", "local.txt")
		for file, content := range map[string]string{"both.txt": "other", "old": "other", "new/a.txt": "other", ".gitignore": "local.txt\n"} {
			f.write(file, content)
		}
		f.commitAll(t)
		engine := f.open(config)
		for range 2 {
			f.write("local.txt", "local")
			f.expect(engine, text("first other local NOT txt"), "both.txt", "new/a.txt", "old")
			f.git(t, "checkout", "-q", "-")
			f.expect(engine, text("first other local"), "both.txt", "build/a.txt", "local.txt", "old/a.txt")
			f.git(t, "checkout", "-q", "-")
		}
	})
}

func TestAWorktreeAnswersForItselfOnly(t *testing.T) {
	files := map[string]string{}
	for i := range 300 {
		files[fmt.Sprintf("f%03d.txt", i)] = "oldName"
	}
	f := newFixture(t, files)
	f.commitAll(t)
	engine := f.open(pipeline.Config{})
	f.index(engine, pipeline.IndexOptions{})
	for _, folder := range []string{".worktrees/w", "visible"} {
		f.git(t, "worktree", "add", "-q", folder)
		f.write(folder+"/only.go", goFile("OnlyHere"))
		worktree := &fixture{t, f.path(folder), f.home}
		worktree.expect(engine, text("+OnlyHere"), "only.go")
		if root := worktree.status(engine).Root; root == f.status(engine).Root {
			t.Errorf("the worktree's root is %s", root)
		}
	}
	f.expect(engine, text("+OnlyHere"))
	var paged []string
	for q := exact("oldName"); q.Offset > 0 || paged == nil; {
		page := f.search(engine, q)
		if paged, q.Offset = append(paged, filesOf(page)...), page.NextOffset; *page.Total != len(files) {
			t.Fatalf("the total is %d", *page.Total)
		}
	}
	if !slices.Equal(paged, slices.Sorted(maps.Keys(files))) {
		t.Errorf("the pages hold %q", paged)
	}
}

func TestAFileOverTheLimitIsNotPassedOverInSilence(t *testing.T) {
	f := newFixture(t, map[string]string{"a.txt": "small"})
	engine := f.open(pipeline.Config{Settings: pipeline.Settings{MaxFileSize: 100}})
	f.expect(engine, exact("needle"))
	f.write("a.txt", strings.Repeat("x\n", 50)+"needle")
	f.write("b.txt", "small")
	f.expect(engine, exact("needle"), "a.txt")
	if got := f.search(engine, text("needle")).Warnings; !warns(got, "MAX_FILE_SIZE") || !warns(got, "a.txt") {
		t.Errorf("got %q", got)
	}
	f.write("a.txt", "small again")
	if got := f.search(engine, text("needle")).Warnings; len(got) > 0 {
		t.Errorf("got %q", got)
	}
}

func TestTwoRootsBuiltAtOnceInOneCacheOutliveARestart(t *testing.T) {
	first, second := newFixture(t, manyFiles(30)), newFixture(t, manyFiles(40))
	second.home = first.home
	var group sync.WaitGroup
	for _, f := range []*fixture{first, second} {
		engine := f.open(pipeline.Config{})
		group.Go(func() {
			if _, err := engine.Index(t.Context(), f.root, pipeline.IndexOptions{}); err != nil || engine.Close() != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	restarted := first.open(pipeline.Config{MayBuild: func(string) bool { return false }})
	for f, files := range map[*fixture]int{first: 30, second: 40} {
		if got := f.status(restarted); got.State != pipeline.Completed || got.TotalFiles != files {
			t.Errorf("got %+v", got)
		}
		f.expect(restarted, text("+first7"), "d7/f7.go")
	}
}
