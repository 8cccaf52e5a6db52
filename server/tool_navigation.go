package server

import (
	"context"
	"slices"

	"sindexer/pipeline"
)

// navigationInput is a folder and a question about it.
type navigationInput[Q any] struct {
	path  string
	query Q
}

// navigationTool is a tool that answers with the text of a library call's reply.
func navigationTool[Q any, R interface{ Text() string }](
	name, description string, ask func(*pipeline.Engine, context.Context, string, Q) (R, error), arguments func(*Q) ([]argument, *pipeline.Paging),
) definition {
	return tool[navigationInput[Q], plainText]{
		name: name, description: description,
		arguments: func(in *navigationInput[Q]) []argument {
			own, paging := arguments(&in.query)
			return slices.Concat([]argument{pathArgument(&in.path)}, own, []argument{
				maxTokensArgument(&paging.MaxTokens),
				{name: "offset", help: "As a reply gives it", into: &paging.Offset},
			})
		},
		run: func(ctx context.Context, c call, in *navigationInput[Q]) (plainText, error) {
			reply, err := ask(c.engine, ctx, in.path, in.query)
			if err != nil {
				return "", err
			}
			return plainText(reply.Text()), nil
		},
	}
}

func nameArgument(name *string, help string) argument {
	return argument{name: "name", help: help, into: name, verbatim: true, missing: "give a name such as parse or Server.Serve"}
}

func symbolTool() definition {
	return navigationTool("find_symbol", "Find where a name is defined, with its signature, scope, doc and chunk id.",
		(*pipeline.Engine).FindSymbol, func(q *pipeline.SymbolQuery) ([]argument, *pipeline.Paging) {
			return []argument{
				nameArgument(&q.Name, "Plain or qualified: Serve, Server.Serve, ns::Type"),
				{name: "prefix", help: "Names that start so; Type. lists members", into: &q.Prefix},
				{name: "kind", help: "As in search_code", into: &q.Kinds, commas: true},
				{name: "anchor_path", help: "Rank those near this file first", into: &q.AnchorPath},
			}, &q.Paging
		})
}

func referencesTool() definition {
	return navigationTool("find_references",
		"Find what uses, calls, implements or imports a name, or what it calls or depends on. Use it in place of grep before a rename or change.",
		(*pipeline.Engine).FindReferences, func(q *pipeline.ReferenceQuery) ([]argument, *pipeline.Paging) {
			return []argument{
				nameArgument(&q.Name, "As in find_symbol; a file or module for imports and importers"),
				{name: "relation", help: "Default uses: every whole-word occurrence. The last three are for Unity", into: &q.Relation, choices: pipeline.Relations()},
				{name: "depth", help: "Steps to follow, default 1", into: &q.Depth},
				{name: "include", help: "Globs or folders", into: &q.Include},
				{name: "exclude", into: &q.Exclude},
				{name: "kind", help: "As in search_code", into: &q.Kinds, commas: true},
				{name: "also", help: "More folders", into: &q.Also, check: func() error { return checkAbsolute(q.Also...) }},
			}, &q.Paging
		})
}

func exploreTool() definition {
	return navigationTool("explore",
		"Map a folder, most central files first, or outline a file with line ranges and chunk ids. Start here in an unfamiliar repository.",
		(*pipeline.Engine).Explore, func(q *pipeline.ExploreQuery) ([]argument, *pipeline.Paging) {
			return []argument{
				{name: "target", help: "A folder or file under path", into: &q.Target},
				{name: "depth", help: "Levels; by default as many as fit", into: &q.Depth},
			}, &q.Paging
		})
}

func chunkTool() definition {
	return navigationTool("get_chunk", "Read the whole text behind an id from any reply, without opening the file.",
		(*pipeline.Engine).GetChunk, func(q *pipeline.ChunkQuery) ([]argument, *pipeline.Paging) {
			return []argument{
				{name: "id", into: &q.ID, missing: "give the id of a hit"},
				{name: "context", help: "Lines on each side", into: &q.Context},
			}, &q.Paging
		})
}
