package server

import (
	"context"

	"sindexer/pipeline"
)

type statusInput struct {
	path    string
	options pipeline.StatusOptions
}

func statusTool() definition {
	return tool[statusInput, pipeline.Status]{
		name:        "get_indexing_status",
		description: "Show indexing progress, and which files are skipped and why.",
		arguments: func(in *statusInput) []argument {
			drift := argument{name: "drift", help: "List out-of-date files", into: &in.options.Drift}
			return []argument{pathArgument(&in.path), drift}
		},
		run: func(ctx context.Context, c call, in *statusInput) (pipeline.Status, error) {
			return c.engine.Status(ctx, in.path, in.options)
		},
	}
}
