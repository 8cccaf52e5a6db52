package rank

import (
	"sindexer/bm25"
	"sindexer/parse"
	"sindexer/parse/symbol"
	"sindexer/pipeline/segment"
)

func has(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

// score fills in a candidate's signals.
func (r *ranker) score(hit *Hit) {
	s := &hit.signals
	*s = *r.fileSignals(hit.Address)
	for _, t := range r.terms {
		if mark := t.body.MarkAt(hit.Address); mark != 0 {
			share := t.weight / r.total
			s[chunkText] += share * float64(r.Set.Corpus.Impact(chunkImpacts(), hit.Address, mark)) / bm25.MaxImpact
			s[coverage] += share
			s[symbolName] += share * has(mark&segment.InName != 0)
		}
	}
	if r.name != nil {
		chunk := r.Set.Chunk(hit.Address)
		s[definition], hit.Line = r.definitionIn(&chunk)
	}
	s[phrase] = has(r.phrased[hit.Address])
	s[similarity] = r.similarityOf(hit.Address)
	hit.Score = s.sum()
}

// fileSignals returns the signals that all chunks of a file share.
func (r *ranker) fileSignals(at bm25.Address) *signals {
	const k1, b, pivotBytes = 1.5, 0.5, 10_000
	file := r.Set.File(at)
	if s, ok := r.files[file]; ok {
		return s
	}
	s := new(signals)
	first, end := r.Set.Segments[at.Segment].Index.PassagesOf(at.Document)
	total := 0.0
	for _, t := range r.terms {
		frequency, _ := t.body.Sum(at.Segment, first, end)
		s[fileText] += t.fileWeight * float64(frequency) / (float64(frequency) + k1*(1-b+b*float64(file.Size)/pivotBytes))
		total += t.fileWeight
		mark := t.title.MarkAt(at)
		s[fileName] += t.weight / r.total * has(mark&segment.InFileName != 0)
		s[folderName] += t.weight / r.total * has(mark != 0 && mark&segment.InFileName == 0)
	}
	if total > 0 {
		s[fileText] /= total
	}
	s[sideRole] = has(file.Role != 0 || file.Category != parse.Code)
	if r.files == nil {
		r.files = map[*segment.File]*signals{}
	}
	r.files[file] = s
	return s
}

// definitionIn says how well the best definition in a chunk fits the name asked for, and on which line it is.
func (r *ranker) definitionIn(chunk *segment.Chunk) (best float64, line int) {
	for d := range chunk.Definitions() {
		if d.Name != r.name.hash {
			continue
		}
		fit := 0.4 + 0.1*has(d.Kind.IsType()) + 0.1*has(d.Kind.IsType() || d.Kind.IsCallable()) +
			0.15*has(d.Traits&symbol.Declaration == 0) + 0.25*has(d.Owner == segment.OwnerHash(r.name.owner))
		if fit > best {
			best, line = fit, d.Line
		}
	}
	return best, line
}
