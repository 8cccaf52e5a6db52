package rank

import (
	"cmp"
	"path"
	"slices"

	"sindexer/bm25"
	"sindexer/internal/search/history"
	"sindexer/internal/search/query"
)

// pastCommits is what a repository's commits say about a report, for each file of their log.
type pastCommits struct {
	alike, described, describedByTitle []float32
}

// readHistory takes all of a report's words, since commits have many that the code lacks.
func readHistory(log *history.Log, words []*reportWord) pastCommits {
	var all, title []history.Word
	for _, word := range words {
		term := history.TermOf(word.stem)
		if all = append(all, history.Word{Term: term, Weight: word.emphasis}); word.uses[query.Title] > 0 {
			title = append(title, history.Word{Term: term, Weight: float64(word.uses[query.Title] * partShares[query.Title])})
		}
	}
	return pastCommits{log.Alike(all), log.Described(all), log.Described(title)}
}

// bestInHistory returns a chunk of each of the files of code that have the best scores, given for each file of the log.
func (r *ranker) bestInHistory(scores []float32, count int) (best []bm25.Match) {
	const triedForEach = 5 // others are tests or documents, or are gone
	var files []history.File
	for file, score := range scores {
		if score > 0 {
			files = append(files, history.File(file))
		}
	}
	slices.SortFunc(files, func(a, b history.File) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b)) })
	for _, file := range files[:min(len(files), triedForEach*count)] {
		name := r.History.Path(file)
		for _, at := range r.filesCalled(path.Base(name)) {
			if found := r.Set.File(at); found.Path == name && isOwnCode(found) && r.Allows(at) {
				best = append(best, bm25.Match{Address: at})
			}
		}
		if len(best) == count {
			break
		}
	}
	return best
}

// scoreHistory adds what the commits say about the open file.
func (r *ranker) scoreHistory() {
	file, ok := r.History.Find(r.file.Path)
	if !ok {
		return
	}
	s, past, activity := &r.file.signals, &r.report.past, r.History.Activity(file)
	s[changedEver], s[changedLately] = roughLog(1+activity.Ever), roughLog(1+activity.Lately)
	s[changedLast] = roughLog(float32(r.History.Len())/float32(1+activity.Since)) / 3
	s[similarCommits] = 2 * roughLog(1+past.alike[file])
	s[commitWords], s[commitTitleWords] = past.described[file], past.describedByTitle[file]
}
