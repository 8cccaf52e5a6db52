package pipeline

import (
	"context"

	"sindexer/pipeline/live"
)

// Index builds or updates the index of exactly that folder, stores it, and gives it the engine's settings.
// Searching does not need it.
func (e *Engine) Index(ctx context.Context, path string, options IndexOptions) (IndexResult, error) {
	f, err := resolveFolder(path)
	if err != nil {
		return IndexResult{}, err
	}
	request := live.Request{Force: options.Force, Progress: options.Progress}
	for _, file := range options.Files {
		below, err := f.locate(file)
		if err != nil {
			return IndexResult{}, err
		}
		request.Only = append(request.Only, below)
	}
	e.dropAbandoned(ctx)
	index, err := e.open(f.dir)
	if err != nil {
		return IndexResult{}, err
	}
	outcome, err := index.Update(ctx, request)
	result := IndexResult{
		Path: f.given, FilesIndexed: outcome.Indexed, ChunksCreated: outcome.Chunks, FilesRemoved: outcome.Removed,
		Background: outcome.Background, Warnings: append([]string{}, e.config.Notices...),
	}
	if outcome.Cancelled {
		result.Warnings = append(result.Warnings, "cancelled; the next search or update goes on from here")
	}
	for _, path := range outcome.Unmatched {
		result.Warnings = append(result.Warnings, "nothing to index at "+path+": it is missing or skipped")
	}
	return result, err
}

// Cancel stops this engine's indexing for a folder, keeping what is done, and reports whether there was any.
func (e *Engine) Cancel(path string) (stopped bool, err error) {
	f, err := nameFolder(path)
	if err != nil {
		return false, err
	}
	root, _ := e.rootFor(f.dir)
	index := e.opened(root)
	return index != nil && index.Cancel(), nil
}
