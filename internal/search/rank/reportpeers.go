package rank

import "path"

// The signals by which a file is compared with the others, and those that it shares with its folder.
var (
	comparedSignals = [...]signal{fileText, fileTitleWords, quotedWords, folderTitle, fileDefines, similarCommits, commitTitleWords}
	folderSignals   = [...]signal{fileDefines, similarCommits, commitWords}
)

// compareFiles sets the signals that weigh a file against the rest of the project's code in the pool.
// Places in a ranking mean the same for a long report as for a short one, which the signals' values do not.
func (r *ranker) compareFiles(pool []Hit) {
	var code [][len(comparedSignals)]float32
	folders := map[string][len(folderSignals)]float32{}
	for start, end := range filesIn(pool) {
		if file := r.Set.File(pool[start].Address); isOwnCode(file) {
			folder, _ := path.Split(file.Path)
			most := folders[folder]
			for i, which := range folderSignals {
				most[i] = max(most[i], pool[start].signals[which])
			}
			code, folders[folder] = append(code, comparedIn(pool[start:end])), most
		}
	}
	for start, end := range filesIn(pool) {
		var behind, around float32
		for i, own := range comparedIn(pool[start:end]) {
			place := 1
			for j := range code {
				place += int(has(code[j][i] > own))
			}
			behind += roughLog(float32(place))
		}
		folder, _ := path.Split(r.Set.File(pool[start].Address).Path)
		for _, value := range folders[folder] {
			around += value
		}
		for i := start; i < end; i++ {
			pool[i].signals[outranked], pool[i].signals[folderEvidence] = behind/4, around/2
		}
	}
}

// comparedIn returns the most that any of a file's chunks has of each of the compared signals.
func comparedIn(chunks []Hit) (most [len(comparedSignals)]float32) {
	for i := range chunks {
		for j, which := range comparedSignals {
			most[j] = max(most[j], chunks[i].signals[which])
		}
	}
	return most
}
