package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"sindexer/pipeline"
	"sindexer/server"
)

// navigationVerb completes a verb that shows the same text as its tool.
func navigationVerb[R interface{ Text() string }](v verb[R], paging *pipeline.Paging) verbCommand {
	run := v.run
	v.run = func(ctx context.Context, in invocation) (R, error) {
		defer in.bar.follow(ctx, in.engine, in.path)()
		return run(ctx, in)
	}
	v.show = func(p *page, reply R) { p.reply(reply.Text()) }
	command := v.command()
	command.Flags().IntVar(&paging.MaxTokens, "max-tokens", 0, fmt.Sprintf("size of the reply's text (default %d)", pipeline.DefaultMaxTokens))
	command.Flags().IntVar(&paging.Offset, "offset", 0, "how many results to pass over")
	return command
}

func symbolVerb() verbCommand {
	var q pipeline.SymbolQuery
	command := navigationVerb(verb[pipeline.Symbols]{
		use:   "symbol [PATH] NAME",
		short: "Show the definition of a name, or list definitions",
		example: `  sindexer symbol . Server.Serve
  sindexer symbol . parse --prefix --kind function
  sindexer symbol --kind class`,
		run: func(ctx context.Context, in invocation) (pipeline.Symbols, error) {
			if q.Name = in.operands[0]; in.file != "" {
				q.Include = []string{in.file}
			}
			return in.engine.FindSymbol(ctx, in.path, q)
		},
		relaying: relaying{flags: &q},
	}, &q.Paging)
	command.Flags().BoolVar(&q.Prefix, "prefix", false, "find the names that start with NAME")
	command.Flags().StringSliceVar(&q.Kinds, "kind", nil, "keep these `kinds`, such as function, class or test")
	command.Flags().StringVar(&q.AnchorPath, "anchor-path", "", "put the definitions near this `file` first")
	command.Flags().StringArrayVar(&q.Include, "include", nil, "keep files in this folder or `glob` (repeatable)")
	completeFlag(command, "kind", pipeline.QueryKinds())
	// A list by kind needs no NAME. Its one operand is PATH only if it is written as a path, since a name may also be a folder's.
	withName := func(args []string) []string {
		switch {
		case len(q.Kinds) == 0 && !q.Prefix || len(args) > 1:
			return args
		case len(args) == 0:
			return []string{".", ""}
		case isWrittenAsPath(args[0]):
			return []string{args[0], ""}
		}
		return args
	}
	check, run := command.Args, command.RunE
	command.Args = func(command *cobra.Command, args []string) error { return check(command, withName(args)) }
	command.RunE = func(command *cobra.Command, args []string) error { return run(command, withName(args)) }
	return command
}

func refsVerb() verbCommand {
	var q pipeline.ReferenceQuery
	command := navigationVerb(verb[pipeline.References]{
		use:   "refs [PATH] NAME",
		short: "Show what uses, calls, implements or imports a name",
		example: `  sindexer refs . parseConfig
  sindexer refs . Server.Serve --relation callers --depth 2
  sindexer refs . src/config.py --relation importers`,
		run: func(ctx context.Context, in invocation) (pipeline.References, error) {
			if q.Name = in.operands[0]; in.file != "" {
				q.Include = []string{in.file}
			}
			return in.engine.FindReferences(ctx, in.path, q)
		},
		relaying: relaying{flags: &q, staysHere: func() bool { return len(q.Also) > 0 }},
	}, &q.Paging)
	relations := pipeline.Relations()
	command.Flags().StringVar(&q.Relation, "relation", relations[0], "one of "+strings.Join(relations, ", "))
	command.Flags().IntVar(&q.Depth, "depth", 1, "`steps` to follow the relation")
	command.Flags().StringArrayVar(&q.Include, "include", nil, "keep files in this folder or `glob` (repeatable)")
	command.Flags().StringArrayVar(&q.Exclude, "exclude", nil, "drop files in this folder or `glob` (repeatable)")
	command.Flags().StringSliceVar(&q.Kinds, "kind", nil, "keep these `kinds`, such as code, test or method")
	command.Flags().StringArrayVar(&q.Also, "also", nil, "ask in this `folder` too (repeatable)")
	completeFlag(command, "kind", pipeline.QueryKinds())
	completeFlag(command, "relation", relations)
	return command
}

func overviewVerb() verbCommand {
	var q pipeline.ExploreQuery
	command := navigationVerb(verb[pipeline.Overview]{
		use:   "overview [PATH] [TARGET]",
		short: "Show a map of a folder, or the outline of a file in it",
		example: `  sindexer overview .
  sindexer overview . src/server.go`,
		run: func(ctx context.Context, in invocation) (pipeline.Overview, error) {
			if len(in.operands) > 0 {
				q.Target = in.operands[0]
			} else if in.file != "" {
				q.Target = in.file
			}
			return in.engine.Explore(ctx, in.path, q)
		},
		relaying: relaying{flags: &q},
	}, &q.Paging)
	command.Flags().StringVar(&q.Target, "target", "", "a `folder or file` under PATH, in place of TARGET")
	command.Flags().IntVar(&q.Depth, "depth", 0, "`levels` of folders or definitions (default: as many as fit)")
	command.Flags().Func("tokens", "as --max-tokens, but a `size` of 0 means no limit", func(size string) (err error) {
		q.MaxTokens, err = strconv.Atoi(size) // the Rust sindexer's flag
		q.MaxTokens = cmp.Or(q.MaxTokens, math.MaxInt32)
		return err
	})
	command.Args = func(_ *cobra.Command, args []string) error {
		if q.Target != "" {
			return checkOperands([]string{"[PATH]"}, args)
		}
		return checkOperands([]string{"[PATH]", "[TARGET]"}, args)
	}
	return command
}

func chunkVerb() verbCommand {
	var q pipeline.ChunkQuery
	command := navigationVerb(verb[pipeline.Chunk]{
		use:   "chunk [PATH] WHAT...",
		short: "Show the code at a place, or behind a name or an id",
		example: `  sindexer chunk src/server.go:120
  sindexer chunk src/server.go:10-40 Server.Serve
  sindexer chunk . 8cbc837a5964033f --context 10`,
		pathMustExist: true,
		run: func(ctx context.Context, in invocation) (pipeline.Chunk, error) {
			if q.IDs = in.operands; in.file != "" {
				q.IDs = server.PlacesIn(in.file, in.operands)
			}
			return in.engine.GetChunk(ctx, in.path, q)
		},
		relaying: relaying{flags: &q},
	}, &q.Paging)
	command.Flags().IntVar(&q.Context, "context", 0, "`lines` to show on each side")
	return command
}
