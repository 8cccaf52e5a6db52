package rank

import (
	"path"
	"slices"
	"strings"

	"sindexer/bm25"
	"sindexer/internal/index/segment"
	"sindexer/internal/search/query"
)

// mentionedFile is a file of the index that a report names, in a trace or otherwise.
type mentionedFile struct {
	at   bm25.Address
	line int // or 0
	part query.Part
	// weight is less if several files fit, and in a trace for each of the project's own frames nearer to the fault.
	weight float32
}

// findPlaces resolves the paths in a report.
func (r *ranker) findPlaces() {
	const maxPlaces = 64
	p, frames := r.report, []fileRef(nil)
	for _, span := range r.Query.Report {
		switch span.Part {
		case query.Form:
		case query.Frame:
			frames = append(frames, fileRefsIn(span.Text)...)
		default:
			for _, ref := range fileRefsIn(span.Text) {
				if len(p.places) < maxPlaces {
					r.addPlaces(ref, span.Part, 1)
				}
			}
		}
	}
	if strings.Contains(r.Query.Text, "most recent call last") || strings.Contains(r.Query.Text, `File "`) {
		slices.Reverse(frames)
	}
	nearer := 0
	for _, ref := range frames {
		if len(p.places) < 2*maxPlaces && r.addPlaces(ref, query.Frame, (1+1/float32(1+nearer))/2) {
			nearer++
		}
	}
}

// addPlaces adds the files that fit a path best, and reports whether one is the project's own code.
func (r *ranker) addPlaces(ref fileRef, part query.Part, weight float32) (isOwn bool) {
	const leastFit, mostFiles = 0.5, 4
	var best []bm25.Address
	bestFit := leastFit
	ref.weight = 1
	for _, at := range r.filesCalled(path.Base(ref.path)) {
		if fit := ref.fit(r.Set.File(at).Path); fit > bestFit {
			best, bestFit = append(best[:0], at), fit
		} else if fit == bestFit {
			best = append(best, at)
		}
	}
	if len(best) > mostFiles {
		return false
	}
	for _, at := range best {
		r.report.places = append(r.report.places, mentionedFile{at, ref.line, part, weight / float32(len(best))})
		isOwn = isOwn || isOwnCode(r.Set.File(at))
	}
	return isOwn
}

// filesCalled returns the first chunk of each file that has a name.
func (r *ranker) filesCalled(name string) (files []bm25.Address) {
	words := bm25.Words(strings.TrimSuffix(name, path.Ext(name)))
	if len(words) == 0 {
		return nil
	}
	for at := range r.corpus.Each(r.corpus.LookupTitle(words[0].Head()), segment.WholeInFileName) {
		if file := r.Set.File(at); path.Base(file.Path) == name && file.Chunks > 0 {
			at.Chunk, _ = r.Set.Segments[at.Segment].Index.ChunksOf(at.Document)
			files = append(files, at)
		}
	}
	return files
}
