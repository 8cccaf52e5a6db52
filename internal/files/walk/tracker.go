package walk

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"sindexer/internal/files/watch"
)

// A watcher misses a few exotic edits, such as one through a hard link made outside the tree after the scan. So
// a call scans in full now and then: seldom enough to cost a thousandth of the time at most.
const (
	minFullScanInterval = time.Minute
	fullScanRarity      = 1000
)

var errWatchingOff = errors.New("watching is off")

// Tracker lists a tree, and then what changes in it. It is not safe for concurrent use.
type Tracker struct {
	root       string
	opts       Options
	newWatcher func() (watch.Watcher, error)

	watcher  watch.Watcher // nil when scanning
	fallback error         // why there is no watcher

	// The state as of the last Changes.
	tree         *folder
	git          *gitState
	files        int64
	rootID       identity
	nextFullScan time.Time
}

// identity tells a folder from another that has taken its path.
type identity struct{ device, inode uint64 }

func identify(location string) identity {
	s, _ := statPath(location, false) // a missing folder gets the zero identity
	return identity{s.device, s.inode}
}

// NewTracker returns a tracker for root, an absolute path with symlinks resolved. It does no I/O.
func NewTracker(root string, opts Options) *Tracker {
	t := &Tracker{root: filepath.Clean(root), opts: opts, newWatcher: watch.New}
	if opts.Exclude != "" {
		t.opts.Exclude = filepath.Clean(opts.Exclude)
	}
	t.Invalidate()
	return t
}

// Changes covers every change that finished before the call began, to the files or to the rules. With a watcher it
// lists only what may differ since the last call, plus the paths in also, which are relative to the root.
// Otherwise, and on the first call or after an error, it lists the whole tree.
func (t *Tracker) Changes(ctx context.Context, also []string) (Listing, error) {
	if err := ctx.Err(); err != nil {
		t.nextFullScan = time.Time{}
		return Listing{}, err
	}
	listing, ok, err := t.update(ctx, also)
	if !ok && err == nil {
		listing, err = t.scanAll(ctx)
	}
	if err != nil {
		_ = t.closeWatcher() // the watches of a half-read tree are not on record
		t.tree = nil
		return Listing{}, err
	}
	return listing, nil
}

// update lists what changed, if that can be told without a full scan.
func (t *Tracker) update(ctx context.Context, also []string) (listing Listing, ok bool, err error) {
	if t.watcher == nil {
		return Listing{}, false, nil
	}
	paths, ok := t.possiblyChanged(also)
	if len(paths) == 0 {
		return Listing{}, ok, nil
	}
	scopes, ok := findScopes(t.tree, paths)
	if !ok {
		return Listing{}, false, nil
	}
	s := &scan{opts: t.opts, git: t.git, root: t.tree, watcher: t.watcher}
	s.files.Store(t.files)
	listing, err = s.update(ctx, scopes)
	t.adopt(s)
	return listing, t.watcher != nil && !s.newHardLink.Load(), err
}

func (t *Tracker) scanAll(ctx context.Context) (Listing, error) {
	start, stale := time.Now(), t.tree
	if t.watcher == nil && t.fallback == nil {
		t.watcher, t.fallback = t.newWatcher()
		stale = nil // its watches ended with their watcher
	}
	t.rootID, t.git = identify(t.root), newGitState(t.git)
	s := &scan{opts: t.opts, git: t.git, root: newRoot(t.root, t.git), watcher: t.watcher}
	if err := s.readAll(ctx, []*folder{s.root}); err != nil {
		return Listing{}, err
	}
	t.git.earlier = nil
	if t.adopt(s); t.watcher != nil {
		stale.unwatch(t.watcher)
	}
	t.nextFullScan = start.Add(max(minFullScanInterval, fullScanRarity*time.Since(start)))
	return Listing{Full: true, Files: t.tree.appendFiles(make([]File, 0, t.files))}, nil
}

// adopt takes over a scan's result, and gives up a watcher that failed during it.
func (t *Tracker) adopt(s *scan) {
	t.tree, t.files = s.root, s.files.Load()
	if cause := s.unwatchable.Load(); cause != nil && t.watcher != nil {
		t.fallback = *cause
		_ = t.closeWatcher() // scanning does not depend on it
	}
}

// Invalidate makes the next Changes a full scan, which also tries again to start a watcher that had failed.
func (t *Tracker) Invalidate() {
	t.nextFullScan, t.fallback = time.Time{}, nil
	if !t.opts.Watch {
		t.fallback = errWatchingOff
	}
}

// Skipped lists what was left out as of the last Changes, sorted by path. A skipped folder stands for all in it.
func (t *Tracker) Skipped() []Skip { return t.skips(func(Skip) bool { return true }, false) }

// LeftOut is Skipped for the entries that keep accepts. It adds the skipped folders of which some files are indexed.
func (t *Tracker) LeftOut(keep func(Skip) bool) []Skip { return t.skips(keep, true) }

func (t *Tracker) skips(keep func(Skip) bool, withPartial bool) (skips []Skip) {
	add := func(skip Skip) {
		if keep(skip) {
			skips = append(skips, skip)
		}
	}
	for f := range t.tree.all() {
		for _, skip := range f.skips {
			add(skip)
		}
		reason := f.closed
		if reason == "" && withPartial && len(f.skips) > 0 {
			reason = f.rules.skipReason
		}
		if reason != "" {
			add(Skip{Path: f.path()[len(t.tree.prefix):], Reason: reason, Origin: f.rules.user.excludedBy, Dir: true})
		}
	}
	slices.SortFunc(skips, func(a, b Skip) int { return strings.Compare(a.Path, b.Path) })
	return skips
}

// Watching reports whether changes are found by a watcher.
func (t *Tracker) Watching() bool { return t.watcher != nil }

// Freshness says how changes are found: "watching", or "scanning" and, in parentheses, why.
func (t *Tracker) Freshness() string {
	switch {
	case t.Watching():
		return "watching"
	case t.fallback != nil:
		return "scanning (" + t.fallback.Error() + ")"
	}
	return "scanning"
}

// Close releases the watcher. Later calls of Changes scan.
func (t *Tracker) Close() error {
	t.opts.Watch = false
	t.Invalidate()
	return t.closeWatcher()
}

func (t *Tracker) closeWatcher() error {
	watcher := t.watcher
	if t.watcher = nil; watcher == nil {
		return nil
	}
	return watcher.Close()
}
