package search

import (
	"context"
	"fmt"

	"sindexer/bm25"
	"sindexer/internal/roots"
	"sindexer/internal/search/rank"
	"sindexer/internal/semantic"
	"sindexer/internal/semantic/vectors"
)

// A search waits for a slow model only if no more chunks are missing than these: those of an edit, or of a small
// project when there is nothing but vectors to go by.
const editChunks, smallProjectChunks = 16, 256

// isBacklog reports whether so many vectors are missing that the model would favour the chunks that happen to have one.
func isBacklog(c vectors.Coverage) bool { return c.Missing > (c.Covered+c.Missing)/20 }

// prepareSlow is prepare for a model that takes minutes for a repository, and so is not waited for.
func prepareSlow(ctx context.Context, registry *roots.Registry, b *semantic.Backend, v *roots.View, alone bool, text string, like *bm25.Address) (_ *meaning, err error) {
	coverage, isUnderway := b.Underway()
	if !isUnderway || !isBacklog(coverage) {
		if coverage, err = b.Coverage(v.Stored, vectors.StoredOnly); err != nil {
			return nil, err
		}
	}
	few, patience := editChunks, vectorPatience
	if alone {
		few, patience = smallProjectChunks, semanticPatience
	}
	demand, isOneShot := vectors.CatchUp, registry.Config.NoWatch && registry.Config.Patience == 0
	if coverage.Missing > few {
		if patience = 0; isOneShot { // what it began would end with the process
			demand = vectors.StoredOnly
		}
	}
	if v.Missing > 0 {
		demand = vectors.StoredOnly
	}
	if coverage.Missing > few && isBacklog(coverage) && (!alone || coverage.Covered == 0) {
		if !isUnderway {
			_, _ = b.Coverage(v.Stored, demand) // the next call reports any failure
		}
		next := "they are being made"
		if isOneShot {
			next = "'sindexer index' makes them"
		}
		return nil, fmt.Errorf("%d of %d chunks have no vector yet; %s", coverage.Missing, coverage.Missing+coverage.Covered, next)
	}
	patient, stop := context.WithTimeout(ctx, patience)
	defer stop()
	s := &meaning{Backend: b}
	if s.vectors, err = b.View(patient, v.Stored, demand); err != nil {
		return nil, err
	}
	if like == nil {
		if s.vector, err = b.EmbedQuery(ctx, text, 0); err != nil {
			s.release()
			return nil, err
		}
	}
	return s.ifUsable(like)
}

// preferVectorsOf has the files of some hits embedded next, since the next question is likely to be about them.
func preferVectorsOf(v *roots.View, hits []rank.Hit) {
	if b := v.Root.Vectors.Peek(); b != nil && b.IsSlow && b.Busy() {
		paths := make([]string, min(len(hits), DefaultLimit))
		for i := range paths {
			paths[i] = v.File(hits[i].Address).Path
		}
		b.Prefer(paths)
	}
}
