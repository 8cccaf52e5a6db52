package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"sindexer/pipeline"
)

func searchVerb() verbCommand {
	var q pipeline.Query
	command := verb[pipeline.Results]{
		use:   "search [PATH] QUERY...",
		short: "Search a folder or file, indexing it first if need be",
		example: `  sindexer search . where are retries handled
  sindexer search . parseConfig --kind function --ext go,py --context 5
  sindexer search . '"connection reset" NOT test' --include src
  sindexer search . -- gcc -Wall`,
		run: func(ctx context.Context, in invocation) (pipeline.Results, error) {
			defer in.bar.follow(ctx, in.engine, in.path)()
			if q.Text, q.Compact = strings.Join(in.operands, " "), in.AsText; in.file != "" {
				q.Include = []string{in.file}
			}
			return in.engine.Search(ctx, in.path, q)
		},
		show:     showResults,
		relaying: relaying{flags: &q, staysHere: func() bool { return len(q.Also) > 0 }, usesServices: true},
	}.command()
	addQueryFlags(command, &q)
	withQuery, run := command.Args, command.RunE
	command.Args = func(command *cobra.Command, args []string) error {
		if q.SimilarTo != "" {
			return checkOperands([]string{"[PATH]"}, args)
		}
		return withQuery(command, args)
	}
	command.RunE = func(command *cobra.Command, args []string) error {
		if q.SimilarTo != "" && len(args) == 1 { // the one operand is PATH, and the query is empty
			args = append(args, "")
		}
		return run(command, args)
	}
	command.PreRunE = func(command *cobra.Command, _ []string) error {
		if q.Limit < 1 && command.Flags().Changed("limit") {
			return errors.New("--limit must be at least 1")
		}
		return nil
	}
	command.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		if strings.HasPrefix(err.Error(), "unknown") {
			return fmt.Errorf("%w; put -- before a query with a word that starts with a dash", err)
		}
		return explainFlagError(command, err)
	})
	return command
}

func addQueryFlags(command verbCommand, q *pipeline.Query) {
	flags := command.Flags()
	flags.SortFlags = false
	flags.IntVarP(&q.Limit, "limit", "l", 0,
		fmt.Sprintf("most hits to show (default %d; in modes exact and regex %d lines, or more as text)", pipeline.DefaultLimit, pipeline.DefaultLineLimit))
	flags.StringSliceVarP(&q.Extensions, "ext", "e", nil, "keep files with these `extensions`, as in go,py")
	// A glob can hold commas, so these two are repeated instead.
	flags.StringArrayVar(&q.Include, "include", nil, "keep files in this folder or `glob` (repeatable)")
	flags.StringArrayVar(&q.Exclude, "exclude", nil, "drop files in this folder or `glob` (repeatable)")
	flags.StringSliceVar(&q.Kinds, "kind", nil, "keep these `kinds`, such as function, class, test or docs")
	flags.StringSliceVar(&q.Tags, "tags", nil, "keep definitions with all these `traits`, such as async or exported")
	flags.StringVar(&q.Mode, "mode", pipeline.ModeAuto, "one of "+strings.Join(pipeline.QueryModes(), ", "))
	flags.StringVar(&q.SimilarTo, "similar-to", "", "find chunks like the one at this `place` or id, in place of a query")
	flags.StringArrayVar(&q.Also, "also", nil, "search this `folder` too (repeatable)")
	flags.IntVar(&q.Context, "context", 0, "`lines` to show on each side of a hit")
	flags.IntVar(&q.MaxTokens, "max-tokens", 0, fmt.Sprintf("size of the reply (default %d, more with a higher limit)", pipeline.DefaultMaxTokens))
	flags.IntVar(&q.Offset, "offset", 0, "how many of the best hits to pass over")
	flags.BoolVar(&q.Explain, "explain", false, "show each signal's share of a hit's score")
	completeFlag(command, "kind", pipeline.QueryKinds())
	completeFlag(command, "tags", pipeline.QueryTags())
	completeFlag(command, "mode", pipeline.QueryModes())
}

func showResults(p *page, results pipeline.Results) {
	for i := range results.Hits {
		results.Hits[i].RelativePath = filepath.ToSlash(clickablePath(results.Hits[i].FilePath, p.WorkDir))
	}
	p.reply(results.Text())
}

// clickablePath is relative only for a file under the working folder, where terminals and editors resolve it.
func clickablePath(path, workDir string) string {
	if relative, err := filepath.Rel(workDir, path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return path
}
