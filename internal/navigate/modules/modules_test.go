package modules

import (
	"iter"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cespare/xxhash/v2"
	"github.com/rogpeppe/go-internal/txtar"

	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/lang"
)

type mapTree map[string]string

func (mapTree) Name() string                        { return "top" }
func (mapTree) Language(file string) *lang.Language { return lang.OfPath(file) }
func (t mapTree) Read(file string) []byte           { return []byte(t[file]) }

func (t mapTree) Hash(file string) (uint64, bool) {
	text, ok := t[file]
	return xxhash.Sum64String(text), ok
}

func (t mapTree) where(fits func(string) bool) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(t)), func(file string) bool { return !fits(file) })
}

func (t mapTree) Below(folder string) iter.Seq[string] {
	return slices.Values(t.where(func(file string) bool { return file != folder && holds(folder, file) }))
}

func (t mapTree) Named(name string) []string {
	return t.where(func(file string) bool { return path.Base(file) == name })
}

// spell gives a target as its files, its folder with a slash, and a question mark for doubt.
func spell(t target) string {
	words := slices.Clone(t.Files)
	if t.Folder != "" {
		words = append(words, t.Folder+"/")
	}
	if t.Unsure {
		words = append(words, "?")
	}
	return strings.Join(words, " ")
}

// readCases returns an archive's tree and its lines of the form "IMPORTER [KIND:]MODULE = TARGET". A line that starts
// with "files" lists empty files.
func readCases(tb testing.TB, name string) (tree mapTree, cases [][]string) {
	archive, err := txtar.ParseFile(name)
	if err != nil {
		tb.Fatal(err)
	}
	tree = mapTree{}
	for line := range strings.Lines(string(archive.Comment)) {
		switch words := strings.Fields(line); {
		case len(words) == 0 || words[0] == "#":
		case words[0] == "files":
			for _, file := range words[1:] {
				tree[file] = ""
			}
		default:
			tree[words[0]], cases = "", append(cases, words)
		}
	}
	for _, file := range archive.Files {
		tree[file.Name] = string(file.Data)
	}
	return tree, cases
}

func importOf(written string) facts.Import {
	for prefix, kind := range map[string]facts.ImportKind{"angled:": facts.Angled, "mod:": facts.Submodule, "implied:": facts.Implied} {
		if module, ok := strings.CutPrefix(written, prefix); ok {
			return facts.Import{Path: module, Kind: kind}
		}
	}
	return facts.Import{Path: written}
}

func archives(tb testing.TB) []string {
	names, _ := filepath.Glob("testdata/*.txt")
	if len(names) == 0 {
		tb.Fatal("no archives")
	}
	return names
}

func TestResolve(t *testing.T) {
	for _, name := range archives(t) {
		tree, cases := readCases(t, name)
		r := New(tree)
		for _, c := range cases {
			if got, want := spell(r.Resolve(c[0], importOf(c[1]))), strings.Join(c[3:], " "); got != want {
				t.Errorf("%s: %s imports %s: got %q, want %q", name, c[0], c[1], got, want)
			}
		}
	}
}

func TestEditedManifestCounts(t *testing.T) {
	for _, want := range []string{"a.ts", "b.ts"} {
		tree := mapTree{"a.ts": "", "b.ts": "", "tsconfig.json": `{"compilerOptions": {"paths": {"x": ["` + want + `"]}}}`}
		if got := spell(New(tree).Resolve("main.ts", facts.Import{Path: "x"})); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// FuzzResolve replaces one manifest. Whatever it says, only files of the tree may come back.
func FuzzResolve(f *testing.F) {
	var trees []mapTree
	var cases [][][]string
	for i, name := range archives(f) {
		tree, its := readCases(f, name)
		trees, cases = append(trees, tree), append(cases, its)
		for _, file := range tree.where(func(file string) bool { return tree[file] != "" }) {
			f.Add(uint8(i), file, strings.ReplaceAll(tree[file], "./", "../../"), "../../x")
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, file, text, module string) {
		tree := maps.Clone(trees[int(which)%len(trees)])
		if _, ok := tree[file]; ok {
			tree[file] = text
		}
		r := New(tree)
		for _, c := range cases[int(which)%len(trees)] {
			for _, got := range slices.Concat(r.Resolve(c[0], importOf(c[1])).Files, r.Resolve(c[0], importOf(module)).Files) {
				if _, ok := tree[got]; !ok {
					t.Fatalf("%q is not in the tree", got)
				}
			}
		}
	})
}
