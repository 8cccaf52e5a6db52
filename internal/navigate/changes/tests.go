package changes

import (
	"cmp"
	"iter"
	"math"
	"path"
	"slices"
	"strings"

	"sindexer/internal/files/role"
	"sindexer/internal/navigate/factindex"
	"sindexer/internal/navigate/resolve"
	"sindexer/internal/parse"
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/symbol"
)

// TestFile is a file of tests that bears on a change.
type TestFile struct {
	Path string
	// Changed says that it is part of the change.
	Changed bool
	Signals Signals

	file     resolve.FileID
	score    float64
	runnable bool
	// reached says how strongly each of its lines leads to the change.
	reached map[uint32]float64
}

// History yields the paths that each earlier commit changed, the latest commit first.
type History = iter.Seq[[]string]

// Tests ranks the folder's tests for a change.
type Tests struct {
	// Files are in order, the likeliest first.
	Files []*TestFile

	*Impact
	edits  []Edit
	byFile map[resolve.FileID]*TestFile
	// sources weighs the changed files that are not tests; the greatest weight is 1.
	sources []weighted
	// words weighs the terms of the changed lines and names by their rarity.
	words map[string]float64
}

type weighted struct {
	*File
	weight float64
}

// Tests ranks the test files, given the change's edits.
func (im *Impact) Tests(edits []Edit, history History) *Tests {
	t := &Tests{Impact: im, edits: edits, byFile: map[resolve.FileID]*TestFile{}, words: map[string]float64{}}
	t.gather()
	t.weighSources()
	t.compareNames()
	t.compareWords()
	t.followCalls()
	t.followFiles()
	t.recall(history)
	t.rank()
	return t
}

// gather lists the files of tests, and the changed files that hold their own.
func (t *Tests) gather() {
	for at, f := range t.Below(path.Clean(t.Prefix)) {
		file := factindex.ID(at)
		isTest, isChanged := f.Role&role.Test != 0, t.changed[file] != nil
		if f.Category == parse.Code && f.Chunks > 0 && (isTest && f.Role&(role.Vendored|role.Generated) == 0 || isChanged && t.declaresTests(file) && lang.DeclaresTest(t.Texts.Whole(at))) {
			test := &TestFile{Path: f.Path, Changed: isChanged && isTest, file: file}
			t.Files, t.byFile[file] = append(t.Files, test), test
		}
	}
}

func (t *Tests) declaresTests(file resolve.FileID) bool {
	return slices.ContainsFunc(t.index.Facts(file).Definitions, func(d facts.Definition) bool { return d.Traits&symbol.Test != 0 })
}

// weighSources counts a file the more, the more of its lines are changed, and code more than the rest.
func (t *Tests) weighSources() {
	const mostSources = 100
	for _, f := range t.set.Files {
		weight := math.Log(2 + float64(len(f.Old.Lines)+len(f.New.Lines)))
		switch category := lang.OfPath(f.Path()).Category; {
		case category == parse.Docs:
			continue
		case category != parse.Code, role.Of(f.Path(), nil, false) != 0:
			weight /= 4
		}
		t.sources = append(t.sources, weighted{f, weight})
	}
	slices.SortStableFunc(t.sources, func(a, b weighted) int { return cmp.Compare(b.weight, a.weight) })
	t.sources = t.sources[:min(len(t.sources), mostSources)]
	for i := len(t.sources) - 1; i >= 0; i-- {
		t.sources[i].weight /= t.sources[0].weight
	}
}

// scale divides a signal by its greatest value, unless that is below a floor, so that weak evidence stays weak.
func (t *Tests) scale(signal Signal, floor float64) {
	for _, test := range t.Files {
		floor = max(floor, test.Signals[signal])
	}
	for _, test := range t.Files {
		test.Signals[signal] /= floor
	}
}

func (t *Tests) rank() {
	t.Files = slices.DeleteFunc(t.Files, func(test *TestFile) bool { return !test.Changed && !test.Signals.hasEvidence() })
	order := func() {
		for _, test := range t.Files {
			test.score = test.Signals.Dot(&weights) + runnableWeight*oneIf(test.runnable)
		}
		slices.SortFunc(t.Files, func(a, b *TestFile) int {
			return cmp.Or(cmp.Compare(b.score, a.score), strings.Compare(a.Path, b.Path))
		})
	}
	order()
	// The last signals take a file's facts or text, so only the likelier files get them.
	const mostLookedAt = 60
	languages := map[string]bool{}
	for _, f := range t.sources {
		languages[lang.OfPath(f.Path()).Name] = true
	}
	for i, test := range t.Files {
		if i < mostLookedAt || test.Changed {
			test.runnable = t.declaresTests(test.file) || lang.DeclaresTest(t.Texts.Whole(factindex.Address(test.file)))
			test.Signals[sameLanguage] = oneIf(languages[lang.OfPath(test.Path).Name])
		}
	}
	order()
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

// Likeliest returns the changed test files and then those of the others that are worth running, of which there are
// five unless more are nearly as likely. More counts the changed ones that are left out.
func (t *Tests) Likeliest() (files []*TestFile, more int) {
	const least, most, mostChanged, margin = 5, 10, 10, 2.5
	var others []*TestFile
	for _, test := range t.Files {
		switch n := len(others); {
		case test.Changed && test.runnable && len(files) == mostChanged:
			more++
		case test.Changed && test.runnable:
			files = append(files, test)
		case n < least || n < most && test.score > others[0].score-margin:
			others = append(others, test)
		}
	}
	return append(files, others...), more
}

// recall looks for the tests that earlier commits changed along with the same files and folders.
func (t *Tests) recall(history History) {
	const memory, shortMemory = 300, 10 // in commits
	type together struct {
		total float64
		tests map[*TestFile]float64
	}
	tests, shared := map[string]*TestFile{}, map[string]*together{}
	for _, test := range t.Files {
		tests[test.Path] = test
	}
	for _, f := range t.sources {
		for _, name := range []string{cmp.Or(f.Old.Path, f.New.Path), path.Dir(f.Path()) + "/"} {
			shared[name] = &together{tests: map[*TestFile]float64{}}
		}
	}
	age := 0.0
	for changed := range history {
		var touched []*TestFile
		for _, name := range changed {
			if test := tests[name]; test != nil {
				touched = append(touched, test)
			}
		}
		weight, seen := memory/(memory+age), map[*together]bool{}
		for _, test := range touched {
			test.Signals.raise(changedJustNow, shortMemory/(shortMemory+age)/math.Sqrt(float64(len(touched))))
		}
		for _, name := range changed {
			for _, s := range []*together{shared[name], shared[path.Dir(name)+"/"]} {
				if s == nil || seen[s] || len(touched) == 0 {
					continue
				}
				share := weight / math.Sqrt(float64(len(changed)))
				seen[s], s.total = true, s.total+share
				for _, test := range touched {
					s.tests[test] += share / math.Sqrt(float64(len(touched)))
				}
			}
		}
		age++
	}
	for _, f := range t.sources {
		file, folder := shared[cmp.Or(f.Old.Path, f.New.Path)], shared[path.Dir(f.Path())+"/"]
		for test, count := range file.tests {
			test.Signals.raise(changedTogether, f.weight*count/(file.total+0.3))
			test.Signals.raise(everTogether, f.weight*count/(count+0.1))
		}
		for test, count := range folder.tests {
			test.Signals.raise(folderTogether, f.weight*math.Sqrt(count/(folder.total+0.3)))
		}
	}
}
