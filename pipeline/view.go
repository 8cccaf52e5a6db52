package pipeline

import (
	"context"
	"errors"
	"fmt"

	"sindexer/internal/index/live"
	"sindexer/internal/unityproject"
	"sindexer/storage"
)

// view is one folder of an index, as it is now.
type view struct {
	*live.Snapshot
	folder
	index *openIndex
	// missing counts the files that indexing has yet to reach.
	missing int
	// texts reads the files, and notes those that have changed since the snapshot was taken.
	texts *live.Texts
	// project is made at first need; see [view.unity].
	project *unityproject.Project

	// stored is the snapshot before [view.reach] added large files to it, of which reached counts the bytes.
	// Only it may be given to a model. leftOut marks the large files that the call needs.
	stored  *live.Snapshot
	reached int
	leftOut map[string]bool
}

// read calls answer with a current view of a folder, building its index if need be. If the index turns out to be
// damaged, or files change under it, it mends the index and calls answer again.
func (e *Engine) read(ctx context.Context, path string, answer func(*view) error) error {
	const attempts = 4
	f, err := e.resolveFolder(path)
	if err != nil {
		return err
	}
	for attempt := 1; ; attempt++ {
		index, err := e.indexFor(ctx, &f)
		if err != nil {
			return err
		}
		v := view{folder: f, index: index}
		if v.Snapshot, v.missing, err = index.Current(ctx); err == nil {
			v.stored, v.texts = v.Snapshot, v.Texts()
			err = func() error {
				defer v.stored.Release()
				return storage.Guard(func() error { return answer(&v) })
			}()
		}
		switch {
		case errors.Is(err, storage.ErrDamaged) && attempt < maxRepairs, errors.Is(err, live.ErrClosed) && attempt < attempts:
		case err == nil && len(v.texts.Stale) > 0 && v.missing == 0 && attempt < attempts:
			index.Recheck(v.texts.Stale...)
		default:
			return err
		}
	}
}

// isMendable reports whether read deals with an error by trying again.
func isMendable(err error) bool {
	return errors.Is(err, storage.ErrDamaged) || errors.Is(err, live.ErrClosed)
}

// maxRepairs bounds how many damaged segments one call finds and replaces, one after another.
const maxRepairs = 1000

// indexFor returns the index that answers queries on a folder, and sets the folder's place in it.
func (e *Engine) indexFor(ctx context.Context, f *folder) (*openIndex, error) {
	root, found := e.rootFor(f.dir)
	if !found {
		if e.config.MayBuild != nil && !e.config.MayBuild(root) {
			return nil, fmt.Errorf("%s is %w", f.given, ErrNotIndexed)
		}
		e.dropAbandoned(ctx)
	}
	f.placeIn(root)
	return e.open(root)
}
