package rank

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"sindexer/internal/index/segment"
	"sindexer/internal/parse"
)

// namesake is one of the best files, as the name that it shares with others.
type namesake struct {
	file   *segment.File
	module string
	// chance is that of its best chunk, beside the best of its sort.
	chance float32
}

// creditNamesakes marks the files that the best tests are named after, and those that have the name of one of the best
// files, as its header does or its twin for another platform.
func (r *ranker) creditNamesakes(pool []Hit, order []sortKey) {
	const mostLeaders, mostTests = 3, 6
	leaders, tests := make([]namesake, 0, mostLeaders), make([]namesake, 0, mostTests)
	var bestCode, bestTest *Hit
	for _, key := range order {
		hit := &pool[key.index()]
		switch file := r.Set.File(hit.Address); {
		case hit.signals[repeated] != 0 || file.Category != parse.Code:
		case isOwnCode(file) && len(leaders) < mostLeaders:
			bestCode = cmp.Or(bestCode, hit)
			leaders = append(leaders, namesake{file, moduleOf(file.Path), chanceBeside(hit, bestCode)})
		case !isOwnCode(file) && len(tests) < mostTests:
			bestTest = cmp.Or(bestTest, hit)
			tests = append(tests, namesake{file, subjectOf(file.Path), chanceBeside(hit, bestTest)})
		}
	}
	for start, end := range filesIn(pool) {
		file := r.Set.File(pool[start].Address)
		if !isOwnCode(file) {
			continue
		}
		module := moduleOf(file.Path)
		var twin, tested float32
		for _, leader := range leaders {
			if leader.module == module && leader.file != file {
				twin += leader.chance
			}
		}
		for _, test := range tests {
			if rest, ok := strings.CutSuffix(test.module, module); ok && (rest == "" || strings.HasSuffix(rest, "_")) {
				tested = max(tested, test.chance)
			}
		}
		for i := start; i < end; i++ {
			pool[i].signals[twinFile], pool[i].signals[testedFile] = twin, tested
		}
	}
}

// subjectOf returns the name of the module that a test is named after.
func subjectOf(test string) string {
	name := moduleOf(test)
	for _, affix := range [...]string{"tests", "test", "_spec"} {
		name = strings.TrimSuffix(strings.TrimPrefix(name, affix), affix)
	}
	return strings.Trim(name, "_-")
}

// moduleOf returns, in lower case, the name that a file goes by: its folder's, if it is that folder's entry point.
func moduleOf(file string) string {
	folders, base := path.Split(file)
	name, _, _ := strings.Cut(base, ".")
	if slices.Contains([]string{"index", "__init__", "init", "mod", "lib"}, name) {
		name = path.Base(strings.TrimSuffix(folders, "/src/"))
	}
	return strings.ToLower(name)
}
