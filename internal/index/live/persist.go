package live

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"sindexer/internal/index/segment"
	"sindexer/storage"
)

// persistence is how an index's contents stand to its store.
type persistence struct {
	loaded   bool
	revision storage.Revision // of the manifest that the contents derive from
	lock     *storage.Lock    // held from a plan until its jobs have ended
	unsaved  bool
	// storedMissing is how many files the manifest says are still to be indexed.
	storedMissing int
	// identitySaved says that the store has the index's settings.
	identitySaved bool
	// problem is why part of the store could not be read, until that is mended.
	problem error
	// rejected names the segments that were found damaged, which must not come back from another index.
	rejected []string

	saveFailure error
	failedAt    time.Time
}

// adopt takes over what another process has stored since the last call, and drops what has been damaged.
func (ix *Index) adopt() {
	// The segments come first: one that another process has swept is no damage, and its manifest then shows that.
	var damaged []*part
	for _, p := range ix.parts {
		if !p.Storage.Intact() {
			damaged = append(damaged, p)
		}
	}
	if !ix.loaded || ix.store.Revision(storage.Manifest) != ix.revision {
		ix.reload()
		return
	}
	var lost []string
	for _, p := range damaged {
		ix.problem = fmt.Errorf("%w: %s", storage.ErrDamaged, p.Storage.Name())
		ix.rejected = append(ix.rejected, p.Storage.Name())
		for at := range p.live {
			lost = append(lost, at.file().Path)
		}
	}
	if len(lost) > 0 {
		for _, path := range lost {
			ix.remove(path)
		}
		ix.recheck = append(ix.recheck, lost...)
		ix.invalidations++
		ix.changed()
	}
}

func (ix *Index) reload() {
	next := load(ix.store, ix.parts)
	// A writer may have replaced the manifest and swept its segments in between.
	for tries := 0; next.problem != nil && tries < 10 && ix.store.Revision(storage.Manifest) != next.revision; tries++ {
		newer := load(ix.store, next.parts)
		release(next.parts)
		next = newer
	}
	identity, err := ReadIdentity(ix.store)
	switch ix.identitySaved = err == nil; {
	case ix.identitySaved:
		if ix.useSettings(identity.Settings); next.revision == "" && next.problem == nil {
			next.problem = errors.New("the index has lost its manifest")
		}
	case next.revision == "": // the settings of a cleared index went with it
		ix.useSettings(ix.shared.Settings)
	}
	for _, p := range next.parts { // a writer may have died between the two records, or the identity may be lost
		p.outdated = p.outdated || !next.settings.chunksLike(ix.settings)
	}
	ix.replaceContents(next.parts)
	ix.invalidations++
	ix.loaded, ix.revision, ix.missing, ix.storedMissing = true, next.revision, next.missing, next.missing
	ix.problem, ix.unsaved = next.problem, next.problem != nil
}

// replaceContents replaces the contents, and has the next scan cover the files for which that makes a difference.
func (ix *Index) replaceContents(parts []*part) {
	differing := map[string]uint64{}
	ix.replaceWith(parts, func(at location) {
		if ix.tracker == nil { // the next scan covers everything
			return
		}
		if hash, left := differing[at.file().Path]; left && hash == at.file().Hash {
			delete(differing, at.file().Path)
		} else {
			differing[at.file().Path] = at.file().Hash
		}
	})
	ix.recheck = slices.AppendSeq(ix.recheck, maps.Keys(differing))
	ix.dropSnapshot()
}

// acquire tries for the lock, and returns [storage.ErrBusy] if another process has it.
// Whoever gets it must adopt the store's contents before changing them.
func (ix *Index) acquire() error {
	if ix.closed {
		return ErrClosed
	}
	if ix.lock != nil {
		return nil
	}
	var err error
	if ix.lock, err = ix.store.TryLock(); err != nil {
		ix.failToSave(err)
		return ix.saveFailure
	}
	if ix.lock == nil {
		return storage.ErrBusy
	}
	return nil
}

// queueForLock waits, without the mutex, until the lock is the index's.
func (ix *Index) queueForLock(ctx context.Context) error {
	ix.mu.Unlock()
	lock, err := ix.store.Lock(ctx)
	ix.mu.Lock()
	if lock != nil && (ix.closed || ix.lock != nil) {
		lock.Unlock()
	} else if lock != nil {
		ix.lock = lock
	}
	return err
}

// unlock gives the lock up once no job needs it, after removing the files that the index no longer uses.
func (ix *Index) unlock() {
	if ix.lock == nil || len(ix.jobs) > 0 {
		return
	}
	if !ix.unsaved && ix.store.Revision(storage.Manifest) == ix.revision {
		var names []string
		for _, p := range ix.parts {
			names = append(names, p.Storage.Name(), p.stamps.tableName)
		}
		ix.store.Sweep(names)
	}
	ix.lock.Unlock()
	ix.lock = nil
}

func (ix *Index) failToSave(cause error) {
	ix.saveFailure = fmt.Errorf("cannot store the index (%w); free space there, or set SINDEXER_HOME to a writable folder", cause)
	ix.failedAt = time.Now()
}

// cannotSave reports whether the contents are ahead of the store because storing them failed.
func (ix *Index) cannotSave() bool { return ix.unsaved && ix.saveFailure != nil }

// wantsSaving reports whether there is something to store, and time enough has passed since a failure to try again.
func (ix *Index) wantsSaving() bool {
	const pause = 5 * time.Second
	return (ix.unsaved || !ix.identitySaved) && time.Since(ix.failedAt) > pause
}

// commit stores the contents if the lock is held. After a failure they go on answering from memory.
func (ix *Index) commit() {
	if ix.lock == nil || !ix.unsaved && ix.identitySaved && ix.storedMissing == ix.outstanding() {
		return
	}
	if err := storage.Guard(ix.save); err != nil {
		ix.failToSave(err)
		return
	}
	ix.unsaved, ix.problem, ix.saveFailure, ix.failedAt = false, nil, nil, time.Time{}
}

func (ix *Index) save() error {
	if !ix.identitySaved {
		// Default settings are what a lost record falls back to, so they need not wait for the disk.
		flush := ix.settings != Settings{}
		if _, err := ix.store.Write(storage.Identity, Identity{[]byte(ix.root), ix.settings}, flush); err != nil {
			return err
		}
		ix.identitySaved = true
	}
	for _, p := range ix.parts {
		if p.Storage.Name() == "" {
			written, err := writeSegment(ix.store, p.Storage.Content())
			if err != nil {
				return err
			}
			p.Storage.Release()
			p.Segment = written
			ix.dropSnapshot()
		}
		if err := p.saveStamps(ix.store); err != nil {
			return err
		}
	}
	m, err := ix.manifest(ix.settings)
	if err != nil {
		return err
	}
	m.Missing = ix.outstanding()
	revision, err := ix.store.Write(storage.Manifest, m, false)
	if err == nil {
		ix.revision, ix.storedMissing = revision, m.Missing
	}
	return err
}

func writeSegment(store *storage.Store, content storage.Content) (*segment.Segment, error) {
	file, err := store.WriteFile(content, false)
	if err != nil {
		return nil, err
	}
	return segment.Open(file)
}
