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
				{name: "max_tokens", into: &paging.MaxTokens},
				{name: "offset", into: &paging.Offset},
			})
		},
		run: func(ctx context.Context, c call, in *navigationInput[Q]) (plainText, error) {
			_, paging := arguments(&in.query)
			paging.ShowIDs = !c.compact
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
	return navigationTool("find_symbol", "Read a definition by name, also in dependencies: its body if there is one match, an outline if that is long. Or list definitions by kind or prefix.",
		(*pipeline.Engine).FindSymbol, func(q *pipeline.SymbolQuery) ([]argument, *pipeline.Paging) {
			return []argument{
				{name: "name", help: "Serve, Server.Serve, ns::Type or a.go:Serve", into: &q.Name, verbatim: true},
				{name: "prefix", help: "Names that start so; Type. lists members", into: &q.Prefix},
				{name: "kind", into: &q.Kinds, commas: true},
				{name: "include", into: &q.Include},
				{name: "anchor_path", help: "The file that uses it", into: &q.AnchorPath},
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
		"Map a folder, most central files first, or outline a file with line ranges. Start here in an unfamiliar repository.",
		(*pipeline.Engine).Explore, func(q *pipeline.ExploreQuery) ([]argument, *pipeline.Paging) {
			return []argument{
				{name: "target", help: "A folder or file under path", into: &q.Target},
				{name: "depth", help: "Levels; by default as many as fit", into: &q.Depth},
			}, &q.Paging
		})
}

func chunkTool() definition {
	return navigationTool("get_chunk", "Read code by place or name, several at once, in place of opening files.",
		(*pipeline.Engine).GetChunk, func(q *pipeline.ChunkQuery) ([]argument, *pipeline.Paging) {
			return []argument{
				{name: "id", help: "a.go:12 (the whole definition there), a.go:10-40, a.go, Server.Serve or a chunk id", into: &q.IDs, single: true},
				{name: "ids", help: "Several such", into: &q.IDs},
				{name: "context", help: "Lines on each side", into: &q.Context},
			}, &q.Paging
		})
}
