package pipeline_test

import (
	"context"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sindexer/internal/files/gitobject/gittest"
	"sindexer/internal/index/home"
	"sindexer/pipeline"
)

// Three engines and two checkouts share a cache while files, commits, ignore rules and the cache itself change.
// Whatever happened, each answers exactly as a fresh build does, scores included.
func TestEveryAnswerEqualsAFreshBuild(t *testing.T) {
	commit := committer(t)
	names := rapid.SampledFrom([]string{"a.go", "b.go", "x/a.go", "x/c.txt", "x/y/d.go", "z/e.md"})
	folders := rapid.SampledFrom([]string{"x", "z", "x/y", "w"})
	words := rapid.SampledFrom([]string{"alpha", "beta", "alphaBeta", "gamma", "retries"})
	rapid.Check(t, func(t *rapid.T) {
		f := newFixture(t, manyFiles(4))
		other := f.sibling("other")
		configs := []pipeline.Config{{}, {}, {NoWatch: true}}
		var engines []*pipeline.Engine
		for _, config := range configs {
			engines = append(engines, f.serve(config))
		}
		pick := func(t *rapid.T) int { return rapid.IntRange(0, len(engines)-1).Draw(t, "engine") }
		write := func(t *rapid.T) {
			f.write(names.Draw(t, "file"), goFile(rapid.SliceOfN(words, 0, 3).Draw(t, "functions")...))
		}
		search := func(t *rapid.T) { f.expectFresh(engines[pick(t)], text(words.Draw(t, "query")+" step")) }
		t.Repeat(map[string]func(*rapid.T){
			"write": write, "search": search,
			"report":                   func(t *rapid.T) { f.expectFresh(engines[pick(t)], report(words.Draw(t, "query"))) },
			"commit":                   func(t *rapid.T) { commit(f, "Mend "+words.Draw(t, "subject")) },
			"go to the other checkout": func(*rapid.T) { f, other = other, f },
			"go to a new checkout": func(t *rapid.T) {
				f.must(engines[pick(t)].Clear(t.Context(), other.root))
				f.index(engines[pick(t)], pipeline.IndexOptions{Graph: rapid.Bool().Draw(t, "graph")})
				f, other = f.sibling(filepath.Base(other.root)), f
			},
			"write and run commands": func(t *rapid.T) {
				write(t)
				word, fresh := words.Draw(t, "text")+"(", (&fixture{t, f.root, f.home + "-commands"}).open(pipeline.Config{NoWatch: true})
				f.expectFromCommands(word, filesOf(f.search(fresh, exact(word)))...)
				f.must(errors.Join(fresh.Close(), os.RemoveAll(f.home+"-commands")))
			},
			"write and search": func(t *rapid.T) { write(t); search(t) },
			"navigate":         func(t *rapid.T) { expectFreshNavigation(f, engines[pick(t)], words.Draw(t, "name")) },
			"remove":           func(t *rapid.T) { f.must(os.RemoveAll(f.path(rapid.OneOf(names, folders).Draw(t, "path")))) },
			"rename":           func(t *rapid.T) { _ = os.Rename(f.path(names.Draw(t, "from")), f.path(names.Draw(t, "to"))) },
			"move":             func(t *rapid.T) { _ = os.Rename(f.path(folders.Draw(t, "from")), f.path(folders.Draw(t, "to"))) },
			"ignore": func(t *rapid.T) {
				f.write(".gitignore", rapid.SampledFrom([]string{"", "x/", "*.go\n!a.go"}).Draw(t, "rules"))
			},
			"update": func(t *rapid.T) {
				f.index(engines[pick(t)], pipeline.IndexOptions{Force: rapid.Bool().Draw(t, "force")})
			},
			"clear":  func(t *rapid.T) { f.must(engines[pick(t)].Clear(t.Context(), f.root)) },
			"damage": func(t *rapid.T) { damage(t, f) },
			"restart": func(t *rapid.T) {
				i := pick(t)
				f.must(engines[i].Close())
				engines[i] = f.serve(configs[i])
			},
			"write and search while locked out": func(t *rapid.T) {
				defer holdLock(f)()
				write(t)
				search(t)
			},
		})
	})
}

