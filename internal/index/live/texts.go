package live

import (
	"bytes"
	"slices"

	"sindexer/bm25"
	"sindexer/internal/files/source"
	"sindexer/internal/index/segment"
	"sindexer/internal/parse/symbol"
)

// Texts reads a snapshot's text from the working tree, for one goroutine. Text is returned only if its hash shows it
// to be what was indexed, so nothing that indexing kept out can come back this way. Otherwise it is nil.
type Texts struct {
	// Stale lists the files that turned out to have changed since the snapshot was taken.
	Stale []string

	set    *segment.Set
	reader source.Reader
	recent *recentTexts

	// The file that was last read whole, and the chunk that was last read.
	file      *segment.File
	fileText  []byte
	chunk     bm25.Address
	chunkText []byte
}

// Texts returns a new reader of the snapshot's text.
func (s *Snapshot) Texts() *Texts { return &Texts{set: &s.Set, reader: s.Reader, recent: s.recent} }

// Chunk returns the text of a chunk, and reads no more of its file than that where it can. Do not change it.
func (t *Texts) Chunk(at bm25.Address) []byte {
	if t.chunkText != nil && at == t.chunk {
		return t.chunkText
	}
	file, chunk := t.set.File(at), t.set.Chunk(at)
	if t.chunk, t.chunkText = at, t.recent.get(chunk.Hash); t.chunkText != nil {
		return t.chunkText
	}
	if t.check(at, chunk.Fits(file)); file.Verbatim {
		if text, err := t.reader.ReadRange(file.Path, chunk.Span.Start, chunk.Span.End); err == nil && source.Hash(text) == chunk.Hash {
			t.chunkText = text
		}
	} else if !file.Extracted && file != t.file {
		t.chunkText = t.reader.ReadShifted(file.Path, chunk.Span.Start, chunk.Span.End, chunk.StartLine, chunk.Hash)
	}
	if t.chunkText == nil {
		text := t.InOrder(at)
		t.check(at, text == nil || source.Hash(text) == chunk.Hash)
		t.chunkText = slices.Clone(text)
	}
	t.recent.put(chunk.Hash, t.chunkText)
	return t.chunkText
}

// check has a segment built again if what it says of an unchanged file does not hold.
func (t *Texts) check(at bm25.Address, holds bool) {
	if !holds {
		t.set.Segments[at.Segment].Storage.Reject()
	}
}

// InOrder is Chunk for a caller that goes through a file's chunks. The text is valid until another file is read.
func (t *Texts) InOrder(at bm25.Address) []byte {
	if text := t.Whole(at); text != nil {
		return t.set.Chunk(at).Span.Of(slices.Clip(text))
	}
	return nil
}

// Around returns a span of a file with some lines on each side, and how many of those come before it.
func (t *Texts) Around(at bm25.Address, span symbol.Span, lines int) (text []byte, before int) {
	if text = t.Whole(at); text == nil {
		return nil, 0
	}
	return Widen(text, span, lines)
}

// Widen returns a copy of a span of text with some lines on each side, and how many of those come before it.
func Widen(text []byte, span symbol.Span, lines int) (wide []byte, before int) {
	start, end := int(span.Start), int(span.End)
	// A piece of a long line has no neighbouring lines on a side where the line goes on.
	for ; before < lines && start > 0 && text[start-1] == '\n'; before++ {
		start = bytes.LastIndexByte(text[:start-1], '\n') + 1
	}
	for after := 0; after < lines && end+1 < len(text) && text[end] == '\n'; after++ {
		line, _, _ := bytes.Cut(text[end+1:], []byte("\n"))
		end += 1 + len(line)
	}
	return slices.Clone(text[start:end]), before
}

// Whole returns the text of the file at an address, valid until another file is read.
func (t *Texts) Whole(at bm25.Address) []byte {
	if file := t.set.File(at); file.Skip != "" {
		return nil
	} else if file != t.file && file.Extracted {
		t.file, t.fileText = file, t.set.Segments[at.Segment].Extracted(at.Document)
	} else if file != t.file {
		read := t.reader.Read
		if file.Verbatim {
			read = t.reader.ReadVerbatim
		}
		text, err := read(file.Path)
		if t.file, t.fileText = file, text.Bytes; err != nil || text.Hash != file.Hash {
			t.fileText = nil
			t.noteStale(file)
		} else {
			t.check(at, len(text.Bytes) == int(file.Size))
		}
	}
	return t.fileText
}

func (t *Texts) noteStale(file *segment.File) {
	if len(t.Stale) == 0 || t.Stale[len(t.Stale)-1] != file.Path {
		t.Stale = append(t.Stale, file.Path)
	}
}
