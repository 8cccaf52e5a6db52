package live

import (
	"sync"
	"sync/atomic"

	"github.com/RoaringBitmap/roaring/v2"

	"sindexer/bm25"
	"sindexer/internal/files/source"
	"sindexer/internal/index/segment"
	"sindexer/internal/parse"
	"sindexer/storage"
)

// Snapshot is an index as it stood at one moment. Read it inside [storage.Guard], and release it afterwards.
type Snapshot struct {
	segment.Set
	// Reader reads the root's files. Use a copy of it.
	Reader source.Reader
	// Derived is where calls share what they have worked out from the whole snapshot.
	Derived sync.Map

	references atomic.Int32
	// liveTexts counts each segment's live files that have chunks.
	liveTexts []int
	options   parse.Options
	large     *largeFiles
	// recent is set only under a watcher. A scan can miss an edit, which reading the file again then shows.
	recent *recentTexts
}

// Retain adds a holder, who must release the snapshot too.
func (s *Snapshot) Retain() { s.references.Add(1) }

// Release gives the snapshot up.
func (s *Snapshot) Release() {
	if s.references.Add(-1) == 0 {
		for _, held := range s.Segments {
			held.Storage.Release()
		}
	}
}

// Snapshot returns the index as it stands, without looking at the files.
func (ix *Index) Snapshot() (*Snapshot, error) {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	return ix.takeSnapshot()
}

func (ix *Index) takeSnapshot() (*Snapshot, error) {
	if ix.closed { // it would look like the index of an empty folder
		return nil, ErrClosed
	}
	if ix.snapshot == nil {
		s := &Snapshot{Reader: ix.reader(), Set: segment.Set{Corpus: new(bm25.Corpus), Deleted: make([]*roaring.Bitmap, len(ix.parts))}}
		s.options, s.large = ix.settings.parseOptions(), &ix.large
		s.references.Store(1)
		if ix.tracker != nil && ix.tracker.Watching() {
			s.recent = new(recentTexts)
		}
		err := storage.Guard(func() error {
			for i, p := range ix.parts {
				p.Storage.Retain()
				s.Segments, s.Deleted[i] = append(s.Segments, p.Segment), p.deleted.Clone()
				s.liveTexts = append(s.liveTexts, p.liveTexts)
				s.Corpus.Add(p.Index, s.Deleted[i], p.liveTexts)
			}
			return nil
		})
		if err != nil {
			s.Release()
			return nil, err
		}
		ix.snapshot = s
	}
	ix.snapshot.Retain()
	return ix.snapshot, nil
}

func (ix *Index) dropSnapshot() {
	if ix.snapshot != nil {
		ix.snapshot.Release()
		ix.snapshot = nil
	}
}