// report returns a query whose ranking uses the history.
func report(word string) pipeline.Query {
	return pipeline.Query{Text: "Mend " + word + "\n\n" + strings.Repeat("The count is wrong after a step, whatever the input. ", 8), Limit: 40}
}

// committer returns what commits all of a repository, or does nothing if git is not installed.
func committer(t *testing.T) func(f *fixture, subject string) {
	_, noGit := exec.LookPath("git")
	return func(f *fixture, subject string) {
		if noGit != nil {
			return
		}
		repository := gittest.Repository{Dir: f.root, T: t}
		if _, err := os.Stat(f.path(".git")); err != nil {
			repository.Git("init", "-q", "--template=")
		}
		repository.Commit(subject)
	}
}

// expectFreshNavigation checks the calls that keep caches of their own.
func expectFreshNavigation(f *fixture, engine *pipeline.Engine, name string) {
	f.expectFresh(engine, exact(name))
	f.expectSameAfresh(engine, func(engine *pipeline.Engine) any {
		symbols, err := engine.FindSymbol(context.Background(), f.root, pipeline.SymbolQuery{Name: name})
		f.must(err)
		callers, err := engine.FindReferences(context.Background(), f.root, pipeline.ReferenceQuery{Name: "step", Relation: "callers"})
		f.must(err)
		overview, err := engine.Explore(context.Background(), f.root, pipeline.ExploreQuery{})
		f.must(err)
		return symbols.Text() + callers.Text() + overview.Text()
	})
}

// damage deletes, truncates or flips a bit in one file of the cache. Windows may refuse, which is as good.
func damage(t *rapid.T, f *fixture) {
	sizes, _ := f.stored()
	files := slices.Sorted(maps.Keys(sizes))
	choice, how, where := rapid.IntRange(0, 99).Draw(t, "file"), rapid.IntRange(0, 2).Draw(t, "how"), rapid.IntRange(0, 1<<20).Draw(t, "where")
	if len(files) == 0 {
		return
	}
	path := files[choice%len(files)]
	data, _ := os.ReadFile(path)
	switch {
	case how == 0 || len(data) == 0:
		_ = os.Remove(path)
	case how == 1:
		_ = os.Truncate(path, int64(where%len(data)))
	default:
		data[where%len(data)] ^= 1 << (where % 8)
		_ = os.WriteFile(path, data, 0o600)
	}
}

// holdLock takes the lock of the fixture's index, as another process would.
func holdLock(f *fixture) (unlock func()) {
	lock, err := home.Dir(f.home).Index(f.storeName()).TryLock()
	if lock == nil {
		f.t.Fatalf("an idle engine holds the lock: %v", err)
	}
	return lock.Unlock
}

func TestAProcessThatCannotWriteStaysCurrent(t *testing.T) {
	f := newFixture(t, manyFiles(3))
	f.must(os.WriteFile(f.home, nil, 0o600)) // no folder can be made here, even by root
	engine := f.open(pipeline.Config{})
	for _, name := range []string{"one", "two", "three", "four", "five", "six"} {
		f.write(name+".go", goFile(name))
		f.expectFresh(engine, text(name+" step"))
	}
	if status := f.status(engine); status.State != pipeline.Completed || len(status.Warnings) == 0 {
		t.Errorf("status does not say that the index is in memory: %+v", status)
	}
	if _, err := engine.Index(t.Context(), f.root, pipeline.IndexOptions{}); err == nil || f.status(engine).Error == "" {
		t.Error("an explicit index that was not stored did not fail")
	}

	f.must(os.Remove(f.home))
	f.index(engine, pipeline.IndexOptions{})
	if got := f.index(f.open(pipeline.Config{}), pipeline.IndexOptions{}); got.FilesIndexed != 0 {
		t.Errorf("what was in memory was not stored: %+v", got)
	}
}
