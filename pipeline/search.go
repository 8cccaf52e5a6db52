package pipeline

import (
	"context"

	"sindexer/internal/filter"
	"sindexer/internal/search"
)

type (
	// Query is a search. Only Text, or SimilarTo in its place, is required.
	Query = search.Query
	// Results is the answer to a [Query]. Its JSON form stays within the query's token budget.
	Results = search.Results
	// Hit is one chunk of a file, or the best lines of it.
	Hit = search.Hit
	// Confidence is "high", "medium", "low" or "none".
	Confidence = search.Confidence
)

// The modes of a [Query].
const (
	// ModeAuto ranks by keywords and, where there is a model, by meaning too.
	ModeAuto     = search.ModeAuto
	ModeKeyword  = search.ModeKeyword
	ModeSemantic = search.ModeSemantic
	// ModeExact and ModeRegex find every line that holds the text, or matches it as a regular expression.
	ModeExact = search.ModeExact
	ModeRegex = search.ModeRegex
)

// QueryModes lists the values of Query.Mode.
func QueryModes() []string { return search.QueryModes() }

// QueryKinds lists the values of Query.Kinds.
func QueryKinds() []string { return filter.Kinds() }

// QueryTags lists the values of Query.Tags.
func QueryTags() []string { return filter.Tags() }

// Search returns the chunks of a folder's files that best answer a query.
func (e *Engine) Search(ctx context.Context, path string, q Query) (Results, error) {
	return brief(search.Run(ctx, e.registry, path, q))
}
