package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"sindexer/internal/render"
	"sindexer/pipeline"
	"sindexer/server"
)

// indexReply is the tool's reply, with the field that the Rust sindexer's command line adds.
type indexReply struct {
	server.IndexReply
	LexicalOnly bool `json:"lexical_only"`
}

func indexVerb() *cobra.Command {
	var options pipeline.IndexOptions
	command := indexingCommand("Indexed", &options, verb[indexReply]{
		use:     "index PATH",
		short:   "Index a folder, or bring its index up to date",
		example: "  sindexer index .\n  CHUNK_SIZE=1024 sindexer index ~/src/linux --force",
	})
	command.Flags().BoolVar(&options.Force, "force", false, "read every file again")
	return command
}

func updateVerb() *cobra.Command {
	return indexingCommand("Updated", new(pipeline.IndexOptions), verb[indexReply]{
		use:     "update PATH",
		short:   "Index the files that changed",
		example: "  sindexer update .\n  sindexer update . --files src/main.go,docs",
	})
}

// indexingCommand completes index and update, which differ in the word that reports success.
func indexingCommand(done string, options *pipeline.IndexOptions, v verb[indexReply]) *cobra.Command {
	v.run = func(ctx context.Context, in invocation) (indexReply, error) {
		options.Progress = in.bar.draw
		result, err := in.engine.Index(ctx, in.path, *options)
		return indexReply{server.NewIndexReply(done, result), result.Model == ""}, err
	}
	v.show = func(p *page, reply indexReply) {
		p.line(fmt.Sprintf("%s %s: %s read, %d removed, %s.", done, reply.Path,
			render.Count(reply.FilesIndexed, "file"), reply.FilesRemoved, render.Count(reply.ChunksCreated, "chunk")))
		if reply.FilesShared > 0 {
			p.line(fmt.Sprintf("Took %s from the index of another checkout.", render.Count(reply.FilesShared, "file")))
		}
		if reply.VectorsCreated > 0 {
			p.line(fmt.Sprintf("Added %s of %s.", render.Count(reply.VectorsCreated, "vector"), reply.Model))
		}
		if reply.LexicalOnly && done == "Indexed" && len(reply.Warnings) == 0 {
			p.line(pullHint)
		}
		p.warnings(reply.Warnings)
	}
	v.verdict = func(reply indexReply) error {
		if reply.Unfinished {
			return errors.New("the vectors are not complete; mend the cause and run it again, which keeps what is done")
		}
		return nil
	}
	command := v.command().Command
	command.Flags().BoolVar(&options.Graph, "graph", false, "also store the code graph now, and not when refs or overview first needs it")
	command.Flags().StringSliceVar(&options.Files, "files", nil, "index only these `paths`, relative to PATH or absolute")
	return command
}

func clearVerb() *cobra.Command {
	return verb[server.ClearReply]{
		use:     "clear PATH",
		short:   "Delete the index of a folder",
		example: "  sindexer clear ~/src/old-project",
		run: func(ctx context.Context, in invocation) (server.ClearReply, error) {
			return server.Clear(ctx, in.engine, in.path)
		},
		show: func(p *page, reply server.ClearReply) { p.line(reply.Message) },
	}.command().Command
}
