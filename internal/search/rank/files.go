package rank

import (
	"math"
	"path"
	"slices"
	"strings"

	"sindexer/bm25"
	"sindexer/internal/files/role"
	"sindexer/internal/index/segment"
	"sindexer/internal/parse"
)

// candidateFile is the file whose chunks are being scored. Its slices are reused from file to file.
type candidateFile struct {
	*segment.File
	at         bm25.Address
	first, end int // its chunks
	// signals are those that its chunks share.
	signals signals
	// inPath is the concepts in its name and folders.
	inPath conceptSet
	// For each chunk: its BM25F score, its concepts, and a mark for each term.
	scores []float32
	held   []conceptSet
	marks  []bm25.Mark
	// counts says how much it has each term, and damping what BM25 would damp those uses with.
	counts  []termCount
	damping float32
	// isSubject is set if the query is surely about it, whatever its role.
	isSubject bool
}

type termCount struct{ uses, chunks int32 }

func zeroed[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}

// openFile gathers the evidence about the file at an address.
func (r *ranker) openFile(at bm25.Address) {
	f := &r.file
	f.File, f.at, f.signals = r.Set.File(at), at, signals{}
	f.first, f.end = r.Set.Segments[at.Segment].Index.ChunksOf(at.Document)
	f.scores, f.marks = zeroed(f.scores, f.end-f.first), zeroed(f.marks, (f.end-f.first)*len(r.terms))
	f.held, f.counts = zeroed(f.held, f.end-f.first), zeroed(f.counts, len(r.terms))
	r.readPostings(f)
	r.readPath(f)
	if r.kind == Report {
		r.scoreReportedFile()
	}
	r.readRole(f)
}

func (r *ranker) readPostings(f *candidateFile) {
	s, impacts := &f.signals, chunkImpacts()
	lengths := r.Set.Segments[f.at.Segment].Index.Lengths(f.first, f.end)
	f.damping = fileK1 * (1 - fileB + fileB*float32(f.Size)/filePivotBytes)
	var defined conceptSet
	for i := range r.terms {
		t := &r.terms[i]
		weight, frequency, docs, fields := float32(t.weight/bm25.MaxImpact), 0, 0, bm25.Mark(0)
		for number, mark := range t.body.Within(f.at.Segment, f.first, f.end) {
			chunk := number - f.first
			f.scores[chunk] += weight * float32(impacts.Of(lengths[chunk], mark))
			f.marks[chunk*len(r.terms)+i] = mark
			f.held[chunk] |= t.concepts
			f.counts[i].chunks++
			frequency, docs, fields = frequency+mark.Frequency(), docs+int(mark&segment.InDoc/segment.InDoc), fields|mark
		}
		if fields == 0 {
			continue
		}
		f.counts[i].uses = int32(frequency)
		s[fileText] += float32(t.weight) * roughLog(1+float32(frequency)/f.damping) / 2
		if fields&(segment.InName|segment.InMember) != 0 {
			defined |= t.concepts
		}
		s[fileDocs] += float32(t.fileWeight * float64(docs) / (float64(docs) + 1))
	}
	conditions := 0
	for _, mark := range r.branching.Within(f.at.Segment, f.first, f.end) {
		conditions += mark.Frequency()
	}
	s[fileBranches] = roughLog(float32(1 + conditions))
	s[fileOpening] = float32(r.weightOf(f.held[0]))
	s[fileChunks] = roughLog(float32(len(lengths)) / 10)
	s[fileSymbols] = float32(r.weightOf(defined))
	s[fileSize] = roughLog(float32(f.Size+500) / filePivotBytes)
}

// roughLog is the natural logarithm to within 0.01. A search takes hundreds.
func roughLog(x float32) float32 {
	const fractionBits, bias, bow = 23, 127, 0.3466
	bits := math.Float32bits(x)
	fraction := float32(bits%(1<<fractionBits)) / (1 << fractionBits)
	return (float32(int(bits>>fractionBits)-bias) + fraction + float32(bow*fraction*(1-fraction))) * math.Ln2
}

func (r *ranker) readPath(f *candidateFile) {
	s := &f.signals
	folders, base := path.Split(f.Path)
	name, parent := strings.TrimSuffix(base, path.Ext(base)), path.Base(folders)
	if name == "" {
		name = base
	}
	share, inName := spell(&r.nameMatcher, name)
	parentShare, inFolders := spell(&r.nameMatcher, parent)
	for i := range r.terms {
		t := &r.terms[i]
		if t.title.Documents == 0 {
			continue
		}
		switch mark := t.title.MarkAt(f.at); {
		case mark&segment.InFileName != 0:
			s[fileTitle] += float32(t.titleWeight)
		case mark != 0:
			s[folderTitle] += float32(t.titleWeight)
			inFolders |= t.concepts
		}
	}
	if isEntryPoint(name) {
		share = max(share, parentShare)
	}
	f.inPath = inName | inFolders
	s[helperFile] = float32(has(isHelperName(name)))
	s[fileNameLength] = roughLog(float32(len(base)+1) / 12)
	s[fileNameShare] = float32(share)
	s[fileNameLead] = float32(has(inName&1 != 0) * share)
	s[folderShare] = float32(parentShare)
	s[depth] = roughLog(float32(1 + strings.Count(folders, "/")))
	const surelyNamed = 0.6
	s[namedFile] = float32(r.fileRefFit(f.File))
	f.isSubject = s[namedFile] > surelyNamed
	for _, m := range r.mentions {
		if m.whole == name {
			s[fileNameExact] = 1
		}
	}
}

// isHelperName reports whether a file's name has "util", "helper" or "common" in it, with or without a capital.
func isHelperName(name string) bool {
	for _, word := range [...]string{"util", "Util", "helper", "Helper", "common", "Common"} {
		if strings.Contains(name, word) {
			return true
		}
	}
	return false
}

// fileTypeWords returns the usage flag, such as asksTest, of the query words that ask for this type of file.
func fileTypeWords(file *segment.File) (use usage) {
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
	return use
}

// readRole weighs what a file is for, unless the query names the file.
func (r *ranker) readRole(f *candidateFile) {
	s := &f.signals
	if f.isSubject {
		return
	}
	switch asked := r.uses&fileTypeWords(f.File) != 0; {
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
	s[askedPlainly] = float32(has(r.requested&fileTypeWords(f.File) != 0))
	s[vendored] = float32(has(f.Role&role.Vendored != 0))
	s[generated] = float32(has(f.Role&role.Generated != 0))
}
