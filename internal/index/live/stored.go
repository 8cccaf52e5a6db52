package live

import (
	"sindexer/bm25"
	"sindexer/internal/files/walk"
	"sindexer/internal/index/segment"
	"sindexer/storage"
)

// ReadStored calls read with a stored index as it stands, and with what gives each file's stamp. It writes nothing.
func ReadStored(store *storage.Store, read func(set *segment.Set, stampOf func(bm25.Address) uint64)) error {
	parts := load(store, nil).parts
	defer release(parts)
	return storage.Guard(func() error {
		set := &segment.Set{Corpus: new(bm25.Corpus)}
		for _, p := range parts {
			set.Segments, set.Deleted = append(set.Segments, p.Segment), append(set.Deleted, p.deleted)
			set.Corpus.Add(p.Index, p.deleted, len(p.Files))
		}
		read(set, func(at bm25.Address) uint64 { return location{parts[at.Segment], at.Document}.stamp() })
		return nil
	})
}

// Watching reports whether the index learns of changes from a watcher.
func (ix *Index) Watching() bool {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	return ix.tracker != nil && ix.tracker.Watching()
}

// Beside returns all in the tree that a snapshot lacks, unless the index has moved on from that snapshot.
func (ix *Index) Beside(snapshot *Snapshot) (unlisted walk.Shortlist, ok bool) {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	catchingUp := ix.runningJobs(func(j *job) bool { return j.purpose == catchUp })
	if ix.snapshot != snapshot || ix.tracker == nil || !ix.planned || ix.missing > 0 || len(catchingUp) > 0 {
		return unlisted, false
	}
	return ix.tracker.Unlisted(), true
}
