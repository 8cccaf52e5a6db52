package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"sindexer/internal/semantic/models"
	"sindexer/pipeline"
)

const pullHint = "'sindexer model pull' adds search by meaning, with " + models.DefaultName + " (99 MB)."

// modelReply describes the local model as it is after the verb.
type modelReply struct {
	Active      bool   `json:"active"`
	Name        string `json:"name,omitempty"`
	Fingerprint string `json:"fingerprint,omitempty"`
}

// modelChange does something to the model in a home folder.
type modelChange func(ctx context.Context, in invocation, home string) error

func modelVerb() *cobra.Command {
	command := modelCommand("model", "Show, install or remove the local model for semantic search",
		"  sindexer model\n  sindexer model pull",
		func(context.Context, invocation, string) error { return nil })
	pull := modelCommand("pull [NAME]", "Download a model from Hugging Face, and search with it",
		"  sindexer model pull\n  sindexer model pull sentence-transformers/all-MiniLM-L6-v2", pullModel)
	pull.Long = pull.Short + ".\n\nNAME defaults to " + models.DefaultName +
		", and may end in @REVISION.\nBERT, ModernBERT and Model2Vec models run.\nHF_ENDPOINT names a mirror, and HF_TOKEN opens a private model."
	pull.Args = cobra.MaximumNArgs(1)
	use := modelCommand("use DIR", "Copy a model from a folder, and search with it",
		"  sindexer model use ~/models/mine",
		func(_ context.Context, in invocation, home string) error { return models.Use(home, in.operands[0]) })
	use.ValidArgsFunction = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	off := modelCommand("off", "Remove the local model", "  sindexer model off",
		func(_ context.Context, _ invocation, home string) error { return models.Off(home) })
	command.AddCommand(pull, use, off)
	if licence := models.Licence(); licence != "" {
		command.AddCommand(&cobra.Command{
			Use: "licence", Short: "Print the licence of the model inside this program", Args: cobra.NoArgs,
			Run: func(command *cobra.Command, _ []string) { fmt.Fprint(command.OutOrStdout(), licence) },
		})
	}
	return command
}

func modelCommand(use, short, example string, change modelChange) *cobra.Command {
	return verb[modelReply]{
		use: use, short: short, example: example, show: showModel,
		run: func(ctx context.Context, in invocation) (modelReply, error) {
			config, err := pipeline.ConfigFromEnv(os.Getenv)
			if err != nil {
				return modelReply{}, err
			}
			home, err := config.HomeDir()
			if err == nil {
				err = change(ctx, in, home)
			}
			if err != nil {
				return modelReply{}, err
			}
			return activeModel(home)
		},
	}.command().Command
}

func pullModel(ctx context.Context, in invocation, home string) error {
	name := models.DefaultName
	if len(in.operands) > 0 {
		name = in.operands[0]
	}
	shown := ""
	return models.Pull(ctx, home, name, func(done, total int64) {
		full := strings.Repeat("#", int(barCells*done/max(total, 1)))
		line := fmt.Sprintf("downloading [%-*s] %.1f/%.1f MB", barCells, full, float64(done)/1e6, float64(total)/1e6)
		if in.bar.out != nil && line != shown {
			fmt.Fprint(in.bar.out, eraseLine, line)
			shown, in.bar.drawn = line, true
		}
	})
}

func activeModel(home string) (modelReply, error) {
	model, err := new(models.Current).Get(home)
	if model == nil || err != nil {
		return modelReply{}, err
	}
	return modelReply{true, model.Name(), model.Fingerprint()}, nil
}

func showModel(p *page, reply modelReply) {
	if !reply.Active {
		p.line("No local model. " + pullHint)
		return
	}
	p.field("model", reply.Name)
	p.field("hash", reply.Fingerprint)
}
