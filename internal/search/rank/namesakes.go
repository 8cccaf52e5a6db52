package rank

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"sindexer/bm25"
	"sindexer/internal/parse"
)

// namesake is one of the best files, as the name that it shares with others.
type namesake struct {
	at     bm25.Address
	module string
	// chance is that of its best chunk, beside the best of its sort.
	chance float32
}

// creditNamesakes marks the files that the best tests are named after, and those that have the name of one of the best
// files, as its header does or its counterpart for another platform. A fix often changes a second file, so for a report it
// also marks those that the best files import.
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
			leaders = append(leaders, namesake{hit.Address, moduleOf(file.Path), chanceBeside(hit, bestCode)})
		case !isOwnCode(file) && len(tests) < mostTests:
			bestTest = cmp.Or(bestTest, hit)
			tests = append(tests, namesake{hit.Address, subjectOf(file.Path), chanceBeside(hit, bestTest)})
		}
	}
	for start, end := range filesIn(pool) {
		file := r.Set.File(pool[start].Address)
		if !isOwnCode(file) {
			continue
		}
		module := moduleOf(file.Path)
		var counterpart, tested, imported float32
		for _, leader := range leaders {
			other := r.Set.File(leader.at)
			if other != file && leader.module == module {
				counterpart += leader.chance
			}
			if other != file && r.kind == Report {
				imported += float32(leader.chance * r.opensWith(leader.at, module))
			}
		}
		for _, test := range tests {
			if rest, ok := strings.CutSuffix(test.module, module); ok && (rest == "" || strings.HasSuffix(rest, "_")) {
				tested = max(tested, test.chance)
			}
		}
		for i := start; i < end; i++ {
			s := &pool[i].signals
			s[counterpartFile], s[testedFile], s[importedFile] = counterpart, tested, imported
		}
	}
}

// opensWith says how surely a file's first chunks, where its imports are, name a module. A common word may mean anything.
func (r *ranker) opensWith(at bm25.Address, module string) float32 {
	const openingChunks, sureRarity = 2, 2
	if postings := r.postingsOf(module); postings != nil {
		first, end := r.Set.Segments[at.Segment].Index.ChunksOf(at.Document)
		for range postings.Within(at.Segment, first, min(end, first+openingChunks)) {
			return float32(min(bm25.IDF(postings.Documents, r.corpus.Documents)/sureRarity, 1))
		}
	}
	return 0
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
	if isEntryPoint(name) {
		name = path.Base(strings.TrimSuffix(folders, "/src/"))
	}
	return strings.ToLower(name)
}

// isEntryPoint reports whether a file of a name, without its extension, stands for its folder.
func isEntryPoint(name string) bool {
	return slices.Contains([]string{"index", "__init__", "init", "mod", "lib"}, name)
}
