package search

import (
	"cmp"
	"context"
	"errors"
	"time"

	"sindexer/bm25"
	"sindexer/hnsw"
	"sindexer/internal/filter"
	"sindexer/internal/roots"
	"sindexer/internal/search/rank"
	"sindexer/internal/semantic"
	"sindexer/internal/semantic/vectors"
)

const (
	// vectorPatience is how long a search waits for a service, or for vectors that are being made, before it goes on
	// by keyword. A search that has only vectors to go by waits semanticPatience.
	vectorPatience   = 2 * time.Second
	semanticPatience = 10 * time.Second
	// A server waits only for so many missing vectors: those of an edit, not those of a first build.
	fewLocalVectors, fewServiceVectors = 50_000, 500
)

var errNoModel = errors.New("semantic search needs a model; run sindexer model pull, or set EMBEDDING_URL and index the folder")

// meaning is the vector side of one search.
type meaning struct {
	*semantic.Backend
	vectors *vectors.View
	vector  []float32
}

func (s *meaning) release() {
	if s != nil {
		s.vectors.Release()
	}
}

// meaningOf prepares the vector side of a search, which the caller releases. It returns nil if there is
// none to be had, with the reason among the results' warnings.
// If like is set, its vector stands for the query's.
func meaningOf(ctx context.Context, registry *roots.Registry, v *roots.View, q *Query, text string, like *bm25.Address, results *Results) (*meaning, error) {
	if q.Mode == ModeKeyword || like != nil && v.IsReached(*like) { // no text of a large file goes to a model
		return nil, nil
	}
	b, notices, err := v.Root.Vectors.Backend()
	results.Warnings = append(results.Warnings, notices...)
	if err == nil && b == nil && q.Mode == ModeSemantic {
		return nil, errNoModel
	}
	var s *meaning
	if b != nil && b.IsSlow {
		s, err = prepareSlow(ctx, registry, b, v, q.Mode == ModeSemantic, text, like)
	} else if b != nil {
		s, err = prepare(ctx, registry, b, v, q.Mode == ModeSemantic, text, like)
	}
	logVectors(v, b, s, err)
	if ctx.Err() != nil || roots.IsMendable(err) {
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
func prepare(ctx context.Context, registry *roots.Registry, b *semantic.Backend, v *roots.View, alone bool, text string, like *bm25.Address) (_ *meaning, err error) {
	patience := vectorPatience
	if alone {
		patience = semanticPatience
	} else if b.IsStalled() {
		return nil, semantic.Slowness(patience)
	}
	deadline := time.Now().Add(patience)
	s := &meaning{Backend: b}
	if like == nil {
		s.vector, err = b.EmbedQuery(ctx, text, patience)
	}
	if err != nil {
		if registry.Config.Patience > 0 && v.Missing == 0 { // a server keeps trying by itself
			_, _ = b.Coverage(v.Stored, vectors.CatchUp)
		}
		return nil, err
	}
	if s.vectors, err = currentVectors(ctx, registry, b, v, deadline); err != nil {
		return nil, err
	}
	return s.ifUsable(like)
}

// ifUsable takes the vector of the chunk that others are to be like, if any, and releases s if it is of no use.
func (s *meaning) ifUsable(like *bm25.Address) (*meaning, error) {
	if like != nil {
		s.vector = s.vectors.Vector(*like)
	}
	if usable, err := s.isUsable(); !usable {
		s.release()
		return nil, err
	}
	return s, nil
}

// currentVectors returns a view's vectors, after waiting for those that can be had by the deadline.
func currentVectors(ctx context.Context, registry *roots.Registry, b *semantic.Backend, v *roots.View, deadline time.Time) (*vectors.View, error) {
	if v.Missing > 0 {
		return b.View(ctx, v.Stored, vectors.StoredOnly)
	}
	patient, stop := context.WithDeadline(ctx, deadline)
	defer stop()
	switch mayExit := registry.Config.Patience == 0; { // then what is left to the background may never be done
	case mayExit && b.Mirror != nil:
		return b.View(patient, v.Stored, vectors.Finish)
	case mayExit && !b.IsService:
		return b.View(ctx, v.Stored, vectors.Finish)
	case !mayExit:
		coverage, _ := b.Coverage(v.Stored, vectors.StoredOnly) // View reports the same failure
		if coverage.Missing > fewLocalVectors || b.IsService && coverage.Missing > fewServiceVectors {
			stop()
		}
	}
	return b.View(patient, v.Stored, vectors.CatchUp)
}

// isUsable reports whether the query's vector can be compared with the chunks', and what is amiss if not.
func (s *meaning) isUsable() (bool, error) {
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

// trust is none while so many vectors are missing that the model would favour the chunks that have one. A static
// model knows little more than the words, so it gets little.
func (s *meaning) trust() float64 {
	const staticTrust = 0.25
	switch {
	case isBacklog(s.vectors.Coverage):
		return 0
	case s.IsService || s.IsSlow:
		return 1
	}
	return staticTrust
}

// evidence finds the chunks nearest to the query among those that a filter passes.
func (s *meaning) evidence(ctx context.Context, f *filter.Filter, only bool, count int, results *Results) *rank.Semantic {
	if !only {
		count = 0 // a hybrid ranking must not depend on the page
	}
	count = max(count, rank.Neighbours) + 1 // one may be the chunk that others are to be like
	var nearest []vectors.Neighbour
	if f.Narrows() {
		nearest = s.vectors.Nearest(s.vector, count, f.Passes)
	} else {
		var err error
		if nearest, err = s.Nearest(ctx, s.vectors, s.vector, count); err != nil {
			results.warn("searched the local vectors: %v", err)
		}
	}
	query := hnsw.NewQuery(s.vector)
	evidence := &rank.Semantic{Only: only, Trust: s.trust(), Similarity: func(at bm25.Address) (float32, bool) {
		if f.IsReached(at) {
			return 0, false
		}
		return s.vectors.Similarity(query, at)
	}}
	for _, neighbour := range nearest {
		if f.Passes(neighbour.Address) {
			evidence.Nearest = append(evidence.Nearest, neighbour.Address)
		}
	}
	return evidence
}
