package server

import (
	"context"
	"errors"
	"fmt"

	"sindexer/pipeline"
)

func maxTokensArgument(into *int) argument {
	return argument{name: "max_tokens", help: fmt.Sprint("Default ", pipeline.DefaultMaxTokens), into: into}
}

type searchInput struct {
	path  string
	query pipeline.Query
}

func searchTool() definition {
	return tool[searchInput, pipeline.Results]{
		name: "search_code",
		description: "Find code or docs by question, identifier or error text: the best snippets, with their definitions. " +
			"Mode exact or regex replaces grep. Sees every saved edit.",
		eager:     true,
		arguments: searchArguments,
		run: func(ctx context.Context, c call, in *searchInput) (pipeline.Results, error) {
			in.query.Compact = c.compact
			return c.engine.Search(ctx, in.path, in.query)
		},
	}
}

func searchArguments(in *searchInput) []argument {
	q := &in.query
	return []argument{
		pathArgument(&in.path),
		{name: "query", help: `Words or code; also "a phrase", +required, NOT word`, into: &q.Text, verbatim: true},
		{name: "similar_to", help: "An id or path:line, in place of query", into: &q.SimilarTo, rare: true},
		{name: "also", help: "More folders", into: &q.Also, check: func() error { return checkAbsolute(q.Also...) }},
		{name: "limit", help: "Most hits or lines", into: &q.Limit, check: func() error {
			if q.Limit == 0 {
				return errors.New("limit must be at least 1; leave it out for the default")
			}
			return nil
		}},
		{name: "extensions", into: &q.Extensions, commas: true, rare: true},
		{name: "extensionFilter", into: &q.Extensions, commas: true, unlisted: true},
		{name: "include", help: "Globs or folders", into: &q.Include},
		{name: "exclude", into: &q.Exclude},
		{name: "kind", help: "Any of code, test, docs, config, function, class...", into: &q.Kinds, commas: true, choices: pipeline.QueryKinds()},
		{name: "tags", help: "All of", into: &q.Tags, commas: true, choices: pipeline.QueryTags(), rare: true},
		{name: "mode", help: "exact and regex give every matching line", into: &q.Mode, choices: pipeline.QueryModes()},
		{name: "context", help: "Lines around each hit", into: &q.Context},
		maxTokensArgument(&q.MaxTokens),
		{name: "offset", help: "As a reply gives it", into: &q.Offset},
		{name: "explain", help: "Break down scores", into: &q.Explain, rare: true},
	}
}
