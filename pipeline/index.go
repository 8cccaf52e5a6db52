package pipeline

import (
	"context"
	"fmt"
	"time"

	"sindexer/internal/index/live"
	"sindexer/internal/semantic/vectors"
)

// Index builds or updates the index of exactly that folder, stores it, and gives it the settings that the engine has.
// It is the one call that lets the folder's text, or that of the files named, go to the engine's outside services.
// Searching does not need it.
func (e *Engine) Index(ctx context.Context, path string, options IndexOptions) (_ IndexResult, err error) {
	defer shorten(&err)
	f, err := e.resolveFolder(path)
	if err == nil {
		err = e.admitAsRoot(f)
	}
	if err != nil {
		return IndexResult{}, err
	}
	request := live.Request{Force: options.Force, Settings: e.config.nextSettings}
	if options.Progress != nil {
		request.Progress = func(p live.Progress) {
			options.Progress(Progress{Files: p.Files, TotalFiles: p.TotalFiles, Chunks: p.Chunks})
		}
	}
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
	patient, stop := e.shared.WithPatience(ctx)
	defer stop()
	outcome, err := index.Update(ctx, request)
	if err == nil {
		err = e.giveConsent(patient, f.dir, request.Only)
	}
	result := IndexResult{
		Path: f.given, FilesIndexed: outcome.Indexed, ChunksCreated: outcome.Chunks, FilesRemoved: outcome.Removed,
		Background: outcome.Background, Cancelled: outcome.Cancelled, Warnings: append([]string{}, e.config.Notices...),
	}
	for _, path := range outcome.Unmatched {
		result.Warnings = append(result.Warnings, "nothing to index at "+path+": it is missing or skipped")
	}
	if err != nil || outcome.Cancelled {
		return result, err
	}
	e.indexVectors(patient, index, options, &result)
	return result, ctx.Err()
}

// indexVectors has the vectors follow an update. Their trouble is a warning, since keyword search works without them.
func (e *Engine) indexVectors(ctx context.Context, index *openIndex, options IndexOptions, result *IndexResult) {
	b, notices, err := e.backendOf(index)
	result.Warnings = append(result.Warnings, notices...)
	if b != nil {
		result.Model = b.Model.Name()
	}
	switch {
	case b == nil:
	case result.Background:
		index.handovers.Add(1)
		go func() {
			defer index.handovers.Add(-1)
			if index.Wait() {
				e.resumeVectors(index)
			}
		}()
	default:
		err = awaitVectors(ctx, index, b, options.Progress, result)
	}
	if err != nil {
		result.Warnings = append(result.Warnings, "vectors are behind, but keyword search works: "+err.Error())
	}
}

func awaitVectors(ctx context.Context, index *openIndex, b *backend, report func(Progress), result *IndexResult) error {
	snapshot, err := index.Snapshot()
	if err != nil {
		return err
	}
	defer snapshot.Release()
	before, _ := b.Coverage(snapshot, vectors.Look) // the audit meets the fault too
	done := make(chan error)
	go func() { done <- b.Audit(ctx, snapshot) }()
	for tick := time.Tick(250 * time.Millisecond); ; {
		select {
		case err := <-done:
			result.Background = b.Busy()
			coverage, _ := b.Coverage(snapshot, vectors.Look)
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
		if coverage, err := b.Coverage(snapshot, vectors.Look); err == nil {
			report(Progress{
				Files: result.FilesIndexed, TotalFiles: result.FilesIndexed, Chunks: result.ChunksCreated,
				Vectors: coverage.Covered, TotalVectors: coverage.Covered + coverage.Missing,
			})
		}
	}
}

// Cancel stops this engine's indexing for a folder, keeping what is done, and reports whether there was any.
func (e *Engine) Cancel(path string) (stopped bool, err error) {
	defer shorten(&err)
	f, err := e.nameFolder(path)
	if err != nil {
		return false, err
	}
	root, _ := e.rootFor(f.dir)
	index := e.opened(root)
	if index == nil {
		return false, nil
	}
	stopped = index.Cancel()
	if b := index.backend.peek(); b != nil && b.Cancel() {
		stopped = true
	}
	return stopped, nil
}
