// Package parse turns the text of a file into chunks, definitions and references. Definitions come from a syntax tree
// (package syntax) where there is a grammar, and from the layout of lines (package outline) elsewhere.
package parse

import (
	"math"

	"sindexer/internal/parse/facts/draft"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/outline"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/parse/syntax"
)

// Parser parses one file after another and reuses its buffers. It is not safe for concurrent use.
type Parser struct {
	references bool
	// draft is nil unless facts are wanted.
	draft *draft.Draft
	// newExtractor makes the extractor at first need, and again after a panic has left it in an unknown state.
	newExtractor func() extractor
	extractor    extractor
	outliner     outline.Finder
	chunker      chunker
	file         File

	// The finder and the table for code inside a document.
	partOutliner outline.Finder
	part         symbol.Table
}

// extractor finds definitions with a grammar.
type extractor interface {
	Extract(p *syntax.Program, text []byte, references bool, into *symbol.Table) error
}

// minChunkBytes leaves room for a few runes of any length.
const minChunkBytes = 16

// NewParser returns a parser with the given options.
func NewParser(opts Options) *Parser {
	if opts.ChunkBytes <= 0 {
		opts.ChunkBytes = DefaultChunkBytes
	}
	opts.References = opts.References || opts.Facts != NoFacts
	p := &Parser{
		references: opts.References,
		chunker:    chunker{limit: min(max(opts.ChunkBytes, minChunkBytes), math.MaxInt32), overlap: opts.OverlapLines},
	}
	if opts.Facts != NoFacts {
		p.draft = &draft.Draft{Minor: opts.Facts == AllFacts}
	}
	p.newExtractor = func() extractor { return &syntax.Extractor{Draft: p.draft} }
	p.outliner.Options = outline.Options{ChunkBytes: p.chunker.limit, References: opts.References, Embedded: p.parsePart}
	return p
}

// Parse never fails: a file whose definitions cannot be found is chunked as plain text. The path has forward slashes,
// and the text is UTF-8 with LF line ends, under 4 GB. The result is valid until the next call.
func (p *Parser) Parse(path string, text []byte) *File {
	language, label := lang.Detect(path, text)
	p.file.Language, p.file.Category, p.file.Facts = label, language.Category, nil
	if p.parseUnity(path, text) {
		return &p.file
	}
	if p.draft != nil {
		p.draft.Reset()
	}
	p.findDefinitions(language, text, &p.outliner, &p.file.Table)
	if p.draft != nil && language.Category == Code {
		p.file.Facts = p.linkFacts(language, text)
	}
	p.chunker.joinsArities = language.Has(lang.Arities)
	p.file.Chunks = p.chunker.chunk(text, p.file.Definitions)
	return &p.file
}

// parsePart parses a script, style sheet or cell.
func (p *Parser) parsePart(name string, text []byte, offset uint32) *symbol.Table {
	if p.draft != nil {
		p.draft.Base = offset
	}
	p.findDefinitions(lang.Named(name), text, &p.partOutliner, &p.part)
	return &p.part
}

func (p *Parser) findDefinitions(l *lang.Language, text []byte, outliner *outline.Finder, table *symbol.Table) {
	defer func() {
		if recover() != nil { // one odd file must not end a build
			table.Reset()
			p.extractor = nil
		}
	}()
	if !l.HasGrammar() {
		outliner.Find(l.Reader(), text, table)
		return
	}
	if p.extractor == nil {
		p.extractor = p.newExtractor()
	}
	if program, err := l.Program(); err != nil || p.extractor.Extract(program, text, p.references, table) != nil {
		table.Reset()
	}
}
