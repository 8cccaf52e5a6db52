package main

import (
	"errors"
	"io/fs"
	"os"
	"os/signal"
	"strconv"
	"syscall"

	"github.com/spf13/cobra"

	"sindexer/internal/grep"
	"sindexer/internal/relay"
	"sindexer/pipeline"
)

func grepVerb() *cobra.Command {
	var o grep.Options
	var context, maxCount uint32
	var before, after uint32
	command := &cobra.Command{
		Use:   "grep [FLAGS] PATTERN [PATH...]",
		Short: "Print matching lines as ripgrep does, without secrets",
		Long: `Print matching lines as ripgrep does, from files, folders or standard input. It needs no index.

Secret files are skipped and secret values are masked. The exit code is 0 after a match, 1 without one and 2 after an error.`,
		Example: `  sindexer grep -n -t go 'func \w+Handler'
  sindexer grep -il todo src docs
  git log | sindexer grep -C2 -F 'fix('`,
		DisableFlagsInUseLine: true,
	}
	flags := command.Flags()
	// Of the flags that set one option, the last counts.
	choice := func(name, short, usage string, set func()) {
		flags.BoolFuncP(name, short, usage, func(value string) error {
			if on, _ := strconv.ParseBool(value); !on {
				return errors.New("it takes no value")
			}
			set()
			return nil
		})
	}
	flags.StringArrayVarP(&o.Patterns, "regexp", "e", nil, "search for `PATTERN`; repeat the flag for several")
	flags.BoolVarP(&o.Fixed, "fixed-strings", "F", false, "take patterns as plain text")
	choice("ignore-case", "i", "match in any case", func() { o.Case = grep.IgnoreCase })
	choice("smart-case", "S", "match in any case unless a pattern has a capital", func() { o.Case = grep.SmartCase })
	choice("word-regexp", "w", "match whole words", func() { o.Bounds = grep.WholeWords })
	choice("line-regexp", "x", "match whole lines", func() { o.Bounds = grep.WholeLines })
	flags.BoolVarP(&o.Invert, "invert-match", "v", false, "take the lines that do not match")
	flags.BoolVarP(&o.Multiline, "multiline", "U", false, "let matches span lines")
	flags.Uint32VarP(&maxCount, "max-count", "m", 0, "take at most `N` matching lines from a file")
	flags.StringArrayVarP(&o.Globs, "glob", "g", nil, "search only files that match `GLOB`, or with ! leave them out")
	flags.StringArrayVarP(&o.Types, "type", "t", nil, "search only files of `TYPE`")
	flags.StringArrayVarP(&o.NotTypes, "type-not", "T", nil, "leave out files of `TYPE`")
	flags.BoolVarP(&o.Hidden, "hidden", ".", false, "search hidden files and folders too")
	flags.BoolVar(&o.NoIgnore, "no-ignore", false, "disregard ignore files")
	flags.BoolVarP(&o.LineNumbers, "line-number", "n", false, "number the lines (the default for a terminal)")
	flags.BoolVarP(&o.OnlyMatching, "only-matching", "o", false, "print only the matches")
	flags.Uint32VarP(&after, "after-context", "A", 0, "print `N` lines after each match")
	flags.Uint32VarP(&before, "before-context", "B", 0, "print `N` lines before each match")
	flags.Uint32VarP(&context, "context", "C", 0, "print `N` lines on each side of a match")
	flags.BoolVarP(&o.Quiet, "quiet", "q", false, "print nothing, and stop at the first match")
	choice("count", "c", "print the number of matching lines in each file", func() { o.Mode = grep.Counts })
	choice("files-with-matches", "l", "print the files that match", func() { o.Mode = grep.MatchingFiles })
	choice("json", "", "print ripgrep's JSON lines", func() { o.Mode = grep.JSON })
	choice("files", "", "print the files that would be searched; takes no PATTERN", func() { o.Mode = grep.AllFiles })
	flags.SortFlags = false

	command.RunE = func(command *cobra.Command, args []string) error {
		if o.Paths = args; len(o.Patterns) == 0 && o.Mode != grep.AllFiles {
			if len(args) == 0 {
				return errors.New("missing PATTERN")
			}
			o.Patterns, o.Paths = args[:1], args[1:]
		}
		orContext := func(name string, lines uint32) int {
			if flags.Changed(name) {
				return int(lines)
			}
			return int(context)
		}
		o.Before, o.After = orContext("before-context", before), orContext("after-context", after)
		if flags.Changed("max-count") {
			o.MaxCount = new(int(maxCount))
		}
		o.Input, o.Output, o.Errors, o.InputIsPiped = os.Stdin, os.Stdout, os.Stderr, isPiped(os.Stdin)
		o.Terminal, o.Colour = isTerminal(os.Stdout), wantsColour(os.Stdout) && o.Mode != grep.JSON
		if config, err := pipeline.ConfigFromEnv(os.Getenv); err == nil { // it searches just as well without an index
			o.Advise = relay.Adviser(config).Advise
		}
		signal.Reset(os.Interrupt, syscall.SIGTERM) // there is nothing to save, and a read may be waiting
		signal.Ignore(syscall.SIGPIPE)              // a reader that has seen enough is no failure
		os.Exit(grep.Run(command.Context(), o))
		return nil
	}
	return command
}

// isPiped reports whether a file is a pipe, a socket or a regular file, and so not a terminal or the null device.
func isPiped(file *os.File) bool {
	info, err := file.Stat()
	return err == nil && (info.Mode().IsRegular() || info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) != 0)
}
