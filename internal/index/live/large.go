package live

import (
	"slices"
	"sync"

	"github.com/RoaringBitmap/roaring/v2"

	"sindexer/bm25"
	"sindexer/internal/files/source"
	"sindexer/internal/index/segment"
	"sindexer/internal/parse"
	"sindexer/storage"
)

// LargeBudget bounds the text of the large files that one call parses, and of those whose
// segments are kept for the next call.
const LargeBudget = 128 << 20

// largeFiles indexes summarized files on demand, each into a segment in memory, and keeps those last used.
type largeFiles struct {
	// mu is held while a file is parsed, so that many calls at once take no more memory than one.
	mu   sync.Mutex
	kept []largeFile // the last used comes last
}

type largeFile struct {
	*segment.Segment
	options parse.Options
}

// segmentOf returns a segment that holds just one file. It is nil if the file has changed, and the file is marked as
// skipped if it turns out to be unfit.
func (l *largeFiles) segmentOf(s *Snapshot, file *segment.File) (*segment.Segment, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	found := largeFile{options: s.options}
	if i := slices.IndexFunc(l.kept, func(k largeFile) bool {
		return k.options == s.options && k.Files[0].Path == file.Path && k.Files[0].Hash == file.Hash
	}); i >= 0 {
		found = l.kept[i]
		l.kept = slices.Delete(l.kept, i, i+1)
	} else if content := indexAlone(s, file); content == nil {
		return nil, nil
	} else {
		var err error
		if found.Segment, err = segment.Open(storage.InMemory(content)); err != nil {
			return nil, err
		}
	}
	size := int(file.Size)
	for i, k := range slices.Backward(l.kept) {
		if size += int(k.Files[0].Size); size > LargeBudget {
			l.kept = slices.Delete(l.kept, 0, i+1)
			break
		}
	}
	l.kept = append(l.kept, found)
	return found.Segment, nil
}

// indexAlone returns nil if the file has changed.
func indexAlone(s *Snapshot, summarized *segment.File) storage.Content {
	reader := s.Reader
	reader.MaxFileSize = source.LargestCode
	text, err := reader.Read(summarized.Path)
	if err != nil || text.Hash != summarized.Hash {
		return nil
	}
	file, parsed := Describe(parse.NewParser(s.options), summarized.Path, text)
	builder := segment.NewBuilder()
	builder.Add(file, text.Bytes, parsed)
	return builder.Encode()
}

// With returns the snapshot as it would be if some of its summarized files were indexed, and the paths of those that
// have changed. Other addresses stay the same. The result is valid while the snapshot is, and is not to be released.
func (s *Snapshot) With(files []bm25.Address) (wide *Snapshot, stale []string, err error) {
	wide = &Snapshot{
		Set:    segment.Set{Segments: slices.Clone(s.Segments), Deleted: slices.Clone(s.Deleted), Corpus: new(bm25.Corpus)},
		Reader: s.Reader, liveTexts: slices.Clone(s.liveTexts), options: s.options, large: s.large, recent: s.recent,
	}
	wide.Reader.MaxFileSize = source.LargestCode
	for _, at := range files {
		alone, err := s.large.segmentOf(s, s.File(at))
		if err != nil {
			return nil, nil, err
		} else if alone == nil {
			stale = append(stale, s.File(at).Path)
			continue
		}
		wide.Deleted[at.Segment] = roaring.Or(wide.Deleted[at.Segment], roaring.BitmapOf(uint32(at.Document)))
		wide.Segments, wide.Deleted = append(wide.Segments, alone), append(wide.Deleted, roaring.New())
		wide.liveTexts = append(wide.liveTexts, min(int(alone.Files[0].Chunks), 1))
	}
	for i, held := range wide.Segments {
		wide.Corpus.Add(held.Index, wide.Deleted[i], wide.liveTexts[i])
	}
	return wide, stale, nil
}
