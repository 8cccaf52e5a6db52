package live

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"sindexer/internal/files/source"
	"sindexer/internal/files/walk"
	"sindexer/internal/index/segment"
)

// plan is what must be done to make the index match a listing.
type plan struct {
	tasks  []task
	weight int64
	gone   []string
	// afresh says that nothing is to be taken from another index.
	afresh bool
}

// task is a file to read.
type task struct {
	walk.File
	// indexed, if set, is the hash of the content that the index has: if that is still so, only the stamp is new.
	indexed uint64
}

// claim names the job whose version of a file is the one to keep. A later plan takes a claim over, or drops it if the file
// is gone. Earlier jobs, on which calls may be waiting, can still publish the path, but only in order:
// a slow one cannot bring back old content.
type claim struct {
	job   *job
	stamp uint64
	// oldest is the serial number of the first job that may still publish.
	oldest int
}

func (p *plan) add(t task) {
	p.tasks = append(p.tasks, t)
	p.weight += weightOf(t.Size)
}

func (p *plan) empty() bool { return len(p.tasks) == 0 && len(p.gone) == 0 }

// scopes is a set of files and folders.
type scopes map[string]bool

func scopesOf(paths []string) scopes {
	set := make(scopes, len(paths))
	for _, p := range paths {
		set[p] = true
	}
	return set
}

// hold reports whether a file is, or lies in, one of the scopes.
func (s scopes) hold(file string) bool {
	for end := len(file); end > 0; end = strings.LastIndexByte(file[:end], '/') {
		if s[file[:end]] {
			return true
		}
	}
	return s["."]
}

// list asks the tracker what may have changed.
func (ix *Index) list(ctx context.Context) (walk.Listing, error) {
	if ix.tracker == nil {
		options := ix.shared.WalkOptions(ix.settings)
		options.Watch = ix.shared.Watch
		ix.tracker = walk.NewTracker(ix.root, options)
	} else if !ix.planned {
		ix.tracker.Invalidate()
	}
	ix.scans.Add(1)
	ix.planned = false
	began := time.Now()
	listing, err := ix.tracker.Changes(ctx, ix.recheck)
	ix.logListing(began, listing)
	if ix.recheck = nil; listing.Full || len(listing.Scopes) > 0 {
		ix.unlisted = nil
	}
	return listing, ix.explain(err)
}

func (ix *Index) explain(err error) error {
	if errors.Is(err, walk.ErrTooManyFiles) {
		return fmt.Errorf("%s has more than %d files to index; name a folder inside it, or list what to leave out in .contextignore",
			ix.root, MaxFiles)
	}
	return err
}

// restrict narrows a listing that covers these files and folders to just them.
func restrict(listing walk.Listing, paths []string) walk.Listing {
	wanted := scopesOf(paths)
	files := slices.DeleteFunc(slices.Clone(listing.Files), func(f walk.File) bool { return !wanted.hold(f.Path) })
	return walk.Listing{Scopes: paths, Files: files}
}

// compare finds where a listing differs from the index and from what running jobs are about to add to it.
// With reread, every listed file counts as different.
func (ix *Index) compare(listing walk.Listing, reread bool) (p plan) {
	held := 0
	for _, file := range listing.Files {
		at, known := ix.known[file.Path]
		if known {
			held++
		}
		reread := reread || known && ix.crossesLimit(at.file(), file.Size)
		sure := file.Stamp != 0 && !reread
		c, claimed := ix.claims[file.Path]
		switch {
		case sure && claimed && c.stamp == file.Stamp && c.job.purpose == catchUp && c.job.ctx.Err() == nil:
		case sure && known && at.stamp() == file.Stamp && (!claimed || c.stamp == file.Stamp):
		case known && !at.outdated && !reread && at.file().Skip != walk.Unreadable:
			p.add(task{file, at.file().Hash})
		default:
			p.add(task{File: file})
		}
	}
	if !listing.Full || held < len(ix.known) || len(ix.claims) > 0 {
		p.gone = ix.findGone(listing)
	}
	return p
}

// crossesLimit reports whether a change of the size limit has put a file of code on its other side.
func (ix *Index) crossesLimit(file *segment.File, size int64) bool {
	if size <= ix.settings.FileSizeLimit() {
		return file.Summarized
	}
	return file.Chunks > 0 && source.IsCode(file.Path)
}

// findGone returns the known and claimed files that a listing covers but does not list.
func (ix *Index) findGone(listing walk.Listing) (gone []string) {
	listed := make(map[string]bool, len(listing.Files))
	for _, file := range listing.Files {
		listed[file.Path] = true
	}
	// A scope that was a file and still is one holds nothing else, which spares a save the pass over all files.
	open := scopes{}
	for _, scope := range listing.Scopes {
		if _, known := ix.known[scope]; !known || !listed[scope] {
			open[scope] = true
		}
	}
	if !listing.Full && len(open) == 0 {
		return nil
	}
	hold := open.hold
	if len(open) <= 8 { // as when an editor saves through a temporary file
		few := slices.Collect(maps.Keys(open))
		hold = func(file string) bool {
			return slices.ContainsFunc(few, func(scope string) bool {
				return scope == "." || strings.HasPrefix(file, scope) && (len(file) == len(scope) || file[len(scope)] == '/')
			})
		}
	}
	covered := func(file string) bool { return (listing.Full || hold(file)) && !listed[file] }
	for file := range ix.known {
		if covered(file) {
			gone = append(gone, file)
		}
	}
	for file := range ix.claims {
		if _, known := ix.known[file]; !known && covered(file) {
			gone = append(gone, file)
		}
	}
	return gone
}

// execute removes the files that are gone, and starts a job for the others.
func (ix *Index) execute(p plan) {
	for _, file := range p.gone {
		ix.remove(file)
		ix.unclaim(file)
	}
	if len(p.gone) > 0 {
		ix.changed()
	}
	if p.weight > heavyWeight { // it would have to wait for a large merge, which can as well be done later
		for _, j := range ix.runningJobs(func(j *job) bool { return j.purpose == tidy }) {
			j.cancel()
		}
	}
	if len(p.tasks) > 0 {
		ix.start(p, catchUp)
	}
	// A short job commits for the plan too. A long one is announced first, so that other processes can tell.
	if len(p.tasks) == 0 || p.weight > heavyWeight {
		ix.commit()
	}
}
