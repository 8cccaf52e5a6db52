package pipeline

import (
	"bytes"
	"slices"

	"sindexer/bm25"
	"sindexer/parse/symbol"
	"sindexer/pipeline/segment"
	"sindexer/pipeline/source"
)

// chunkTexts reads chunks from the working tree. Text is returned only if its hash shows it to be what was indexed,
// so nothing that indexing kept out can come back this way. Other files are noted in the view as stale.
type chunkTexts struct {
	*view
	reader source.Reader

	// The file that was last read whole, and the chunk that was last read.
	file      *segment.File
	fileText  []byte
	chunk     bm25.Address
	chunkText []byte
}

// of returns the text of a chunk, or nil if its file has changed.
func (t *chunkTexts) of(at bm25.Address) []byte {
	if t.chunkText != nil && at == t.chunk {
		return t.chunkText
	}
	file, chunk := t.File(at), t.Chunk(at)
	t.chunk, t.chunkText = at, nil
	if !file.Verbatim {
		t.chunkText, _ = t.around(at, chunk.Span, 0)
	} else if text, err := t.reader.ReadRange(file.Path, chunk.Span.Start, chunk.Span.End); err == nil && source.Hash(text) == chunk.Hash {
		t.chunkText = text
	} else {
		t.noteStale(file)
	}
	return t.chunkText
}

// around returns a span of a file with some lines on each side, and how many of those come before it.
func (t *chunkTexts) around(at bm25.Address, span symbol.Span, lines int) (text []byte, before int) {
	if text = t.whole(t.File(at)); text == nil {
		return nil, 0
	}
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

// whole returns a file's text, valid until another is read, or nil if the file has changed.
func (t *chunkTexts) whole(file *segment.File) []byte {
	if file != t.file {
		text, err := t.reader.Read(file.Path)
		if t.file, t.fileText = file, text.Bytes; err != nil || text.Hash != file.Hash {
			t.fileText = nil
			t.noteStale(file)
		}
	}
	return t.fileText
}

func (t *chunkTexts) noteStale(file *segment.File) {
	if len(t.stale) == 0 || t.stale[len(t.stale)-1] != file.Path {
		t.stale = append(t.stale, file.Path)
	}
}
