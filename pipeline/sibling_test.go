package pipeline_test

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"sindexer/internal/index/home"
	"sindexer/internal/parse/document/documenttest"
	"sindexer/pipeline"
	"sindexer/storage"
)

// sibling makes a copy of the repository that uses the same cache, in place of any earlier one of that name.
func (f *fixture) sibling(name string) *fixture {
	f.t.Helper()
	other := &fixture{f.t, filepath.Join(filepath.Dir(f.root), name), f.home}
	f.must(os.RemoveAll(other.root))
	f.must(os.CopyFS(other.root, os.DirFS(f.root)))
	return other
}

// storeName is that of the repository's folders in the cache.
func (f *fixture) storeName() string {
	root, err := filepath.EvalSymlinks(f.root)
	f.must(err)
	return home.NameOf(root)
}

// filesIn lists the repository's segments or packs.
func (f *fixture) filesIn(folder string) []string {
	files, _ := filepath.Glob(filepath.Join(f.home, folder, f.storeName(), "*.seg"))
	return files
}

func (f *fixture) expectShared(engine *pipeline.Engine, options pipeline.IndexOptions, shared, all int) {
	f.t.Helper()
	if got := f.index(engine, options); got.FilesShared != shared || got.FilesIndexed != all {
		f.t.Fatalf("took over %d of %d files, want %d of %d", got.FilesShared, got.FilesIndexed, shared, all)
	}
}

// Whatever two checkouts hold, leave out or are set to, the second answers as if the first had never been there.
func TestACheckoutWithASiblingEqualsAFreshBuild(t *testing.T) {
	names := rapid.SampledFrom([]string{"d0/f0.go", "d1/f1.go", "d2/f2.go", "a.go", "x/b.txt", "x/c.ipynb", "d.png", "e.docx", ".gitignore"})
	words := rapid.SampledFrom([]string{"alpha", "alphas", "alphaBeta", "first1", "second2"})
	contents := rapid.OneOf(
		rapid.Map(rapid.SliceOfN(words, 0, 8), func(names []string) string { return goFile(names...) }),
		rapid.SampledFrom([]string{
			"", "d1/\n", "*.txt\n", "alpha\r\nbeta\r\n", "\x00\x01alpha", "alpha \xff", strings.Repeat(" ", 2000), pngStart,
			notebookOf("def alpha(): pass", ""), documenttest.DOCX(documenttest.Paragraph("", "alpha")),
		}),
	)
	settings := rapid.SampledFrom([]pipeline.Settings{{}, {}, {}, {MaxFileSize: 1000}, {ChunkBytes: 256}})
	shared := 0
	rapid.Check(t, func(t *rapid.T) {
		change := func(f *fixture) {
			for range rapid.IntRange(0, 4).Draw(t, "changes") {
				if name := names.Draw(t, "file"); rapid.IntRange(0, 3).Draw(t, "stays") > 0 {
					f.write(name, contents.Draw(t, "content"))
				} else {
					_ = os.Remove(f.path(name))
				}
			}
		}
		first := newFixture(t, manyFiles(12))
		change(first)
		second := first.sibling("second")
		for range rapid.IntRange(1, 2).Draw(t, "builds") {
			first.index(first.open(pipeline.Config{Settings: settings.Draw(t, "settings"), NoWatch: true}), pipeline.IndexOptions{Graph: true})
			change(first)
		}
		change(second)

		own, word := settings.Draw(t, "own settings"), words.Draw(t, "word")
		engine := second.open(pipeline.Config{Settings: own, NoWatch: true})
		shared += second.index(engine, pipeline.IndexOptions{}).FilesShared
		if rapid.Bool().Draw(t, "clear the first") {
			first.must(engine.Clear(t.Context(), first.root))
		}
		fresh := second.open(pipeline.Config{Home: second.home + "-fresh", Settings: own, NoWatch: true})
		second.index(fresh, pipeline.IndexOptions{})
		if got, want := second.answers(engine, word), second.answers(fresh, word); got != want {
			t.Fatalf("got\n%s\nand afresh\n%s", got, want)
		}
	})
	if shared == 0 {
		t.Error("no file was ever taken over")
	}
}

