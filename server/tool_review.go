package server

import (
	"context"

	"sindexer/pipeline"
)

func reviewTool() definition {
	type input = navigationInput[pipeline.ChangeQuery]
	return tool[input, pipeline.Review]{
		name:        "review_changes",
		description: "Changed definitions, their callers, dangling references and tests to run. Default: all that is uncommitted.",
		arguments: func(in *input) []argument {
			return []argument{
				pathArgument(&in.path),
				{name: "base", help: "Branch or commit, as for a PR", into: &in.query.Base},
				{name: "diff", help: "Unified diff, applied or not", into: &in.query.Diff},
				{name: "max_tokens", into: &in.query.MaxTokens},
				{name: "offset", into: &in.query.Offset},
			}
		},
		run: func(ctx context.Context, c call, in *input) (pipeline.Review, error) {
			in.query.AsJSON = !c.compact
			return c.engine.ReviewChanges(ctx, in.path, in.query)
		},
	}
}
