// Package live keeps the index of one root in step with its files, while other processes do the same.
//
// The state is a list of immutable segments, each with its deleted files. Before every answer the index adopts what
// other processes have stored, asks the tracker what has changed, and starts a job for the files that differ.
// Everything that writes is such a job: a first build, an edit, a forced rebuild and a merge all read files from the
// source into new segments, which supersede the older entries for the same paths. A process that does not get the
// store's lock keeps its new segments in memory, and stores them when it does.
package live

import (
	"context"
	"sync"
	"sync/atomic"

	"sindexer/internal/files/source"
	"sindexer/internal/files/walk"
	"sindexer/storage"
)

// Index is the index of one root. It is safe for concurrent use.
type Index struct {
	root   string
	store  *storage.Store
	shared *Shared
	// scans counts the scans of the tree that have begun. A call may reuse any scan that began after the call did.
	scans atomic.Uint64
	large largeFiles

	mu       sync.Mutex
	settings Settings
	tracker  *walk.Tracker
	unlisted []walk.Skip // nil until it is asked for, after each change
	recheck  []string    // paths to look at again, whatever the watcher says
	planned  bool        // every difference that the last scan found has a job
	failure  error       // why the last scan, job or update failed
	closed   bool
	// invalidations counts the times that entries were lost or replaced by another process's. A call that sees it change
	// while it waits must scan the tree again.
	invalidations int

	contents
	snapshot *Snapshot // nil when contents have changed since it was taken

	started int
	jobs    map[*job]struct{}
	claims  map[string]claim
	// missing counts the files that are known to need indexing and that no job of this process has claimed.
	missing int
	// leftToOther says that they are left to another process, for which a call has waited in vain.
	leftToOther bool
	// rebuildCancelled keeps queries from resuming a rebuild that the user has stopped.
	rebuildCancelled bool

	persistence
}

// Open returns the index of root, an absolute path without symlinks, that is kept in store. It reads nothing yet.
func Open(root string, store *storage.Store, shared *Shared) *Index {
	return &Index{
		root: root, store: store, shared: shared, settings: shared.Settings,
		jobs: map[*job]struct{}{}, claims: map[string]claim{},
	}
}

// Root returns the indexed folder.
func (ix *Index) Root() string { return ix.root }

func (ix *Index) reader() source.Reader {
	return source.Reader{
		Root: ix.root, FollowSymlinks: ix.settings.FollowSymlinks, MaxFileSize: ix.settings.FileSizeLimit(),
		OCR: ix.settings.OCR, Home: ix.shared.Home,
	}
}

func (ix *Index) useSettings(settings Settings) {
	if settings != ix.settings {
		ix.settings = settings
		ix.closeTracker()
	}
}

func (ix *Index) closeTracker() {
	if ix.tracker != nil {
		_ = ix.tracker.Close() // it only reads
		ix.tracker = nil
	}
	ix.planned = false
}

// Recheck makes the next call compare these files with the index, whatever their stamps say.
func (ix *Index) Recheck(paths ...string) {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	for _, path := range paths {
		if at, ok := ix.known[path]; ok {
			at.restamp(0)
		}
	}
	ix.recheck = append(ix.recheck, paths...)
}

// Busy reports whether a job is running.
func (ix *Index) Busy() bool {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	return len(ix.jobs) > 0
}

// Wait returns when the jobs that are running have ended, and reports whether they all did their work.
func (ix *Index) Wait() (completed bool) {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	jobs := ix.runningJobs(func(*job) bool { return true })
	return ix.await(context.Background(), jobs, nil) == nil && ix.missing == 0 && !ix.closed
}

// Cancel stops the running jobs, waits until they have stored what they had done, and reports whether there were any.
func (ix *Index) Cancel() bool {
	ix.mu.Lock()
	jobs := ix.runningJobs(func(*job) bool { return true })
	ix.rebuildCancelled = true
	ix.mu.Unlock()
	for _, j := range jobs {
		j.cancel()
	}
	for _, j := range jobs {
		<-j.done
	}
	return len(jobs) > 0
}

// Close stops the jobs and frees the index. Snapshots stay valid until they are released.
func (ix *Index) Close() {
	ix.mu.Lock()
	ix.closed = true
	ix.mu.Unlock()
	ix.Cancel()

	ix.mu.Lock()
	defer ix.mu.Unlock()
	ix.closeTracker()
	ix.dropSnapshot()
	release(ix.parts)
	ix.contents = contents{}
}

// Unstored reports whether the index has contents, or is about to have, that its store lacks.
func (ix *Index) Unstored() bool {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	return len(ix.jobs) > 0 || ix.unsaved && len(ix.parts) > 0
}
