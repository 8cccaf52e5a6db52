package parse

import (
	"bytes"
	"strings"

	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/parse/unity"
)

const (
	// entityBytes keeps a GameObject whole, whatever the size of other chunks. Only tables of data are longer.
	entityBytes = 48 << 10
	// mostEntityChunks is fewer than a segment of an index can hold.
	mostEntityChunks = 60_000
)

// parseUnity parses the listing of an asset or a .meta file, and reports whether the text is one.
// A .meta file gets no chunks: it would match every search for its asset, and say nothing.
func (p *Parser) parseUnity(path string, text []byte) bool {
	f := &p.file
	f.Reset()
	f.Chunks, f.Keys = nil, f.Keys[:0]
	if strings.HasSuffix(path, unity.MetaExtension) {
		guid, ok := unity.ReadMeta(text)
		if ok {
			f.Category, f.Keys = Config, unity.AppendMetaKeys(f.Keys, path, guid)
		}
		return ok
	}
	if !unity.IsListing(text) || lang.OfPath(path) != lang.Unity {
		return false
	}
	f.Definitions = unity.AppendEntities(f.Definitions, text)
	f.Chunks = joinToFit(entityChunks(text, f.Definitions), mostEntityChunks)
	return true
}

// entityChunks gives the summary and each entity a chunk, or several if it is very long.
func entityChunks(text []byte, entities []symbol.Definition) []Chunk {
	chunks := make([]Chunk, 0, len(entities)+1)
	start, line := 0, uint32(1)
	for i := symbol.NoParent; i < len(entities); i++ {
		end := len(text)
		if i+1 < len(entities) {
			end = int(entities[i+1].Span.Start)
		}
		for start < end {
			piece := text[start:end]
			if len(piece) > entityBytes {
				rest, _, _ := bytes.Cut(piece[entityBytes:], []byte("\n"))
				piece = piece[:min(len(piece), entityBytes+len(rest)+1)]
			}
			content := bytes.TrimRight(piece, "\n")
			last := line + uint32(bytes.Count(content, []byte("\n")))
			if len(content) > 0 {
				chunks = append(chunks, Chunk{symbol.Span{Start: uint32(start), End: uint32(start + len(content))}, line, last, int32(i)})
			}
			start, line = start+len(piece), last+uint32(len(piece)-len(content))
		}
	}
	return chunks
}

// joinToFit joins as few neighbours after the first chunk as it takes to have at most so many.
func joinToFit(chunks []Chunk, most int) []Chunk {
	if len(chunks) <= most {
		return chunks
	}
	group, joined := len(chunks)/(most-1)+1, chunks[:1]
	for first := 1; first < len(chunks); first += group {
		chunk, last := chunks[first], chunks[min(first+group, len(chunks))-1]
		chunk.Span.End, chunk.EndLine = last.Span.End, last.EndLine
		joined = append(joined, chunk)
	}
	return joined
}