// answers asks about a word in every way.
func (f *fixture) answers(engine *pipeline.Engine, word string) string {
	var all []any
	for _, q := range []pipeline.SymbolQuery{{Name: word}, {Name: word + "x"}, {Name: word[:3], Prefix: true}} {
		all = append(all, f.symbols(engine, q))
	}
	status := f.status(engine)
	status.IndexBytes, status.SharedBytes, status.GraphMissing = 0, 0, 0
	encoded, err := json.MarshalIndent(append(all, status, f.search(engine, text(word+" step")), f.search(engine, exact(word)),
		f.references(engine, pipeline.ReferenceQuery{Name: "step", Relation: "callers"}), f.explore(engine, pipeline.ExploreQuery{})), "", " ")
	f.must(err)
	return string(encoded)
}

func TestASecondCheckoutSharesItsDiskAndOutlivesTheFirst(t *testing.T) {
	first := newFixture(t, manyFiles(600))
	second := first.sibling("second")
	second.write("d1/f1.go", goFile("branch"))
	engine := first.open(pipeline.Config{Workers: 1})
	first.index(engine, pipeline.IndexOptions{Graph: true})
	time.Sleep(60 * time.Millisecond) // until then the files have no stamps
	second.expectShared(engine, pipeline.IndexOptions{Graph: true}, 599, 600)
	if s := second.status(engine); s.IndexBytes-s.SharedBytes > s.IndexBytes/20 || s.GraphMissing > 0 {
		t.Errorf("%d of %d bytes are shared, and %d files lack facts", s.SharedBytes, s.IndexBytes, s.GraphMissing)
	}
	manifest, err := os.Stat(filepath.Join(first.home, "indexes", second.storeName(), "manifest"))
	if first.must(err); manifest.Size() > 1000 {
		t.Errorf("each edit has to write a manifest of %d bytes", manifest.Size())
	}

	first.must(engine.Clear(t.Context(), first.root))
	var log strings.Builder
	later := second.open(pipeline.Config{Log: slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug}))})
	second.expect(later, text("+branch"), "d1/f1.go")
	if strings.Contains(log.String(), "files_read") {
		t.Errorf("a later start read files again:\n%s", &log)
	}
	if got := second.status(later).SharedBytes; got != 0 {
		t.Errorf("%d bytes are said to be shared with an index that is gone", got)
	}
	expectFreshNavigation(second, later, "first7")
}

func TestTheClosestSiblingIsChosen(t *testing.T) {
	main := newFixture(t, manyFiles(40))
	branch := main.sibling("z-branch")
	for i := range 10 {
		branch.write(fmt.Sprintf("d%d/f%d.go", i, i), goFile("changed"))
	}
	engine := main.open(pipeline.Config{})
	main.index(engine, pipeline.IndexOptions{})
	branch.expectShared(engine, pipeline.IndexOptions{Force: true}, 0, 40)
	for i := range 5 { // these have the same paths too, and come first by name
		distant := main.sibling(fmt.Sprint("distant", i))
		for name := range manyFiles(40) {
			distant.write(name, goFile(strings.Repeat("x", i+1)))
		}
		distant.expectShared(engine, pipeline.IndexOptions{}, 0, 40)
	}
	branch.sibling("third").expectShared(engine, pipeline.IndexOptions{}, 40, 40)
	main.sibling("fourth").expectShared(engine, pipeline.IndexOptions{}, 40, 40)
}

func TestAMovedFolderTakesOverItsIndex(t *testing.T) {
	f := newFixture(t, manyFiles(40))
	engine := f.open(pipeline.Config{})
	f.index(engine, pipeline.IndexOptions{})
	f.must(os.Rename(f.root, f.root+"-moved"))
	f.root += "-moved"
	f.expectShared(engine, pipeline.IndexOptions{}, 40, 40)
	if stores, _ := storage.Names(filepath.Join(f.home, "indexes")); len(stores) != 1 {
		t.Errorf("the cache has %q", stores)
	}
}

