package walk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"sindexer/internal/files/watch"
)

// scan is one pass over a tree or over parts of it. Each folder is filled in by a single goroutine.
type scan struct {
	opts    Options
	git     *gitState
	root    *folder
	watcher watch.Watcher // nil when scanning
	files   atomic.Int64  // in the whole tree

	unwatchable atomic.Pointer[error] // the first reason why the watcher cannot be relied on
	newHardLink atomic.Bool           // a file has another name, which may be in the tree unwatched

	mu    sync.Mutex
	links []folderLink // still to be followed
}

var dirReaders = sync.Pool{New: func() any { return new(dirReader) }}

// newRoot returns the top folder, not yet read.
func newRoot(location string, git *gitState) *folder {
	root := &folder{location: location}
	root.rules, root.prefix = git.rootRules(location)
	return root
}

// relative turns a path relative to the work tree into one from the root.
func (s *scan) relative(path string) string { return path[len(s.root.prefix):] }

// readAll reads the folders and all that they lead to.
func (s *scan) readAll(ctx context.Context, folders []*folder) error {
	followed := map[string]bool{}
	for ; len(folders) > 0; folders = s.followLinks(followed) {
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(cmp.Or(max(s.opts.Workers, 0), runtime.GOMAXPROCS(0)))
		group.Go(func() error { return s.work(ctx, group, folders) })
		if err := group.Wait(); err != nil {
			return err
		}
	}
	return s.checkCount()
}

// work goes depth first, and hands the older half of its stack to another worker whenever there is room for one.
func (s *scan) work(ctx context.Context, group *errgroup.Group, stack []*folder) error {
	reader := dirReaders.Get().(*dirReader)
	defer dirReaders.Put(reader)
	for len(stack) > 0 {
		f := stack[len(stack)-1]
		if err := s.read(ctx, f, reader); err != nil {
			return err
		}
		stack = append(stack[:len(stack)-1], f.children...)
		half := len(stack) / 2
		if older := stack[:half:half]; half > 0 && group.TryGo(func() error { return s.work(ctx, group, older) }) {
			stack = stack[half:]
		}
	}
	return nil
}

func (s *scan) checkCount() error {
	if s.opts.MaxFiles > 0 && s.files.Load() > int64(s.opts.MaxFiles) {
		return fmt.Errorf("%w: more than %d in %s", ErrTooManyFiles, s.opts.MaxFiles, s.root.location)
	}
	return nil
}

// read fills in one folder. The watch comes first, so that no change falls between the two.
func (s *scan) read(ctx context.Context, f *folder, reader *dirReader) error {
	var denied error
	f.watch, denied = s.watch(f.location)
	now := time.Now()
	entries, err := reader.list(f.location, f.prefix)
	if err != nil {
		if f == s.root {
			return err
		}
		if !isGone(err) {
			f.closed = Unreadable
		}
		return nil
	}
	defer reader.close()
	if denied != nil { // a security policy may forbid watching what can be read
		s.stopWatching(denied)
	}
	if s.loadRules(f, entries); f.closed != "" {
		return nil
	}
	f.files = make([]File, 0, len(entries))
	for i := range entries {
		s.visit(f, &entries[i], reader, now)
		if err := cmp.Or(ctx.Err(), s.checkCount()); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// watch starts watching a file or folder. One that is gone or unreadable needs no watch, since its parent's tells
// when that changes. So a denial is left to the caller to judge.
func (s *scan) watch(location string) (_ watch.Watch, denied error) {
	if s.watcher == nil || s.unwatchable.Load() != nil {
		return watch.Watch{}, nil
	}
	w, err := s.watcher.Add(location)
	if errors.Is(err, fs.ErrPermission) {
		return w, err
	}
	if err != nil && !isGone(err) {
		s.stopWatching(err)
	}
	return w, nil
}

func (s *scan) stopWatching(cause error) { s.unwatchable.CompareAndSwap(nil, &cause) }

// loadRules sorts a folder's entries, and either closes the folder or adds its own repository and ignore files to
// the rules that it inherited.
func (s *scan) loadRules(f *folder, entries []entry) {
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.path, b.path) })
	if s.judgeOutput(f, entries); f.closed != "" {
		return
	}
	var present []string
	for i := range entries {
		if name := entries[i].path[len(f.prefix):]; name[0] > '.' {
			break
		} else if shapesRules(name) {
			present = append(present, name)
		}
	}
	if slices.Contains(present, dotGit) && f != s.root {
		s.enterRepository(f)
	}
	f.rules.pushFolder(f.prefix, func(name string) []byte {
		if f.closed != "" || !slices.Contains(present, name) {
			return nil
		}
		return s.readIgnoreFile(f, name)
	})
}

func (s *scan) readIgnoreFile(f *folder, name string) []byte {
	location := inside(f.location, name)
	switch status, err := statPath(location, false); {
	case err != nil:
		return nil
	case status.kind != kindFile || status.hardLinked:
		return s.git.readIgnoreFile(f.location, name)
	}
	data, _ := readRegular(location, false, nil, maxRuleFileSize)
	return data
}

// enterRepository deals with a folder that has a ".git" of its own.
func (s *scan) enterRepository(f *folder) {
	gitDir := findGitDir(f.location, s.git.sources)
	if gitDir == "" {
		return
	}
	switch index, path := f.rules.repository.tracked(f.path()); {
	case index.IsSubmodule(path):
		if f.rules.skipReason = ""; f.rules.user.excludedBy == FromUserGit {
			f.rules.user.excludedBy = FromProject
		}
	case index.HasInside(path): // git treats it as an ordinary folder
		return
	case f.rules.repository == nil || f.wanted || f.linked: // a plain folder of checkouts is indexed for their sake
		f.separate = true
	default:
		f.closed = NestedRepository
		return
	}
	s.git.enter(&f.rules, f.location, f.prefix, gitDir)
}
