package parse

import (
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/symbol"
)

// File is what parsing one file gives.
type File struct {
	// Language is the name that replies show, such as "python", or "text" for a file of no known type.
	Language string
	Category Category
	// Chunks are in order and cover every non-blank line. They overlap only if Options.OverlapLines is set.
	Chunks []Chunk
	// Keys are the words, apart by spaces, under which an index is to find a file that has no chunks.
	Keys []byte
	symbol.Table
	// Facts are those of a file of code, if they were asked for. Unlike the rest, they stay valid.
	Facts *facts.File
}

// Category is the broad sort of a file's content.
type Category = lang.Category

// The categories.
const (
	Code   = lang.Code
	Docs   = lang.Docs
	Config = lang.Config
)

// Chunk is a run of lines. Only a line that is about as long as a chunk may be, or longer, is cut between chunks.
type Chunk struct {
	// Span starts at the start of a line and stops before the last line's newline, unless that line is cut.
	Span symbol.Span
	// StartLine and EndLine count from 1 and are inclusive.
	StartLine, EndLine uint32
	// Definition is the index of the definition that the chunk is, or is a piece of, or symbol.NoParent.
	// Of several joined neighbours it is the one that says most about the chunk.
	Definition int32
}

// Options adjust parsing. The zero value is the default.
type Options struct {
	// ChunkBytes is the most that a chunk holds, overlap aside; 0 means DefaultChunkBytes, and the least is 16.
	ChunkBytes int
	// OverlapLines is how many lines each piece of a split definition or text repeats from the piece before.
	OverlapLines int
	// References asks for Table.References as well.
	References bool
	// Facts asks for File.Facts, and implies References.
	Facts Detail
}

// Detail says which facts are wanted.
type Detail uint8

// The levels of detail.
const (
	NoFacts Detail = iota
	// StoredFacts leaves out the reads that cannot be of a function or a property, which are most of a file of C.
	StoredFacts
	AllFacts
)

// DefaultChunkBytes keeps most functions whole.
const DefaultChunkBytes = 2400
