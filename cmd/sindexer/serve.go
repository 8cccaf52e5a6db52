package main

import (
	"context"
	"errors"
	"log"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"sindexer/internal/render"
	"sindexer/pipeline"
	"sindexer/server"
)

func mcpVerb() *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Run the MCP server for an agent: a few tools that answer in compact text",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return asFailure(serveStdio(command.Context(), true)) },
	}
}

func serveVerb() *cobra.Command {
	var team server.TeamOptions
	var compact bool
	command := &cobra.Command{
		Use:   "serve [--http ADDR --token-file FILE --root DIR...]",
		Short: "Run the MCP server: for a team over HTTP, or on standard input and output",
		Long: `Run the MCP server: for a team over HTTP, or on standard input and output.

With --http, the endpoint is /mcp and every request needs a bearer token. Each line of the token file is

  TOKEN [write] [ROOT...]

A token is read-only unless marked write, and sees every root unless it lists some. Edits to the file apply at once.`,
		Example: `  sindexer serve --http 127.0.0.1:7700 --token-file tokens --root /srv/api /srv/web
  sindexer serve --http :7700 --tls-cert cert.pem --tls-key key.pem --token-file tokens --root /srv/api`,
		DisableFlagsInUseLine: true,
		RunE: func(command *cobra.Command, moreRoots []string) error {
			if command.Flags().NFlag()+len(moreRoots) == 0 || compact && command.Flags().NFlag()+len(moreRoots) == 1 {
				return asFailure(serveStdio(command.Context(), compact))
			}
			if team.Address == "" {
				return errors.New("a team server needs --http ADDR, --token-file FILE and --root DIR")
			}
			team.Roots = append(team.Roots, moreRoots...)
			return asFailure(serveTeam(command.Context(), team, compact))
		},
	}
	flags := command.Flags()
	flags.StringVar(&team.Address, "http", "", "listen on this `host:port`")
	flags.StringArrayVar(&team.Roots, "root", nil, "serve this `folder`, and any that follow it")
	flags.StringVar(&team.TokenFile, "token-file", "", "the `file` of bearer tokens")
	flags.StringVar(&team.CertFile, "tls-cert", "", "the certificate chain, as a PEM `file`")
	flags.StringVar(&team.KeyFile, "tls-key", "", "the certificate's private key, as a PEM `file`")
	flags.BoolVar(&team.BehindProxy, "behind-proxy", false, "a proxy in front provides TLS")
	flags.BoolVar(&compact, "compact", false, "offer the tools of 'sindexer mcp', which answer in compact text")
	command.MarkFlagsRequiredTogether("http", "root", "token-file")
	command.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	return command
}

func serverOptions(compact bool) server.Options {
	signal.Ignore(syscall.SIGPIPE) // a reader that has gone must not kill a write to the index
	config, err := pipeline.ConfigFromEnv(os.Getenv)
	return server.Options{
		Config: config, ConfigErr: err, Compact: compact, Version: version, Log: log.New(os.Stderr, "sindexer: ", 0),
		Started: answerCommands,
	}
}

func serveStdio(ctx context.Context, compact bool) error {
	opts := serverOptions(compact)
	if isTerminal(os.Stdin) {
		opts.Log.Print("waiting for MCP messages on standard input; press Ctrl-C and run 'sindexer --help' for the verbs")
	}
	client := os.Stdout
	os.Stdout = os.Stderr // a stray print must not reach the client
	return server.Serve(ctx, os.Stdin, client, opts)
}

func serveTeam(ctx context.Context, team server.TeamOptions, compact bool) error {
	team.Options = serverOptions(compact)
	team.Listening = func(url string) { team.Log.Printf("serving %s at %s", render.Count(len(team.Roots), "root"), url) }
	return server.ServeTeam(ctx, team)
}
