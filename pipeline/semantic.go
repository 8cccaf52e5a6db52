package pipeline

import (
	"context"
	"errors"
	"fmt"
	"time"

	"sindexer/bm25"
	"sindexer/hnsw"
	"sindexer/pipeline/rank"
	"sindexer/pipeline/vectors"
)

const (
	// vectorPatience is how long a search waits for a service, or for vectors that are being made, before it goes on
	// by keyword. A search that has only vectors to go by waits semanticPatience.
	vectorPatience   = 2 * time.Second
	semanticPatience = 15 * time.Second
	// slowPause is how long searches leave a service alone after it has kept one waiting.
	slowPause = 10 * time.Second
	// A server waits only for so many missing vectors: those of an edit, not those of a first build.
	fewLocalVectors, fewServiceVectors = 50_000, 500
)

var errNoModel = errors.New("semantic search needs a model; run sindexer model pull, or set EMBEDDING_URL and index the folder")

// semantic is the vector side of one search.
type semantic struct {
	*backend
	vectors *vectors.View
	vector  []float32
}

func (s *semantic) release() {
	if s != nil {
		s.vectors.Release()
	}
}

// semanticFor prepares the vector side of a search, which the caller releases. It returns nil if there is
// none to be had, with the reason among the results' warnings.
// If like is set, its vector stands for the query's.
func (e *Engine) semanticFor(ctx context.Context, v *view, q *Query, text string, like *bm25.Address, results *Results) (*semantic, error) {
	if q.Mode == ModeKeyword {
		return nil, nil
	}
	b, notices, err := e.backendOf(v.index)
	results.Warnings = append(results.Warnings, notices...)
	if err == nil && b == nil && q.Mode == ModeSemantic {
		return nil, errNoModel
	}
	var s *semantic
	if b != nil {
		s, err = e.prepare(ctx, b, v, q.Mode == ModeSemantic, text, like)
	}
	if ctx.Err() != nil || isMendable(err) {
		s.release()
		return nil, errors.Join(ctx.Err(), err)
	}
	if err != nil {
		results.warn("searched by keyword only: %v", err)
	}
	if s == nil {
		return nil, nil
	}
	if missing := s.vectors.Missing; missing > 0 {
		results.Partial = results.Partial || q.Mode == ModeSemantic
		results.warn("%d of %d chunks have no vector yet, and are found by keyword only", missing, missing+s.vectors.Covered)
	}
	if err := b.Failure(); err != nil {
		results.warn("vectors are behind: %v", err)
	}
	return s, nil
}

// prepare embeds the query while the vectors catch up with the files.
func (e *Engine) prepare(ctx context.Context, b *backend, v *view, alone bool, text string, like *bm25.Address) (*semantic, error) {
	if !alone && time.Now().UnixNano() < b.slowUntil.Load() {
		return nil, errSlow
	}
	patience := vectorPatience
	if alone {
		patience = semanticPatience
	}
	patient, stop := context.WithTimeout(ctx, patience)
	defer stop()
	demand := vectors.CatchUp
	if v.missing > 0 {
		demand = vectors.Look
	}
	coverage, err := b.Coverage(v.Snapshot, demand)
	if err != nil {
		return nil, err
	}
	s := &semantic{backend: b}
	if like == nil {
		if s.vector, err = b.Model.EmbedQuery(patient, text); err != nil {
			return nil, b.noteSlowness(patient, err)
		}
	}
	switch {
	case e.config.Patience == 0 && !b.Costly && b.Mirror == nil: // the process may exit after this call
		patient, demand = ctx, vectors.Finish
	case e.config.Patience > 0 && (coverage.Missing > fewLocalVectors || b.Costly && coverage.Missing > fewServiceVectors):
		stop()
	}
	if s.vectors, err = b.View(patient, v.Snapshot, demand); err != nil {
		return nil, err
	}
	if like != nil {
		s.vector = s.vectors.Vector(*like)
	}
	switch {
	case s.vector == nil || s.vectors.Covered == 0:
		if s.vectors.Missing > 0 {
			err = errors.Join(errors.New("the vectors are not ready yet"), b.Failure())
		}
	default:
		if err = vectors.CheckDimensions(len(s.vector), s.vectors.Dimensions()); err == nil {
			return s, nil
		}
	}
	s.release()
	return nil, err
}

var errSlow = fmt.Errorf("the embedding service did not answer within %v", vectorPatience)

func (b *backend) noteSlowness(patient context.Context, err error) error {
	if !errors.Is(patient.Err(), context.DeadlineExceeded) {
		return err
	}
	b.slowUntil.Store(time.Now().Add(slowPause).UnixNano())
	return errSlow
}

// evidence finds the chunks nearest to the query among those that a filter passes.
func (s *semantic) evidence(ctx context.Context, f *filter, only bool, count int, results *Results) *rank.Semantic {
	if !only {
		count = 0 // a hybrid ranking must not depend on the page
	}
	count = max(count, rank.Neighbours) + 1 // one may be the chunk that others are to be like
	var nearest []vectors.Neighbour
	if f.narrows() {
		nearest = s.vectors.Nearest(s.vector, count, f.passes)
	} else {
		patient, stop := context.WithTimeout(ctx, vectorPatience)
		defer stop()
		var err error
		if nearest, err = s.Nearest(patient, s.vectors, s.vector, count); err != nil {
			results.warn("searched the local vectors: %v", err)
		}
	}
	query := hnsw.NewQuery(s.vector)
	evidence := &rank.Semantic{Only: only, Similarity: func(at bm25.Address) (float32, bool) { return s.vectors.Similarity(query, at) }}
	for _, neighbour := range nearest {
		if f.passes(neighbour.Address) {
			evidence.Nearest = append(evidence.Nearest, neighbour.Address)
		}
	}
	return evidence
}
