package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"

	"sindexer/internal/files/walk"
	"sindexer/storage"
)

// Progress counts the files that jobs have dealt with, those they have in all, and the chunks made.
type Progress struct{ Files, TotalFiles, Chunks int }

// Request says what [Index.Update] is to do.
type Request struct {
	// Force reads the files again even if they have not changed.
	Force bool
	// Only, if set, limits the update to these files and folders.
	Only     []string
	Progress func(Progress)
	// Settings, if set, returns the settings that replace the stored ones.
	Settings func(stored Settings) Settings
}

// Outcome is what an update did.
type Outcome struct {
	Indexed, Chunks, Removed int
	// Borrowed counts those of the indexed files that were taken from another index.
	Borrowed int
	// Background says that the work goes on, and Cancelled that it was stopped.
	Background, Cancelled bool
	// Unmatched lists the paths of Request.Only that hold nothing to index or to remove.
	Unmatched []string
}

// Update gives the index the request's settings, brings it in step with the files, and stores it.
func (ix *Index) Update(ctx context.Context, request Request) (Outcome, error) {
	patient, stop := ix.shared.WithPatience(ctx)
	defer stop()
	ix.mu.Lock()
	defer ix.mu.Unlock()

	err := ix.acquire()
	if errors.Is(err, storage.ErrBusy) {
		waited := cmp.Or(ix.queueForLock(patient), err)
		if err = ix.acquire(); errors.Is(err, storage.ErrBusy) {
			return Outcome{}, cmp.Or(ctx.Err(), fmt.Errorf("%w (searches work meanwhile)", waited))
		}
	}
	var outcome Outcome
	if err == nil {
		outcome, err = ix.startUpdate(ctx, request)
	}
	if err != nil {
		return outcome, ix.fail(ctx, err)
	}

	jobs := ix.runningJobs(func(j *job) bool { return j.purpose != tidy })
	var tick func()
	if request.Progress != nil {
		tick = func() { request.Progress(progressOf(jobs)) }
	}
	if err := errors.Join(ix.await(patient, jobs, tick), ctx.Err()); err != nil {
		return outcome, err
	}
	for _, j := range jobs {
		_, running := ix.jobs[j]
		outcome.Indexed += int(j.indexed.Load())
		outcome.Borrowed += int(j.borrowed.Load())
		outcome.Chunks += int(j.chunks.Load())
		outcome.Background = outcome.Background || running
		outcome.Cancelled = outcome.Cancelled || j.stopped
	}
	// A merge reads files again, which is safe only if all of them have just been looked at.
	if !outcome.Background && !outcome.Cancelled && len(request.Only) == 0 {
		if upkeep := ix.maintain(false); upkeep != nil {
			_ = ix.await(patient, []*job{upkeep}, nil) // the index is right without it
		}
	}
	if ix.closed {
		return outcome, ErrClosed
	}
	if ix.cannotSave() {
		return outcome, ix.fail(ctx, ix.saveFailure)
	}
	return outcome, nil
}

// startUpdate does, under the lock, the part of an update that comes before waiting for its jobs.
func (ix *Index) startUpdate(ctx context.Context, request Request) (outcome Outcome, err error) {
	defer ix.unlock()
	ix.adopt()
	settings, everything := ix.settings, len(request.Only) == 0
	if request.Settings != nil {
		settings = request.Settings(ix.settings)
	}
	if request.Force && everything || !settings.chunksLike(ix.settings) {
		for _, p := range ix.parts {
			p.outdated, ix.unsaved = true, true
		}
	}
	if settings != ix.settings {
		ix.useSettings(settings)
		ix.dropSnapshot()
		ix.identitySaved, ix.unsaved = false, true
	}
	listing, p, err := ix.planUpdate(ctx, request)
	if err != nil {
		return outcome, err
	}
	ix.markPlanned()
	if !everything {
		ix.postponeOutside(p, scopesOf(request.Only))
		listing = restrict(listing, request.Only)
		p = ix.compare(listing, request.Force)
		outcome.Unmatched = unmatched(listing, p.gone)
	}
	p.afresh = request.Force
	ix.execute(p)
	if everything {
		ix.rebuildOutdated()
	}
	outcome.Removed = len(p.gone)
	return outcome, nil
}

// planUpdate uses the watcher's changes if there are any. Otherwise it scans in full, as the watcher may have missed one.
func (ix *Index) planUpdate(ctx context.Context, request Request) (walk.Listing, plan, error) {
	ix.planned = ix.planned && !request.Force
	ix.recheck = append(ix.recheck, request.Only...)
	for ; ; ix.planned = false {
		listing, err := ix.list(ctx)
		if err != nil {
			return listing, plan{}, err
		}
		if p := ix.compare(listing, false); listing.Full || len(request.Only) > 0 || !p.empty() {
			return listing, p, nil
		}
	}
}

// postponeOutside leaves the part of a plan that lies outside some scopes for the next call.
func (ix *Index) postponeOutside(p plan, wanted scopes) {
	for _, t := range p.tasks {
		if !wanted.hold(t.Path) {
			if ix.recheck = append(ix.recheck, t.Path); t.indexed == 0 {
				ix.missing++
			}
		}
	}
	ix.recheck = append(ix.recheck, slices.DeleteFunc(p.gone, wanted.hold)...)
}

// unmatched returns the scopes of a listing that hold none of its files and none of those that are gone.
func unmatched(listing walk.Listing, gone []string) []string {
	matched := scopes{}
	mark := func(file string) {
		for !matched[file] {
			matched[file] = true
			file = path.Dir(file)
		}
	}
	for _, file := range listing.Files {
		mark(file.Path)
	}
	for _, file := range gone {
		mark(file)
	}
	return slices.DeleteFunc(slices.Clone(listing.Scopes), func(scope string) bool { return matched[scope] })
}
