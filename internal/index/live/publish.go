package live

import (
	"github.com/RoaringBitmap/roaring/v2"

	"sindexer/internal/index/segment"
)

// batch is what a worker hands over at one time.
type batch struct {
	segment   *segment.Segment // may be nil
	unchanged []task
	vanished  []string
}

// publish makes a batch part of the index, but for the paths that a later plan has taken from the job.
func (ix *Index) publish(j *job, b batch) {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	for _, t := range b.unchanged {
		if !ix.take(j, t.Path) {
			continue
		}
		if at, known := ix.known[t.Path]; !known || at.file().Hash != t.indexed {
			ix.recheck = append(ix.recheck, t.Path) // the entry was replaced or lost meanwhile
			ix.invalidations++
		} else if at.stamp() != t.Stamp {
			at.restamp(t.Stamp)
			ix.unsaved = true
		}
	}
	for _, path := range b.vanished {
		if ix.take(j, path) {
			ix.remove(path)
			ix.recheck = append(ix.recheck, path) // an editor may be about to put it back
		}
	}
	if b.segment != nil {
		p := &part{Segment: b.segment, deleted: roaring.New(), siblings: j.workers, outdated: !j.settings.chunksLike(ix.settings)}
		for number := range p.Files {
			if !ix.take(j, p.Files[number].Path) {
				p.deleted.AddInt(number)
			}
		}
		ix.add(p)
	}
	if b.segment != nil || len(b.vanished) > 0 {
		ix.changed()
	}
	if j.heavy { // a light job commits once, when it ends
		ix.commit()
	}
}

func (ix *Index) unclaim(path string) {
	if c, ok := ix.claims[path]; ok {
		c.job.claimed--
		delete(ix.claims, path)
	}
}

// take reports whether a job may publish a path now, and records that it does.
func (ix *Index) take(j *job, path string) bool {
	j.delivered++
	c, ok := ix.claims[path]
	switch {
	case !ok || j.serial < c.oldest:
		return false
	case c.job == j:
		ix.unclaim(path)
	default:
		c.oldest = j.serial + 1
		ix.claims[path] = c
	}
	return true
}
