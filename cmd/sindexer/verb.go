package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"sindexer/pipeline"
	"sindexer/server"
)

// verb is one subcommand, whose reply is an R.
type verb[R any] struct {
	// use is the name, then the operands. A last operand that ends in "..." takes the rest.
	// PATH is a folder, and [PATH] a folder or file that is the working folder unless it is given.
	use            string
	short, example string
	// pathMustExist takes a first operand that does not exist for one of the others, and not for a misspelt PATH.
	pathMustExist bool
	// standalone gives the verb no engine, so that it works whatever is wrong with the environment.
	standalone bool
	run        func(context.Context, invocation) (R, error)
	// show writes the reply for a person.
	show func(*page, R)
	// verdict, if set, can fail the command after its reply has been printed.
	verdict func(R) error
	relaying
}

// verbCommand is a verb for cobra, and for a server that runs it on a command's behalf.
type verbCommand struct {
	*cobra.Command
	flags  any
	answer func(context.Context, invocation, io.Writer) error
}

// invocation is one run of a verb.
type invocation struct {
	engine *pipeline.Engine
	// path is the PATH operand made absolute, and operands are the others.
	path     string
	operands []string
	// file is set if PATH names one, and path is then the folder to ask.
	file string
	display
	bar *progressBar
}

// command completes the verb. The caller adds the verb's own flags.
func (v verb[R]) command() verbCommand {
	var asJSON, asText bool
	operands := strings.Fields(v.use)[1:]
	command := &cobra.Command{
		Use: v.use, Short: v.short, Example: v.example,
		Args: func(_ *cobra.Command, args []string) error { return checkOperands(operands, v.withPath(args)) },
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			if len(args) == 0 && v.takesPath() {
				if v.hasOptionalPath() {
					return nil, cobra.ShellCompDirectiveDefault
				}
				return nil, cobra.ShellCompDirectiveFilterDirs
			}
			return nil, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(command *cobra.Command, args []string) error {
			wantsText, err := choosesText(asText, asJSON)
			if err != nil {
				return asFailure(err)
			}
			return asFailure(v.invoke(command.Context(), command.Name(), v.withPath(args), newDisplay(wantsText)))
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print one line of JSON (the default for a pipe)")
	command.Flags().BoolVar(&asText, "human", false, "print readable text (the default for a terminal)")
	command.MarkFlagsMutuallyExclusive("json", "human")
	return verbCommand{command, v.flags, v.answer}
}

// completeFlag has the shell offer a flag's choices.
func completeFlag(command verbCommand, flag string, choices []string) {
	cobra.CheckErr(command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)))
}

func (v verb[R]) takesPath() bool { return strings.Contains(v.use, " PATH") || v.hasOptionalPath() }

func (v verb[R]) hasOptionalPath() bool { return strings.Contains(v.use, " [PATH]") }

// withPath puts the working folder before operands that are too few to include PATH.
func (v verb[R]) withPath(args []string) []string {
	if !v.hasOptionalPath() {
		return args
	}
	others := strings.Fields(v.use)[2:]
	required := len(slices.DeleteFunc(others, isOptional))
	if len(args) > required && (!v.pathMustExist || exists(args[0])) {
		return args
	}
	return append([]string{"."}, args...)
}

func isOptional(operand string) bool { return strings.HasPrefix(operand, "[") }

func checkOperands(names, args []string) error {
	if missing := slices.DeleteFunc(slices.Clone(names[min(len(args), len(names)):]), isOptional); len(missing) > 0 {
		return fmt.Errorf("missing %s", strings.TrimSuffix(strings.Join(missing, " and "), "..."))
	}
	takesRest := len(names) > 0 && strings.HasSuffix(names[len(names)-1], "...")
	if len(args) > len(names) && !takesRest {
		return fmt.Errorf("unexpected argument %q", args[len(names)])
	}
	// An unset shell variable must not stand for the working folder.
	if len(names) > 0 && len(args) > 0 && args[0] == "" {
		return fmt.Errorf("%s is empty", strings.Trim(names[0], "[]"))
	}
	return nil
}

func (v verb[R]) invoke(ctx context.Context, name string, args []string, display display) (err error) {
	in := invocation{operands: args, display: display, bar: newProgressBar(os.Stderr)}
	if v.standalone {
		return v.answer(ctx, in, os.Stdout)
	}
	if v.takesPath() {
		if in.path, err = filepath.Abs(args[0]); err != nil {
			return err
		}
		if in.operands = args[1:]; v.hasOptionalPath() {
			in.path, in.file = server.SplitFile(in.path)
		}
	}
	config, err := pipeline.ConfigFromEnv(os.Getenv)
	if err != nil {
		return err
	}
	if answered, err := v.ask(ctx, &config, name, in); answered {
		return err
	}
	config.NoWatch = true
	config.MayBuild = func(root string) bool { return !server.TooBroad(root) }
	if in.engine, err = pipeline.Open(config); err != nil {
		return err
	}
	reply, err := v.run(ctx, in)
	if errors.Is(err, pipeline.ErrNotIndexed) {
		err = fmt.Errorf("%s is not indexed, and a search never indexes the home folder or the filesystem root; "+
			"name a project's folder, or run 'sindexer index' on this one first", in.path)
	}
	err = errors.Join(err, in.engine.Close())
	if in.bar.erase(); err != nil {
		return err
	}
	return v.print(os.Stdout, in.display, reply)
}

// answer runs the verb with an engine that is not its own, or with none.
func (v verb[R]) answer(ctx context.Context, in invocation, out io.Writer) error {
	reply, err := v.run(ctx, in)
	if err != nil {
		return err
	}
	return v.print(out, in.display, reply)
}

func (v verb[R]) print(out io.Writer, display display, reply R) (err error) {
	if display.AsText {
		p := &page{bufio.NewWriter(out), display}
		v.show(p, reply)
		err = p.out.Flush()
	} else {
		err = server.WriteJSON(out, reply)
	}
	if err == nil && v.verdict != nil {
		return v.verdict(reply)
	}
	return err
}
