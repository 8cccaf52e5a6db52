package rank

import (
	"math"
	"path"
	"slices"
	"strings"

	"sindexer/bm25"
	"sindexer/parse"
	"sindexer/pipeline/role"
	"sindexer/pipeline/segment"
)

// candidateFile is the file whose chunks are being scored. Its slices are reused from file to file.
type candidateFile struct {
	*segment.File
	at         bm25.Address
	first, end int // its passages
	// signals are those that its chunks share.
	signals signals
	// inPath is the concepts in its name and folders.
	inPath conceptSet
	// For each chunk: its BM25F score, and a mark for each term.
	scores []float32
	marks  []bm25.Mark
}

func zeroed[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}

// openFile gathers the evidence about the file at an address.
func (r *ranker) openFile(at bm25.Address) {
	f := &r.file
	f.File, f.at, f.signals = r.Set.File(at), at, signals{}
	f.first, f.end = r.Set.Segments[at.Segment].Index.PassagesOf(at.Document)
	f.scores, f.marks = zeroed(f.scores, f.end-f.first), zeroed(f.marks, (f.end-f.first)*len(r.terms))
	r.readPostings(f)
	r.readPath(f)
	r.readRole(f)
}

func (r *ranker) readPostings(f *candidateFile) {
	s, impacts := &f.signals, chunkImpacts()
	lengths := r.Set.Segments[f.at.Segment].Index.Lengths(f.first, f.end)
	damping := fileK1 * (1 - fileB + fileB*float64(f.Size)/filePivotBytes)
	var defined conceptSet
	for i := range r.terms {
		t := &r.terms[i]
		weight, frequency, names, docs := float32(t.weight/bm25.MaxImpact), 0, 0, 0
		for passage, mark := range t.body.Within(f.at.Segment, f.first, f.end) {
			chunk := passage - f.first
			f.scores[chunk] += weight * float32(impacts.Of(lengths[chunk], mark))
			f.marks[chunk*len(r.terms)+i] = mark
			frequency += mark.Frequency()
			if mark&(segment.InName|segment.InMember) != 0 {
				names++
			}
			if mark&segment.InDoc != 0 {
				docs++
			}
		}
		if frequency+names == 0 {
			continue
		}
		s[fileText] += float32(t.weight * math.Log1p(float64(frequency)/damping) / 2)
		if names > 0 {
			defined |= t.concepts
		}
		s[fileDocs] += float32(t.fileWeight * float64(docs) / (float64(docs) + 1))
	}
	s[fileNext] = runnersUp(f.scores)
	s[fileChunks] = float32(math.Log(float64(len(lengths)) / 10))
	s[fileSymbols] = float32(r.weightOf(defined))
	s[fileSize] = float32(math.Log(float64(f.Size+500) / filePivotBytes))
}

// runnersUp returns the mean of the second and third highest scores.
func runnersUp(scores []float32) float32 {
	var first, second, third float32
	for _, score := range scores {
		if score > third {
			first, second, third = max(first, score), max(second, min(first, score)), min(second, score)
		}
	}
	return (second + third) / 2
}

func (r *ranker) readPath(f *candidateFile) {
	s := &f.signals
	folders, base := path.Split(f.Path)
	name, parent := strings.TrimSuffix(base, path.Ext(base)), path.Base(folders)
	if name == "" {
		name = base
	}
	share, inName := r.speller.spell(name)
	parentShare, inParent := r.speller.spell(parent)
	inFolders := inParent
	for i := range r.terms {
		t := &r.terms[i]
		mark := t.title.MarkAt(f.at)
		switch {
		case mark&segment.InFileName != 0:
			s[fileTitle] += float32(t.titleWeight)
		case mark != 0:
			s[folderTitle] += float32(t.titleWeight)
			inFolders |= t.concepts
		}
	}
	f.inPath = inName | inFolders
	s[fileNameWhole] = float32(r.weightOf(inName) * share * share)
	s[fileNameShare] = float32(share)
	s[fileNameLead] = float32(has(inName&1 != 0) * share)
	s[folderShare] = float32(parentShare)
	s[depth] = float32(math.Log(float64(1 + strings.Count(folders, "/"))))
	s[namedFile] = float32(r.placeFit(f.File))
	for _, m := range r.mentions {
		if m.whole == name {
			s[fileNameExact] = 1
		}
	}
}

// isAskedFor reports whether the query asks for the sort of file that this is.
func (r *ranker) isAskedFor(file *segment.File) bool {
	var use usage
	switch {
	case file.Role&role.History != 0:
		use = asksHistory
	case file.Category == parse.Docs:
		use = asksDocs
	case file.Role&role.Example != 0:
		use = asksExample
	case file.Role&role.Test != 0:
		use = asksTest
	case file.Category == parse.Config:
		use = asksConfig
	}
	return r.uses&use != 0
}

// readRole weighs what a file is for, unless the query names the file.
func (r *ranker) readRole(f *candidateFile) {
	const surelyNamed = 0.6
	s := &f.signals
	if s[namedFile] > surelyNamed {
		return
	}
	switch asked := r.isAskedFor(f.File); {
	case asked && f.Category == parse.Config && f.Role == 0:
		s[askedConfig] = 1
	case asked:
		s[askedRole] = 1
	case f.Role&(role.Test|role.Example|role.History) != 0:
		s[sideRole] = 1
	case f.Category == parse.Docs:
		s[prose] = 1
	case f.Category == parse.Config:
		s[config] = 1
	}
	s[vendored] = float32(has(f.Role&role.Vendored != 0))
	s[generated] = float32(has(f.Role&role.Generated != 0))
}
