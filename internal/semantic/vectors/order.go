package vectors

import (
	"cmp"
	"iter"
	"slices"

	"github.com/cespare/xxhash/v2"

	"sindexer/bm25"
	"sindexer/internal/index/segment"
	"sindexer/internal/parse"
)

// Prefer asks that some files, which a query has touched, get their vectors before the others.
func (k *Keeper) Prefer(paths []string) {
	const most = 256
	k.mu.Lock()
	defer k.mu.Unlock()
	k.preferred = slices.Concat(paths, k.preferred)
	k.preferred = k.preferred[:min(len(k.preferred), most)]
}

func (k *Keeper) nextPreferred() (path string, ok bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if ok = len(k.preferred) > 0; ok {
		path, k.preferred = k.preferred[0], k.preferred[1:]
	}
	return path, ok
}

// lateness puts the project's own source first, then tests, examples and others' code, then documents and data.
func lateness(file *segment.File) int {
	switch {
	case file.Category != parse.Code:
		return 2
	case file.Role != 0:
		return 1
	}
	return 0
}

// filesInTurn yields the files that the model may be given. For a slow one, those that matter most come first.
func (r *run) filesInTurn(v *View) iter.Seq[bm25.Address] {
	var files []bm25.Address
	for at, file := range v.set.Files {
		if r.Accepts == nil || r.Accepts(file.Path) {
			files = append(files, at)
		}
	}
	if !r.IsSlow {
		return slices.Values(files)
	}
	slices.SortStableFunc(files, func(a, b bm25.Address) int { return cmp.Compare(lateness(v.set.File(a)), lateness(v.set.File(b))) })
	waiting := make(map[string]bm25.Address, len(files))
	for _, at := range files {
		waiting[v.set.File(at).Path] = at
	}
	return func(yield func(bm25.Address) bool) {
		for len(files) > 0 {
			path, ok := r.nextPreferred()
			if !ok {
				path, files = v.set.File(files[0]).Path, files[1:]
			}
			at, isWaiting := waiting[path]
			if delete(waiting, path); isWaiting && !yield(at) {
				return
			}
		}
	}
}

// missingBatches yields the chunks without a vector, each distinct text once.
func (r *run) missingBatches(v *View, size int) iter.Seq[*batch] {
	return func(yield func(*batch) bool) {
		b := &batch{done: make(chan struct{})}
		inFile := map[Key]bool{} // keys hold the path, so only chunks of one file can share one
		for at := range r.filesInTurn(v) {
			clear(inFile)
			first, end := v.set.Segments[at.Segment].Index.ChunksOf(at.Document)
			for at.Chunk = first; at.Chunk < end; at.Chunk++ {
				if v.rows[at.Segment][at.Chunk].pack != 0 {
					continue
				}
				chunk := v.set.Chunk(at)
				if key := keyOf(xxhash.Sum64String(v.set.File(at).Path), &chunk); !inFile[key] {
					inFile[key], b.chunks, b.keys = true, append(b.chunks, at), append(b.keys, key)
				}
				if len(b.chunks) == size {
					if !yield(b) {
						return
					}
					b = &batch{done: make(chan struct{})}
				}
			}
		}
		if len(b.chunks) > 0 {
			yield(b)
		}
	}
}
