package server

import (
	"context"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"sindexer/pipeline"
)

// IndexReply is the reply of index_codebase and update_index.
type IndexReply struct {
	Success bool   `json:"success"`
	Message string `json:"message"`
	pipeline.IndexResult
}

// NewIndexReply words the outcome of a run. The verb is "Indexed" or "Updated".
func NewIndexReply(verb string, result pipeline.IndexResult) IndexReply {
	message := verb + " " + result.Path
	if result.Background {
		message = "Indexing " + result.Path + " goes on in the background; search_code covers what is done, " +
			"and get_indexing_status shows progress"
	}
	if result.Cancelled {
		message = "Indexing " + result.Path + " was cancelled; what is done is kept, and the next search or update goes on from there"
	}
	// A warning may be the reason why nothing was indexed.
	if !result.Background && !result.Cancelled && result.FilesIndexed+result.FilesRemoved+result.VectorsCreated+len(result.Warnings) == 0 {
		result.Warnings = []string{"already up to date"}
	}
	if len(result.Warnings) > 0 {
		message += " (" + strings.Join(result.Warnings, "; ") + ")"
	}
	if result.Model == "" {
		message += " (lexical only; set EMBEDDING_URL for semantic search)"
	}
	return IndexReply{Success: !result.Cancelled && !result.Unfinished, Message: message, IndexResult: result}
}

type indexInput struct {
	path    string
	options pipeline.IndexOptions
}

func (in *indexInput) filesArgument() argument {
	return argument{name: "files", help: "Only these", into: &in.options.Files}
}

func indexTool() definition {
	return tool[indexInput, IndexReply]{
		name:        "index_codebase",
		description: fmt.Sprintf("Index a folder, when search_code asks for it. After %.0f s the work goes on in the background.", patience.Seconds()),
		effect:      builds,
		arguments: func(in *indexInput) []argument {
			force := argument{name: "force", help: "Rebuild", into: &in.options.Force}
			return []argument{pathArgument(&in.path), force, in.filesArgument()}
		},
		run: indexRunner("Indexed"),
	}
}

func updateTool() definition {
	return tool[indexInput, IndexReply]{
		name:        "update_index",
		description: "Index changed files now. Searches do this by themselves.",
		effect:      builds,
		arguments:   func(in *indexInput) []argument { return []argument{pathArgument(&in.path), in.filesArgument()} },
		run:         indexRunner("Updated"),
	}
}

func indexRunner(verb string) func(context.Context, call, *indexInput) (IndexReply, error) {
	return func(ctx context.Context, c call, in *indexInput) (IndexReply, error) {
		in.options.Progress = c.progressNotifier(ctx)
		result, err := c.engine.Index(ctx, in.path, in.options)
		return NewIndexReply(verb, result), err
	}
}

// progressNotifier returns nil unless the client asked for progress.
func (c call) progressNotifier(ctx context.Context) func(pipeline.Progress) {
	if c.progressToken == nil {
		return nil
	}
	reported := -1
	return func(p pipeline.Progress) {
		done := p.Files + p.Vectors
		if done <= reported { // the protocol wants every notification to show an increase
			return
		}
		reported = done
		// A failed write ends the connection by itself.
		_ = c.notify(ctx, &mcp.ProgressNotificationParams{
			ProgressToken: c.progressToken,
			Progress:      float64(done),
			Total:         float64(p.TotalFiles + p.TotalVectors),
			Message:       fmt.Sprintf("%d files, %d chunks, %d vectors", p.Files, p.Chunks, p.Vectors),
		})
	}
}

func cancelTool() definition {
	return tool[string, plainText]{
		name:        "cancel_indexing",
		description: "Stop indexing a folder, keeping what is done.",
		effect:      writes,
		arguments:   onlyPath,
		run: func(_ context.Context, c call, path *string) (plainText, error) {
			stopped, err := c.engine.Cancel(*path)
			if !stopped {
				return plainText("This server is not indexing " + *path + "."), err
			}
			return plainText("Stopped indexing " + *path + ". What is done is kept; index_codebase resumes."), err
		},
	}
}

// ClearReply is the reply of clear_index.
type ClearReply struct {
	Success  bool     `json:"success"`
	Message  string   `json:"message"`
	Path     string   `json:"path"`
	Warnings []string `json:"warnings,omitempty"`
}

// Clear deletes the index of a folder. It succeeds if there was none.
func Clear(ctx context.Context, engine *pipeline.Engine, path string) (ClearReply, error) {
	if err := engine.Clear(ctx, path); err != nil {
		return ClearReply{Path: path}, err
	}
	return ClearReply{Success: true, Message: "Cleared index for " + path, Path: path}, nil
}

func clearTool() definition {
	return tool[string, ClearReply]{
		name:        "clear_index",
		description: "Delete a folder's index. Its files are untouched.",
		effect:      deletes,
		arguments:   onlyPath,
		run: func(ctx context.Context, c call, path *string) (ClearReply, error) {
			return Clear(ctx, c.engine, *path)
		},
	}
}

func onlyPath(path *string) []argument { return []argument{pathArgument(path)} }