func TestASiblingsNamesDoNotCrowdOutASuggestion(t *testing.T) {
	first := newFixture(t, manyFiles(100))
	first.write("own.go", goFile("retrieverly"))
	second := first.sibling("second")
	for letter := 'a'; letter <= 'z'; letter++ {
		first.write(string(letter)+".go", goFile("retriever"+string(letter)))
	}
	engine := first.open(pipeline.Config{})
	first.index(engine, pipeline.IndexOptions{})
	second.expectShared(engine, pipeline.IndexOptions{}, 101, 101)
	if got := second.symbols(engine, pipeline.SymbolQuery{Name: "retrieverqq"}).Suggestions; !slices.Equal(got, []string{"retrieverly"}) {
		t.Errorf("suggested %q", got)
	}
}

func TestASiblingThatIsBusyOrDamaged(t *testing.T) {
	first := newFixture(t, manyFiles(40))
	engine := first.open(pipeline.Config{Workers: 1})
	first.index(engine, pipeline.IndexOptions{Graph: true})
	first.must(engine.Close())
	defer holdLock(first)()
	engine = first.open(pipeline.Config{})
	second := first.sibling("second")
	second.expectShared(engine, pipeline.IndexOptions{}, 40, 40)
	first.must(engine.Clear(t.Context(), second.root))

	for _, path := range append(first.filesIn("indexes"), first.filesIn("facts")...) {
		data, err := os.ReadFile(path)
		first.must(err)
		data[len(data)/2] ^= 1
		first.must(os.WriteFile(path, data, 0o600))
	}
	second.expectShared(engine, pipeline.IndexOptions{}, 0, 40)
	expectFreshNavigation(second, engine, "first7")
}

func TestASiblingGivesNoConsentAndNoVectors(t *testing.T) {
	first, service := newFixture(t, notes()), newMockService(t)
	engine := first.open(service.config("m"))
	first.index(engine, pipeline.IndexOptions{})
	service.take()
	second := first.sibling("second")
	_, err := engine.Search(t.Context(), second.root, text("car"))
	first.must(err)
	if _, requests := service.take(); len(requests) > 0 {
		t.Error("the second checkout used the first one's service")
	}
	if status := second.status(engine); status.SharedBytes == 0 || status.VectorsInserted > 0 {
		t.Errorf("got %+v", status)
	}
}

// The checksums of such a segment hold, so it is taken over, and must not be taken again once it has failed.
func TestASegmentThatWasWrittenWrongIsBuiltAgain(t *testing.T) {
	const keywords, chunks = 0, 3 // sections
	for name, spoil := range map[string]func(storage.Content){
		"postings": func(c storage.Content) {
			index := c[keywords][0]
			for i := len(index) / 2; i < len(index); i++ {
				index[i] = 0xff
			}
		},
		"span": func(c storage.Content) { c[chunks][0][15] = 0xff },
		"line": func(c storage.Content) { c[chunks][0][19] = 0xff },
		"hash": func(c storage.Content) { c[chunks][0][0]++ },
	} {
		t.Run(name, func(t *testing.T) {
			first := newFixture(t, manyFiles(10))
			engine := first.open(pipeline.Config{})
			first.index(engine, pipeline.IndexOptions{})
			first.must(engine.Close())
			path := first.filesIn("indexes")[0]
			file, err := storage.OpenFile(path)
			first.must(err)
			content := storage.InMemory(file.Content()).Content()
			file.Release()
			spoil(content)
			sealed, err := storage.NewStore(filepath.Dir(path)).WriteFile(content, false)
			first.must(err)
			sealed.Release()
			first.must(os.Rename(filepath.Join(filepath.Dir(path), sealed.Name()), path))

			engine = first.open(pipeline.Config{})
			first.sibling("second").expectFresh(engine, text("step work"))
			first.expectFresh(engine, text("step work"))
		})
	}
}
