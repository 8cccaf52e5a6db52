package factindex

import (
	"sindexer/bm25"
	"sindexer/internal/index/segment"
	"sindexer/internal/navigate/resolve"
	"sindexer/internal/parse/facts"
)

// A file that is too large for the keyword index counts in an answer once a key that it has is looked up. If its facts
// are stored it joins the answer there and then. Otherwise it is parsed, and the answer is made again with it.
type large struct {
	// mayAdmit, if set, says which may join.
	mayAdmit func(*segment.File) bool
	// reached leads from each that counts to its identifier in this call, which is another if it has been parsed.
	reached map[resolve.FileID]resolve.FileID
	// missed marks those that cannot join, since the answer has already done without something of them.
	missed map[resolve.FileID]bool
}

// Admit lets the large files that pass a test join the answer with their stored facts. The caller must then tell Miss
// of any whose text it wants.
func (x *Index) Admit(passes func(*segment.File) bool) { x.mayAdmit = passes }

// Miss notes that the answer needs more of a large file than its facts.
func (x *Index) Miss(file resolve.FileID) { x.missed[file] = true }

// admit reports whether a large file counts among the holders of a key.
func (x *Index) admit(at bm25.Address, key facts.Key) bool {
	file := ID(at)
	if x.isWithheld(file) && x.mayAdmit != nil && !x.missed[file] && x.mayAdmit(x.File(file)) && x.set.Summary(at).MayHave(key) {
		if x.includes.IsIncluded(file) && len(x.table.Imports(at)) > 0 {
			x.missed[file] = true
		} else {
			x.reached[file] = file
		}
	}
	return !x.isWithheld(file)
}

func (x *Index) isWithheld(file resolve.FileID) bool {
	if !x.File(file).Summarized {
		return false
	}
	_, counts := x.reached[file]
	return !counts
}

// Needs reports whether a large file must be parsed for the answer: it may have a key that was looked up, and its
// stored facts did not do.
func (x *Index) Needs(at bm25.Address) bool {
	if x.mayAdmit != nil && x.table.Has(at) && !x.missed[ID(at)] {
		return false
	}
	summary := x.set.Summary(at)
	for key := range x.found {
		if summary.MayHave(key) {
			return true
		}
	}
	return false
}
