// Package parse turns the text of a file into chunks, definitions and references.
package parse

import "math"

// Parser parses one file after another and reuses its buffers. It is not safe for concurrent use.
type Parser struct {
	file    File
	chunker chunker
}

// minChunkBytes leaves room for a few runes of any length.
const minChunkBytes = 16

// NewParser returns a parser with the given options.
func NewParser(opts Options) *Parser {
	if opts.ChunkBytes <= 0 {
		opts.ChunkBytes = DefaultChunkBytes
	}
	limit := min(max(opts.ChunkBytes, minChunkBytes), math.MaxInt32)
	return &Parser{chunker: chunker{limit: limit, overlap: opts.OverlapLines}}
}

// Parse never fails: a file whose definitions cannot be found is chunked as plain text. The path has forward slashes,
// and the text is UTF-8 with LF line ends, under 4 GB. The result is valid until the next call.
func (p *Parser) Parse(path string, text []byte) *File {
	t := detect(path, text)
	file := &p.file
	file.Language, file.Category = t.label, t.category
	file.Reset()
	file.Chunks = p.chunker.chunk(text, file.Definitions)
	return file
}
