package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"sindexer/bm25"
	"sindexer/hnsw"
	"sindexer/internal/search/rank"
	"sindexer/internal/semantic/vectors"
)

const (
	// vectorPatience is how long a search waits for a service, or for vectors that are being made, before it goes on
	// by keyword. A search that has only vectors to go by waits semanticPatience.
	vectorPatience   = 2 * time.Second
	semanticPatience = 10 * time.Second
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
	if q.Mode == ModeKeyword || like != nil && v.isReached(*like) { // no text of a large file goes to a model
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

// prepare embeds the query and has the vectors catch up with the files. The query goes first, since many servers
// answer in turn and would keep it behind whole batches.
func (e *Engine) prepare(ctx context.Context, b *backend, v *view, alone bool, text string, like *bm25.Address) (_ *semantic, err error) {
	patience := vectorPatience
	if alone {
		patience = semanticPatience
	} else if time.Now().UnixNano() < b.slowUntil.Load() {
		return nil, slowness(patience)
	}
	deadline := time.Now().Add(patience)
	s := &semantic{backend: b}
	if like == nil {
		s.vector, err = b.embedQuery(ctx, text, patience)
	}
	if err != nil {
		if e.config.Patience > 0 && v.missing == 0 { // a server keeps trying by itself
			_, _ = b.Coverage(v.stored, vectors.CatchUp)
		}
		return nil, err
	}
	if s.vectors, err = e.currentVectors(ctx, b, v, deadline); err != nil {
		return nil, err
	}
	if like != nil {
		s.vector = s.vectors.Vector(*like)
	}
	if usable, err := s.isUsable(); !usable {
		s.release()
		return nil, err
	}
	return s, nil
}

func slowness(patience time.Duration) error {
	return fmt.Errorf("the embedding service did not answer within %v", patience)
}

func (b *backend) embedQuery(ctx context.Context, text string, patience time.Duration) ([]float32, error) {
	if !b.Costly { // a busy machine is no slow service
		return b.Model.EmbedQuery(ctx, text)
	}
	patient, stop := context.WithTimeout(ctx, patience)
	defer stop()
	checked := make(chan error, 1)
	go func() { checked <- b.CheckModel(patient) }()
	vector, err := b.Model.EmbedQuery(patient, text)
	if err != nil && patient.Err() != nil && ctx.Err() == nil {
		b.slowUntil.Store(time.Now().Add(slowPause).UnixNano())
		b.wake()
		return nil, slowness(patience)
	}
	if err == nil {
		err = <-checked
	}
	return vector, err
}

// currentVectors returns a view's vectors, after waiting for those that can be had by the deadline.
func (e *Engine) currentVectors(ctx context.Context, b *backend, v *view, deadline time.Time) (*vectors.View, error) {
	if v.missing > 0 {
		return b.View(ctx, v.stored, vectors.Look)
	}
	patient, stop := context.WithDeadline(ctx, deadline)
	defer stop()
	switch mayExit := e.config.Patience == 0; { // then what is left to the background may never be done
	case mayExit && b.Mirror != nil:
		return b.View(patient, v.stored, vectors.Finish)
	case mayExit && !b.Costly:
		return b.View(ctx, v.stored, vectors.Finish)
	case !mayExit:
		coverage, _ := b.Coverage(v.stored, vectors.Look) // View meets the fault too
		if coverage.Missing > fewLocalVectors || b.Costly && coverage.Missing > fewServiceVectors {
			stop()
		}
	}
	return b.View(patient, v.stored, vectors.CatchUp)
}

// isUsable reports whether the query's vector can be compared with the chunks', and what is amiss if not.
func (s *semantic) isUsable() (bool, error) {
	switch {
	case s.vectors.Covered+s.vectors.Missing == 0:
		return false, nil
	case s.vector == nil || s.vectors.Covered == 0:
		return false, cmp.Or(s.Failure(), errors.New("the vectors are not ready yet"))
	case errors.Is(s.Failure(), vectors.ErrOtherModel):
		return false, vectors.ErrOtherModel
	case vectors.IsBlank(s.vector):
		return false, errors.New("the model makes nothing of this text")
	}
	err := vectors.CheckDimensions(len(s.vector), s.vectors.Dimensions())
	return err == nil, err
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
		var err error
		if nearest, err = s.Nearest(ctx, s.vectors, s.vector, count); err != nil {
			results.warn("searched the local vectors: %v", err)
		}
	}
	query := hnsw.NewQuery(s.vector)
	evidence := &rank.Semantic{Only: only, Similarity: func(at bm25.Address) (float32, bool) {
		if f.isReached(at) {
			return 0, false
		}
		return s.vectors.Similarity(query, at)
	}}
	for _, neighbour := range nearest {
		if f.passes(neighbour.Address) {
			evidence.Nearest = append(evidence.Nearest, neighbour.Address)
		}
	}
	return evidence
}
