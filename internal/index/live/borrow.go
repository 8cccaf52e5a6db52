package live

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/RoaringBitmap/roaring/v2"

	"sindexer/internal/index/home"
	"sindexer/internal/index/segment"
	"sindexer/storage"
)

// mayBorrow reports whether a plan is most of a first build, for which other indexes are worth a look.
func (ix *Index) mayBorrow(p plan) bool {
	var held int64
	for _, part := range ix.parts {
		held += part.liveWeight
	}
	return !p.afresh && p.weight > 2*held && ix.lock != nil && len(ix.jobs) == 0 && ix.shared.Home != ""
}

// borrow takes over segments of another index for the files of a job that have the same path and content there, and
// returns the tasks that are left. Nothing is published before its content has been compared, and all else in those
// segments counts as deleted from the start.
func (ix *Index) borrow(j *job) plan {
	offers := ix.bestOffers(j)
	defer releaseOffers(offers)
	j.compareContents(offers)
	served := map[*task]bool{}
	var taken []offer
	for _, o := range offers {
		o.matches = slices.DeleteFunc(o.matches, func(m match) bool { return !m.same || served[m.task] })
		if j.ctx.Err() != nil || !o.isWorthTaking() {
			continue
		}
		file, err := ix.store.Share(o.Storage)
		if err != nil { // its files are indexed like any others
			continue
		}
		own, err := segment.Open(file)
		if err != nil {
			continue
		}
		taken = append(taken, offer{&part{Segment: own, siblings: o.siblings}, o.matches})
		for _, m := range o.matches {
			served[m.task] = true
		}
	}
	j.processed.Store(int64(len(served)))
	if len(taken) == 0 {
		return plan{tasks: j.tasks, weight: j.weight}
	}
	ix.publishBorrowed(j, taken)
	var rest plan
	for i, t := range j.tasks {
		if !served[&j.tasks[i]] {
			rest.add(t)
		}
	}
	return rest
}

// compareContents reads the files of some offers, and marks those that are the same.
func (j *job) compareContents(offers []offer) {
	for _, o := range offers {
		var next atomic.Int64
		var group sync.WaitGroup
		for range min(j.workers, len(o.matches)) {
			group.Go(func() {
				reader := j.reader
				for i := next.Add(1) - 1; i < int64(len(o.matches)) && j.ctx.Err() == nil; i = next.Add(1) - 1 {
					m := &o.matches[i]
					if m.same = reader.Holds(m.task.Path, m.file().Hash); m.same && j.processed.Load() < int64(len(j.tasks)) {
						j.processed.Add(1)
					}
				}
			})
		}
		group.Wait()
	}
}

func (ix *Index) publishBorrowed(j *job, taken []offer) {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	for _, o := range taken {
		used := roaring.New()
		o.stamps.recent, o.outdated = make(map[int]uint64, len(o.matches)), !j.settings.chunksLike(ix.settings)
		for _, m := range o.matches {
			if ix.take(j, m.task.Path) {
				used.AddInt(m.number)
				o.stamps.recent[m.number] = m.task.Stamp
			}
			if file := m.file(); file.Skip == "" {
				j.borrowed.Add(1)
				j.indexed.Add(1)
				j.chunks.Add(int64(file.Chunks))
			}
		}
		o.deleted = roaring.Flip(used, 0, uint64(len(o.Files)))
		ix.add(o.part)
	}
	ix.changed()
	if j.heavy {
		ix.commit()
	}
}

// Relatives names the other indexes that have a segment of this one.
func (ix *Index) Relatives() []string {
	dir, own, files := home.Dir(ix.shared.Home), home.NameOf(ix.root), ix.store.Files()
	names, _ := storage.Names(dir.Indexes())
	return slices.DeleteFunc(names, func(name string) bool {
		return name == own || !slices.ContainsFunc(dir.Index(name).Files(), func(file string) bool { return slices.Contains(files, file) })
	})
}
