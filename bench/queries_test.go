package bench

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// queryTypes are the sorts of labelled query, in the order of the report.
var queryTypes = []string{
	"function", "several", "test", "example", "docs", "setting", "trace", "error", "report", absent,
}

// absent is the type of a query that the repository has no answer to.
const absent = "absent"

type querySet struct {
	Repository, Commit string
	Queries            []labelledQuery
}

type labelledQuery struct {
	Query, Type string
	Relevant    []answer
}

// answer is a run of lines, counted from 1 and inclusive.
type answer struct {
	Path      string
	StartLine int `json:"start_line"`
	EndLine   int `json:"end_line"`
}

// readQueryFile returns the named repository's file in folder, or nil if there is none.
func readQueryFile(tb testing.TB, folder, name string) []byte {
	data, err := os.ReadFile(filepath.Join(folder, name+".json"))
	if !errors.Is(err, fs.ErrNotExist) {
		must(tb, err)
	}
	return data
}

func labelledQueries(tb testing.TB, name string) (set querySet) {
	if data := readQueryFile(tb, "queries", name); data != nil {
		must(tb, json.Unmarshal(data, &set))
	}
	return set
}

// queryTexts reads a file shaped like ours, or a bare list of objects with a "query".
func queryTexts(tb testing.TB, folder, name string) (texts []string) {
	var file struct{ Queries []struct{ Query string } }
	switch data := bytes.TrimSpace(readQueryFile(tb, folder, name)); {
	case bytes.HasPrefix(data, []byte("[")):
		must(tb, json.Unmarshal(data, &file.Queries))
	case len(data) > 0:
		must(tb, json.Unmarshal(data, &file))
	}
	for _, q := range file.Queries {
		texts = append(texts, q.Query)
	}
	return texts
}

// sentences are questions about systems code, for timing. They avoid punctuation, which is syntax to the Rust tool.
func sentences(tb testing.TB) []string {
	data, err := os.ReadFile(filepath.Join("queries", "sentences.txt"))
	must(tb, err)
	return strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' || r == '\r' })
}

// identifiers returns up to n plain names that root defines, each from another file.
func identifiers(tb testing.TB, root string, n int) (names []string) {
	const nameCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
	for _, file := range shuffled(listFiles(tb, root)) {
		defined := shuffled(definitions(tb, root, []string{file}))
		i := slices.IndexFunc(defined, func(d definition) bool {
			return len(d.name) >= 4 && strings.Trim(d.name, nameCharacters) == "" && !slices.Contains(names, d.name)
		})
		if i >= 0 {
			names = append(names, defined[i].name)
		}
		if len(names) == n {
			break
		}
	}
	if len(names) == 0 {
		tb.Fatalf("%s defines nothing", root)
	}
	return names
}

// shuffled reorders items in place, the same way in every run.
func shuffled[T any](items []T) []T {
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}

func TestLabelledQueriesAreWellFormed(t *testing.T) {
	files, err := filepath.Glob(filepath.Join("queries", "*.json"))
	must(t, err)
	if len(files) == 0 {
		t.Fatal("no query files")
	}
	backwards := func(a answer) bool { return a.StartLine < 1 || a.EndLine < a.StartLine }
	for _, file := range files {
		set := labelledQueries(t, strings.TrimSuffix(filepath.Base(file), ".json"))
		if set.Repository == "" || len(set.Commit) != 40 {
			t.Errorf("%s does not name a repository and a commit", file)
		}
		for _, q := range set.Queries {
			if !slices.Contains(queryTypes, q.Type) || (q.Type == absent) != (len(q.Relevant) == 0) ||
				slices.ContainsFunc(q.Relevant, backwards) {
				t.Errorf("%s: %q has type %q and answers %v", file, q.Query, q.Type, q.Relevant)
			}
		}
	}
}
