// Package admin builds, describes, checks and deletes indexes on request.
package admin

import (
	"context"
	"fmt"
	"time"

	"sindexer/internal/index/live"
	"sindexer/internal/roots"
	"sindexer/internal/semantic"
	"sindexer/internal/semantic/vectors"
)

// Index builds or updates the index of exactly that folder, stores it, and gives it the settings that the engine has.
// It is the one call that lets the folder's text, or that of the files named, go to the engine's outside services.
// Searching does not need it.
func Index(ctx context.Context, registry *roots.Registry, path string, options IndexOptions) (IndexResult, error) {
	f, err := registry.ResolveFolder(path)
	if err == nil {
		err = registry.AdmitAsRoot(f)
	}
	if err != nil {
		return IndexResult{}, err
	}
	request := live.Request{Force: options.Force, Settings: registry.Config.NextSettings}
	if options.Progress != nil {
		request.Progress = func(p live.Progress) {
			options.Progress(Progress{Files: p.Files, TotalFiles: p.TotalFiles, Chunks: p.Chunks})
		}
	}
	for _, file := range options.Files {
		below, err := f.Locate(file)
		if err != nil {
			return IndexResult{}, err
		}
		request.Only = append(request.Only, below)
	}
	defer registry.DropAbandoned(ctx)
	index, err := registry.OpenRoot(f.Dir)
	if err != nil {
		return IndexResult{}, err
	}
	patient, stop := registry.Shared.WithPatience(ctx)
	defer stop()
	outcome, err := index.Update(ctx, request)
	if err == nil {
		err = registry.Semantic.GiveConsent(patient, f.Dir, request.Only)
	}
	result := IndexResult{
		Path: f.Given, FilesIndexed: outcome.Indexed, ChunksCreated: outcome.Chunks, FilesRemoved: outcome.Removed, FilesShared: outcome.Borrowed,
		Background: outcome.Background, Cancelled: outcome.Cancelled, Warnings: append([]string{}, registry.Config.Notices...),
	}
	for _, path := range outcome.Unmatched {
		result.Warnings = append(result.Warnings, "nothing to index at "+path+": it is missing or skipped")
	}
	if err != nil || outcome.Cancelled {
		return result, err
	}
	if options.Force && len(request.Only) == 0 {
		index.Facts.Forget(patient)
	}
	if options.Graph && !result.Background {
		if result.Background, err = storeFacts(patient, index, len(request.Only) == 0); err != nil {
			return result, err
		}
	}
	registry.FollowWithFacts(index, nil)
	registry.FollowWithHistory(patient, index)
	indexVectors(patient, index, options, &result)
	return result, ctx.Err()
}

// storeFacts waits for the facts of an index's code, and reports whether ctx ended first.
func storeFacts(ctx context.Context, index *roots.Root, whole bool) (unfinished bool, err error) {
	snapshot, err := index.Snapshot()
	if err != nil {
		return false, err
	}
	defer snapshot.Release()
	table, err := index.Facts.Table(ctx, snapshot, whole)
	if err != nil {
		return false, err
	}
	table.Release()
	return table.Missing() > 0 && ctx.Err() != nil, nil
}

// indexVectors has the vectors follow an update. Their trouble is a warning, since keyword search works without them.
func indexVectors(ctx context.Context, index *roots.Root, options IndexOptions, result *IndexResult) {
	b, notices, err := index.Vectors.Backend()
	result.Warnings = append(result.Warnings, notices...)
	if b != nil {
		result.Model = b.Model.Name()
	}
	switch {
	case b == nil:
	case result.Background:
		index.Vectors.FollowBuild()
	default:
		err = awaitVectors(ctx, index, b, options.Progress, result)
	}
	if err != nil {
		result.Unfinished = true
		result.Warnings = append(result.Warnings, "vectors are behind, but keyword search works: "+err.Error())
	}
}

func awaitVectors(ctx context.Context, index *roots.Root, b *semantic.Backend, report func(Progress), result *IndexResult) error {
	snapshot, err := index.Snapshot()
	if err != nil {
		return err
	}
	defer snapshot.Release()
	before, _ := b.Coverage(snapshot, vectors.StoredOnly) // the audit reports the same failure
	done := make(chan error)
	go func() { done <- b.Audit(ctx, snapshot) }()
	for tick := time.Tick(250 * time.Millisecond); ; {
		select {
		case err := <-done:
			result.Background = b.Busy()
			coverage, _ := b.Coverage(snapshot, vectors.StoredOnly)
			result.VectorsCreated = max(coverage.Covered-before.Covered, 0)
			if err == nil && coverage.Missing > 0 && !result.Background {
				result.Cancelled = true
				err = fmt.Errorf("stopped with %d chunks left; the next search or update goes on from here", coverage.Missing)
			}
			return err
		case <-tick:
		}
		if report == nil {
			continue
		}
		if coverage, err := b.Coverage(snapshot, vectors.StoredOnly); err == nil {
			report(Progress{
				Files: result.FilesIndexed, TotalFiles: result.FilesIndexed, Chunks: result.ChunksCreated,
				Vectors: coverage.Covered, TotalVectors: coverage.Covered + coverage.Missing,
			})
		}
	}
}

// Cancel stops this engine's indexing for a folder, keeping what is done, and reports whether there was any.
func Cancel(registry *roots.Registry, path string) (stopped bool, err error) {
	f, err := registry.NameFolder(path)
	if err != nil {
		return false, err
	}
	root, _ := registry.RootFor(f.Dir)
	index := registry.Opened(root)
	if index == nil {
		return false, nil
	}
	stopped = index.Cancel()
	index.Facts.Cancel()
	if b := index.Vectors.Peek(); b != nil && b.Cancel() {
		stopped = true
	}
	return stopped, nil
}

// Progress is how far a run of indexing has come.
type Progress struct {
	Files, TotalFiles, Chunks int
	// Vectors follow once the files are done, if there is a model.
	Vectors, TotalVectors int
}

// IndexResult is the outcome of Engine.Index. The counts cover this run only.
type IndexResult struct {
	Path          string `json:"path"`
	FilesIndexed  int    `json:"files_indexed"`
	ChunksCreated int    `json:"chunks_created"`
	FilesRemoved  int    `json:"files_removed"`
	// FilesShared counts those of FilesIndexed that needed no parsing, since the index of another checkout had them.
	FilesShared int `json:"files_shared,omitempty"`
	// Model is the name of the model that gives the vectors, or empty if search is by keyword only.
	Model string `json:"model,omitempty"`
	// VectorsCreated counts the chunks that got a vector in this run.
	VectorsCreated int `json:"vectors_created,omitempty"`
	// Background is set when the work outlasted Config.Patience and goes on.
	Background bool `json:"background"`
	// Unfinished is set when a failure left chunks without vectors, or Milvus without them. Warnings gives the cause.
	Unfinished bool `json:"unfinished,omitempty"`
	// Cancelled is set when Engine.Cancel stopped the work. What was done is kept.
	Cancelled bool     `json:"cancelled"`
	Warnings  []string `json:"warnings"`
}

// IndexOptions adjust Engine.Index.
type IndexOptions struct {
	// Force reads every file again. The old index answers until the new one is ready.
	Force bool
	// Files limits the run to these files or folders, relative to the root or absolute.
	Files []string
	// Graph also stores the code graph, which otherwise waits for the first call that needs it.
	Graph bool
	// Progress, if set, is called from the calling goroutine several times a second.
	Progress func(Progress)
}
