// Command sindexer searches a repository for a coding agent or a person. With no arguments it is an MCP server
// on standard input and output; its verbs offer the same tools on the command line.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"sindexer/internal/render"
)

// version can be set with -ldflags "-X main.version=...".
var version = "0.2.0"

// The exit codes.
const (
	exitFailure = 1
	exitUsage   = 2
)

// failure is an error in doing the work. Every other error is a mistake in the command line.
type failure struct{ error }

func main() {
	delayFirstCollection()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	root := rootCommand()
	addVerbs(root, os.Args[1:])
	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return
	}
	if ctx.Err() != nil {
		message := "interrupted"
		if command.Name() == "index" || command.Name() == "update" {
			message += "; what is indexed so far is kept"
		}
		err = failure{errors.New(message)}
	}
	fmt.Fprintln(os.Stderr, "sindexer:", harmlessLines(briefly(err)))
	if _, ok := errors.AsType[failure](err); ok {
		os.Exit(exitFailure)
	}
	if mistyped, ok := errors.AsType[unknownVerbError](err); ok && len(mistyped.near) > 0 {
		fmt.Fprintf(os.Stderr, "Did you mean %s?\n", strings.Join(mistyped.near, " or "))
	}
	fmt.Fprintf(os.Stderr, "Run '%s --help' for usage.\n", command.CommandPath())
	os.Exit(exitUsage)
}

// briefly words an error without a long echo of the input.
func briefly(err error) string {
	if failed, ok := errors.AsType[failure](err); ok {
		return render.Brief(failed.error).Error()
	}
	return render.BriefLine(err.Error())
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "sindexer",
		Short: "Search a repository, from a coding agent or the command line",
		Long: `Search a repository, from a coding agent or the command line.

'sindexer mcp' is the MCP server for agents; with no arguments it is the one that answers in JSON.
The verbs print text to a terminal, and one line of JSON to a pipe unless SINDEXER_FORMAT is text.`,
		Example: `  sindexer search "where are retries handled"
  sindexer chunk src/retry.go:42
  sindexer status . --drift
  sindexer setup claude-code`,
		Args:                       refuseOperands,
		SuggestionsMinimumDistance: 2,
		SilenceErrors:              true,
		SilenceUsage:               true,
	}
	root.SetFlagErrorFunc(explainFlagError)
	// Not by a template of Cobra's: any use of text/template has the linker keep every unused method.
	printVersion := root.Flags().BoolP("version", "V", false, "print the version")
	root.RunE = func(command *cobra.Command, _ []string) error {
		if *printVersion {
			_, err := fmt.Fprintln(command.OutOrStdout(), "sindexer", version)
			return asFailure(err)
		}
		return asFailure(serveStdio(command.Context(), false))
	}
	return root
}

// addVerbs adds only what a command line needs if it is one that has to start quickly.
func addVerbs(root *cobra.Command, args []string) {
	switch {
	case len(args) == 0:
	case args[0] == "grep":
		root.AddCommand(grepVerb())
	case args[0] == "mcp":
		root.AddCommand(mcpVerb())
	case relayedVerbs()[args[0]] != nil:
		root.AddCommand(relayedVerbs()[args[0]]().Command)
	default:
		addAllVerbs(root)
	}
}

func addAllVerbs(root *cobra.Command) {
	for _, verb := range relayedVerbs() {
		root.AddCommand(verb().Command)
	}
	root.AddCommand(
		grepVerb(), indexVerb(), updateVerb(), clearVerb(), collectionsVerb(), statsVerb(), dropVerb(),
		modelVerb(), exportVerb(),
		mcpVerb(), serveVerb(), setupVerb(), doctorVerb(), hookVerb(),
	)
	requireShell(root)
}

// requireShell makes 'completion' without a known shell a mistake. Cobra would print its help and succeed,
// and a start-up file would then run that help as a script.
func requireShell(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	completion, _, _ := root.Find([]string{"completion"})
	completion.Args = cobra.ArbitraryArgs
	completion.RunE = func(*cobra.Command, []string) error {
		return errors.New("name a shell: bash, zsh, fish or powershell")
	}
}

func asFailure(err error) error {
	if err == nil {
		return nil
	}
	return failure{err}
}
