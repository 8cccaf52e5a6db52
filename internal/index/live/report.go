package live

import (
	"context"
	"slices"

	"sindexer/internal/files/walk"
)

// Report describes an index without changing it.
type Report struct {
	// Snapshot is what the index holds. The caller releases it.
	Snapshot *Snapshot
	// Working says that this process or another is indexing.
	Working bool
	// Missing counts the files that are still to be indexed. Progress is that of this process's jobs.
	Missing  int
	Progress Progress
	// Failure is why the last work failed, Unsaved why the index is held in memory, and Problem why part of the store
	// is not used.
	Failure, Unsaved, Problem error
	Freshness                 string
	Skipped                   []walk.Skip
	// Stale, Absent and Orphaned are the files that differ from the index, that it lacks, and that only it has.
	Stale, Absent, Orphaned []string
}

// Report describes the index, and with drift compares it with the files.
func (ix *Index) Report(ctx context.Context, drift bool) (Report, error) {
	ix.mu.Lock()
	r, suspects, err := ix.report(ctx, drift)
	ix.mu.Unlock()
	if err != nil {
		return r, err
	}
	reader := r.Snapshot.Reader
	for _, t := range suspects {
		if !reader.Holds(t.Path, t.indexed) {
			r.Stale = append(r.Stale, t.Path)
		}
	}
	return r, nil
}

// report does the part of Report that needs the mutex. It also returns the files whose content must be read to tell whether they changed.
func (ix *Index) report(ctx context.Context, drift bool) (r Report, suspects []task, err error) {
	if ix.closed {
		return r, nil, ErrClosed
	}
	wasLocked := ix.store.Locked() // a writer may finish while its previous manifest is being read
	ix.adopt()
	jobs := ix.runningJobs(func(j *job) bool { return j.purpose != tidy })
	r = Report{Missing: ix.outstanding(), Progress: progressOf(jobs), Failure: ix.failure, Problem: ix.problem}
	r.Working = len(jobs) > 0 || r.Missing > 0 && ix.lock == nil && (wasLocked || ix.store.Locked())
	if ix.unsaved {
		r.Unsaved = ix.saveFailure
	}
	if ix.tracker != nil {
		r.Freshness = ix.tracker.Freshness()
	}
	switch {
	case len(jobs) > 0 && !drift && ix.tracker != nil: // a client that polls must not slow the work down
		r.Skipped = ix.tracker.Skipped()
	case r.Failure == nil && !drift && ix.planned && ix.tracker != nil && ix.tracker.Watching():
		listing, err := ix.list(context.WithoutCancel(ctx)) // cut short, it would lose the watcher
		if err != nil {
			return r, nil, err
		}
		ix.rescanLater(listing)
		r.Skipped = ix.tracker.Skipped()
	case r.Failure == nil || drift:
		// The index's own tracker reports each change once, and that is for the next query.
		tracker := walk.NewTracker(ix.root, ix.shared.WalkOptions(ix.settings))
		defer tracker.Close()
		listing, err := tracker.Changes(ctx, nil)
		if err != nil {
			return r, nil, ix.explain(err)
		}
		r.Skipped = tracker.Skipped()
		if drift {
			suspects = ix.findDrift(listing, &r)
		}
	}
	r.Snapshot, err = ix.takeSnapshot()
	return r, suspects, err
}

func (ix *Index) findDrift(listing walk.Listing, r *Report) (suspects []task) {
	for _, file := range listing.Files {
		if at, known := ix.known[file.Path]; !known {
			r.Absent = append(r.Absent, file.Path)
		} else if file.Stamp == 0 || file.Stamp != at.stamp() {
			suspects = append(suspects, task{file, at.file().Hash})
		}
	}
	for _, file := range ix.findGone(listing) {
		if _, known := ix.known[file]; known {
			r.Orphaned = append(r.Orphaned, file)
		}
	}
	return suspects
}

// Unlisted returns what was too large or unreadable when the index last looked, and so has no entry. The list is shared.
func (ix *Index) Unlisted() []walk.Skip {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	if ix.unlisted == nil && ix.tracker != nil {
		ix.unlisted = []walk.Skip{}
		for _, skip := range ix.tracker.Skipped() {
			if skip.Reason == walk.TooLarge || skip.Reason == walk.Unreadable {
				ix.unlisted = append(ix.unlisted, skip)
			}
		}
	}
	return slices.Clip(ix.unlisted)
}

// Oversize returns the unlisted files that are too large.
func (ix *Index) Oversize() []walk.Skip {
	return slices.DeleteFunc(slices.Clone(ix.Unlisted()), func(skip walk.Skip) bool { return skip.Reason != walk.TooLarge })
}

// Failure returns why the last work failed, or nil.
func (ix *Index) Failure() error {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	return ix.failure
}
