package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"sindexer/pipeline"
)

func changesVerb() verbCommand {
	var q pipeline.ChangeQuery
	var diffFile string
	command := navigationVerb(verb[pipeline.Review]{
		use:   "changes [PATH]",
		short: "Show what a change touches and breaks, and the tests to run",
		example: `  sindexer changes
  sindexer changes --base main
  git show | sindexer changes --diff -`,
		run: func(ctx context.Context, in invocation) (reply pipeline.Review, err error) {
			if in.file != "" {
				return reply, fmt.Errorf("PATH is a folder; if %s is a diff, give it with --diff", in.file)
			}
			return in.engine.ReviewChanges(ctx, in.path, q)
		},
		relaying: relaying{flags: &q},
	}, &q.Paging)
	command.PreRunE = func(*cobra.Command, []string) (err error) {
		if diffFile != "" {
			q.Diff, err = readDiff(diffFile)
		}
		return asFailure(err)
	}
	command.Flags().StringVar(&q.Base, "base", "", "compare with the `commit` where this branch or commit and HEAD parted (default: HEAD)")
	command.Flags().StringVar(&diffFile, "diff", "", "review the unified diff in a `file`, or - for standard input")
	command.MarkFlagsMutuallyExclusive("base", "diff")
	return command
}

func readDiff(name string) (text string, err error) {
	file := os.Stdin
	if name != "-" {
		if file, err = os.Open(name); err != nil {
			return "", err
		}
		defer file.Close()
	}
	// Windows PowerShell saves a command's output as UTF-16.
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), pipeline.MaxDiffBytes+1))
	return cmp.Or(string(data), "\n"), err // an empty diff must not stand for the working tree
}
