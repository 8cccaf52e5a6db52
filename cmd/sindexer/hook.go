package main

import (
	"context"
	"errors"
	"os"
	"os/exec"

	"github.com/spf13/cobra"

	"sindexer/internal/files/realpath"
	"sindexer/internal/files/walk"
	"sindexer/internal/setup"
	"sindexer/pipeline"
	"sindexer/server"
)

// hookVerb is what 'setup --hook' has a client run. It always succeeds, since a client may stop at a hook that fails.
func hookVerb() *cobra.Command {
	var warms bool
	command := &cobra.Command{
		Use: "agent-hook CLIENT", Short: "Answer a client's event at the start of an agent", Hidden: true, Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if warms {
				return asFailure(warm(command.Context(), args[0]))
			}
			folder := setup.AnswerHook(os.Stdin, os.Stdout)
			if self, err := os.Executable(); err == nil && folder != "" {
				// It gets none of the client's pipes, so the client does not wait for it.
				warmer := exec.CommandContext(context.WithoutCancel(command.Context()), self, command.Name(), "--warm", "--", args[0])
				warmer.Dir, warmer.SysProcAttr = folder, detached()
				_ = warmer.Start() // without it, the first search builds the index
			}
			return nil
		},
	}
	command.Flags().BoolVar(&warms, "warm", false, "bring the working folder's index up to date, and print nothing")
	return command
}

// warm does what the first keyword search of a client's server would, which involves no model and no service.
func warm(ctx context.Context, name string) error {
	folder, err := os.Getwd()
	if err == nil {
		folder, err = realpath.Of(folder)
	}
	if top, ok := walk.WorkTree(folder); err != nil || !ok || server.TooBroad(top) || server.TooBroad(folder) {
		return err
	}
	clients, listErr := setup.Clients()
	client, findErr := setup.Find(clients, name)
	own, ownErr := client.Registration(false)
	shared, sharedErr := client.Registration(true)
	// An index keeps the settings that it is made with. Those in a project's file may be anyone's, so the server makes that one.
	if err := errors.Join(listErr, findErr, ownErr, sharedErr); err != nil || len(shared.Env) > 0 {
		return err
	}
	getenv := os.Getenv
	if own.Found {
		getenv = own.Getenv(os.Getenv)
	}
	config, err := pipeline.ConfigFromEnv(getenv)
	if err != nil {
		return err
	}
	config.NoWatch = true
	engine, err := pipeline.Open(config)
	if err != nil {
		return err
	}
	_, err = engine.Search(ctx, folder, pipeline.Query{Text: "main", Mode: pipeline.ModeKeyword, Limit: 1})
	return errors.Join(err, engine.Close())
}
