package segment

import "sindexer/internal/files/source"

// largestText is more than any file gives, extracted or not.
const largestText = 4 * source.LargestCode

// isLaidOut reports whether the lists of files and chunks agree, which is quick enough for each opening.
func (s *Segment) isLaidOut() bool {
	sections, chunks := s.Storage.Sections(), 0
	if !s.Index.Fits(sections[indexSection].Len(), len(s.Files)) || sections[extractedEndSection].Len() != 4*(len(s.Files)+1) {
		return false
	}
	for i := range s.Files {
		file := &s.Files[i]
		first, end := s.Index.ChunksOf(i)
		if first != chunks || end != first+int(file.Chunks) || file.Size > largestText || file.Chunks > 0 && file.Skip != "" {
			return false
		}
		chunks = end
	}
	return chunks == s.Index.Chunks() && s.chunks.Len() == chunks*chunkBytes
}

// isSound reads all of the segment, and reports whether it is well formed. It may panic if it is not.
func (s *Segment) isSound() bool {
	for i := range s.Files {
		if s.extractedEnd(i-1) > s.extractedEnd(i) || !s.hasSoundChunks(i) {
			return false
		}
	}
	return s.extractedEnd(len(s.Files)-1) == s.Storage.Sections()[extractedSection].Len() && s.Index.IsSound()
}

func (s *Segment) hasSoundChunks(file int) bool {
	start := uint32(0)
	for number, end := s.Index.ChunksOf(file); number < end; number++ {
		chunk := s.Chunk(number)
		if chunk.Span.Start < start || !chunk.Fits(&s.Files[file]) {
			return false
		}
		for d := range chunk.Definitions() {
			if d.Line < chunk.StartLine || d.Line-chunk.StartLine > int(chunk.Span.End-chunk.Span.Start) {
				return false
			}
		}
		start = chunk.Span.Start
	}
	return true
}

// Fits reports whether the chunk could be one of a file.
func (c *Chunk) Fits(file *File) bool {
	return c.Span.Start <= c.Span.End && c.Span.End <= file.Size && c.StartLine >= 1 && c.StartLine <= int(c.Span.Start)+1
}
