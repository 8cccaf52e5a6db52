package pipeline_test

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"sindexer/pipeline"
)

// reporter is what testing.T and rapid.T have in common.
type reporter interface {
	Helper()
	Fatalf(format string, arguments ...any)
	Cleanup(func())
}

// fixture is a repository and a cache, both temporary.
type fixture struct {
	t          reporter
	root, home string
}

func newFixture(t reporter, files map[string]string) *fixture {
	t.Helper()
	dir, err := os.MkdirTemp("", "sindexer")
	f := &fixture{t, filepath.Join(dir, "repo"), filepath.Join(dir, "home")}
	f.must(err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	f.must(os.Mkdir(f.root, 0o755))
	for name, text := range files {
		f.write(name, text)
	}
	return f
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatalf("%v", err)
	}
}

func (f *fixture) path(name string) string { return filepath.Join(f.root, filepath.FromSlash(name)) }

func (f *fixture) write(name, text string) {
	f.t.Helper()
	f.must(os.MkdirAll(filepath.Dir(f.path(name)), 0o755))
	f.must(os.WriteFile(f.path(name), []byte(text), 0o644))
}

// open returns an engine on the fixture's cache, unless config names another.
func (f *fixture) open(config pipeline.Config) *pipeline.Engine {
	f.t.Helper()
	if config.Home == "" {
		config.Home = f.home
	}
	engine, err := pipeline.Open(config)
	f.must(err)
	f.t.Cleanup(func() { _ = engine.Close() })
	return engine
}

func (f *fixture) search(engine *pipeline.Engine, q pipeline.Query) pipeline.Results {
	f.t.Helper()
	results, err := engine.Search(context.Background(), f.root, q)
	f.must(err)
	return results
}

func (f *fixture) index(engine *pipeline.Engine, options pipeline.IndexOptions) pipeline.IndexResult {
	f.t.Helper()
	result, err := engine.Index(context.Background(), f.root, options)
	f.must(err)
	return result
}

func (f *fixture) status(engine *pipeline.Engine) pipeline.Status {
	f.t.Helper()
	status, err := engine.Status(context.Background(), f.root, pipeline.StatusOptions{Drift: true, AllPaths: true})
	f.must(err)
	return status
}

// expect checks the set of files that a query finds.
func (f *fixture) expect(engine *pipeline.Engine, q pipeline.Query, want ...string) {
	f.t.Helper()
	if got := filesOf(f.search(engine, q)); !slices.Equal(got, want) {
		f.t.Fatalf("%+v found %q, want %q", q, got, want)
	}
}

// expectFresh checks that an engine answers exactly as one with a new index does.
func (f *fixture) expectFresh(engine *pipeline.Engine, q pipeline.Query) {
	f.t.Helper()
	f.expectSameAfresh(engine, func(engine *pipeline.Engine) any { return f.search(engine, q) })
}

func (f *fixture) expectSameAfresh(engine *pipeline.Engine, ask func(*pipeline.Engine) any) {
	f.t.Helper()
	got := ask(engine)
	fresh := f.open(pipeline.Config{Home: f.home + "-fresh", NoWatch: true})
	want := ask(fresh)
	f.must(fresh.Close())
	f.must(os.RemoveAll(f.home + "-fresh"))
	if !reflect.DeepEqual(got, want) {
		f.t.Fatalf("got\n%+v\nand afresh\n%+v", got, want)
	}
}

// stored returns the sizes of the files in the cache.
func (f *fixture) stored() (sizes map[string]int64, total int64) {
	sizes = map[string]int64{}
	_ = filepath.WalkDir(f.home, func(path string, entry fs.DirEntry, err error) error {
		if info, statErr := os.Stat(path); err == nil && statErr == nil && !entry.IsDir() {
			sizes[path] = info.Size()
			total += info.Size()
		}
		return nil
	})
	return sizes, total
}

func text(query string) pipeline.Query { return pipeline.Query{Text: query} }

func filesOf(results pipeline.Results) (files []string) {
	for _, hit := range results.Hits {
		files = append(files, hit.RelativePath)
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// goFile returns Go source with a function of each name.
func goFile(names ...string) string {
	source := "package p\n"
	for _, name := range names {
		source += fmt.Sprintf("\n// %s does its part of the work.\nfunc %[1]s(input string) (int, error) {\n"+
			"\tcount := len(input)\n\tif count == 0 {\n\t\treturn 0, errEmpty\n\t}\n\tfor range count {\n\t\tcount += step(input)\n\t}\n"+
			"\treturn count, nil\n}\n", name)
	}
	return source
}

func manyFiles(count int) map[string]string {
	files := map[string]string{}
	for i := range count {
		files[fmt.Sprintf("d%d/f%d.go", i%10, i)] = goFile(fmt.Sprint("first", i), fmt.Sprint("second", i))
	}
	return files
}

func eachFreshness(t *testing.T, test func(t *testing.T, config pipeline.Config)) {
	t.Run("watching", func(t *testing.T) { test(t, pipeline.Config{}) })
	t.Run("scanning", func(t *testing.T) { test(t, pipeline.Config{NoWatch: true}) })
}
