package segment

import (
	"cmp"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"sindexer/bm25"
)

// Set is the segments of an index with their deleted files. A [bm25.Address] in its Corpus locates a file and a chunk.
type Set struct {
	Segments []*Segment
	Deleted  []*roaring.Bitmap
	Corpus   *bm25.Corpus
}

// File returns the file at an address.
func (s *Set) File(at bm25.Address) *File { return &s.Segments[at.Segment].Files[at.Document] }

// Chunk returns the chunk at an address.
func (s *Set) Chunk(at bm25.Address) Chunk { return s.Segments[at.Segment].Chunk(at.Chunk) }

// Summary returns that of the summarized file at an address.
func (s *Set) Summary(at bm25.Address) Summary { return s.Segments[at.Segment].Summary(at.Document) }

// Files yields each file that is not deleted, with an address whose Chunk is not set.
func (s *Set) Files(yield func(bm25.Address, *File) bool) {
	for i, segment := range s.Segments {
		for number := range segment.Files {
			if !s.Deleted[i].ContainsInt(number) && !yield(bm25.Address{Segment: i, Document: number}, &segment.Files[number]) {
				return
			}
		}
	}
}

// Flawed is Files for just those that are skipped or not wholly decoded.
func (s *Set) Flawed(yield func(bm25.Address, *File) bool) {
	for i, segment := range s.Segments {
		for _, number := range segment.flawed {
			if !s.Deleted[i].ContainsInt(number) && !yield(bm25.Address{Segment: i, Document: number}, &segment.Files[number]) {
				return
			}
		}
	}
}

// Compare orders chunks by path and position, which does not depend on how files are spread over segments.
func (s *Set) Compare(a, b bm25.Address) int {
	if a.Segment == b.Segment && a.Document == b.Document {
		return cmp.Compare(a.Chunk, b.Chunk)
	}
	return strings.Compare(s.File(a).Path, s.File(b).Path)
}
