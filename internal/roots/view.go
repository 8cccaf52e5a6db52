package roots

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"sindexer/bm25"
	"sindexer/internal/files/paths"
	"sindexer/internal/index/live"
	"sindexer/internal/unityproject"
	"sindexer/storage"
)

// View is one folder of an index, as it is now.
type View struct {
	*live.Snapshot
	paths.Folder
	Root *Root
	// Missing counts the files that indexing has yet to reach.
	Missing int
	// Texts reads the files, and notes those that have changed since the snapshot was taken.
	Texts *live.Texts
	// project is made at first need; see [View.Unity].
	project *unityproject.Project
	began   time.Time
	trace   *trace

	// Stored is the snapshot before [View.Reach] added large files to it, of which Reached counts the bytes.
	// Only it may be given to a model. LeftOut marks the large files that the call needs.
	Stored  *live.Snapshot
	Reached int
	LeftOut map[string]bool
}

// Read calls answer with a current view of a folder, building its index if need be. If the index turns out to be
// damaged, or files change under it, it mends the index and calls answer again.
func (r *Registry) Read(ctx context.Context, path string, answer func(*View) error) error {
	const attempts = 4
	began := time.Now()
	f, err := r.ResolveFolder(path)
	if err != nil {
		return err
	}
	for attempt := 1; ; attempt++ {
		index, found, err := r.indexFor(&f)
		if err != nil {
			return err
		} else if !found {
			defer r.DropAbandoned(ctx)
		}
		v := View{Folder: f, Root: index, began: began, trace: r.newTrace()}
		if v.Snapshot, v.Missing, err = index.Current(ctx); err == nil {
			v.Stored, v.Texts = v.Snapshot, v.Snapshot.Texts()
			v.EndPhase("refresh")
			err = func() error {
				defer v.Stored.Release()
				defer r.FollowWithFacts(index, v.Stored)
				return storage.Guard(func() error { return answer(&v) })
			}()
		}
		r.logAnswer(ctx, &v, attempt, err)
		switch {
		case errors.Is(err, storage.ErrDamaged) && attempt < MaxRepairs, errors.Is(err, live.ErrClosed) && attempt < attempts:
		case err == nil && len(v.Texts.Stale) > 0 && v.Missing == 0 && attempt < attempts:
			index.Recheck(v.Texts.Stale...)
		default:
			return err
		}
	}
}

// IsMendable reports whether [Registry.Read] deals with an error by trying again.
func IsMendable(err error) bool {
	return errors.Is(err, storage.ErrDamaged) || errors.Is(err, live.ErrClosed)
}

// MaxRepairs bounds how many damaged segments one call finds and replaces, one after another.
const MaxRepairs = 1000

// indexFor returns the index that answers queries on a folder and whether it exists, and sets the folder's place in it.
func (r *Registry) indexFor(f *paths.Folder) (index *Root, found bool, err error) {
	root, found := r.RootFor(f.Dir)
	if !found && r.Config.MayBuild != nil && !r.Config.MayBuild(root) {
		return nil, false, fmt.Errorf("%s is %w", f.Given, ErrNotIndexed)
	}
	f.PlaceIn(root)
	index, err = r.OpenRoot(root)
	return index, found, err
}

// FilesUnder returns the indexed files that a path, relative to the folder, is or holds.
func (v *View) FilesUnder(target string) (files []bm25.Address) {
	target = path.Join(v.Prefix, target)
	for at, file := range v.Files {
		if paths.IsOrHolds(target, file.Path) && file.Skip == "" {
			files = append(files, at)
		}
	}
	return files
}

// FilesInOrder returns the folder's files that have chunks, by path.
func (v *View) FilesInOrder() (files []bm25.Address) {
	for at, file := range v.Files {
		if _, inside := v.Relative(file.Path); inside && file.Chunks > 0 {
			files = append(files, at)
		}
	}
	slices.SortFunc(files, v.Compare)
	return files
}

// Shown returns the path of an indexed file as a reply shows it.
func (v *View) Shown(file string) string { return strings.TrimPrefix(file, v.Prefix) }

// UnfinishedWarning takes the number of files that indexing has yet to reach.
const UnfinishedWarning = "indexing is not finished: %d files are not covered yet; search again shortly"

// Unity returns the Unity projects of a view, of which there may be none.
func (v *View) Unity() *unityproject.Project {
	if v.project == nil {
		v.project = &unityproject.Project{Set: &v.Set, Texts: v.Texts, Prefix: v.Prefix}
	}
	return v.project
}
