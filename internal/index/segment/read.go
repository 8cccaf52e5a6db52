// Package segment is the stored form of a batch of files: their keyword index, chunks and definitions.
// It holds no copy of text that can be read from the files.
package segment

import (
	"encoding/binary"
	"fmt"
	"iter"

	"sindexer/bm25"
	"sindexer/internal/files/role"
	"sindexer/internal/files/source"
	"sindexer/internal/files/walk"
	"sindexer/internal/parse"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/symbol"
	"sindexer/storage"
)

// Format changes whenever the same files would give other bytes. Segments of another format are built again.
// Its last six digits are a digest of what the parser's samples give, which a test prints when it changes.
// Raise the digits before them for any other change.
const Format = 12_663288

// A segment is a storage file of these sections. Numbers are little-endian.
const (
	// The keyword index; see [bm25.Open]. Its documents are the files.
	indexSection = iota
	// Per file: uint64 stamp, uint64 hash, uint32 size, uint16 chunks, uint16 path length, then a byte each for
	// language length, skip reason length, category, role and flags.
	fileSection
	// Per file: path, language and skip reason.
	nameSection
	// Per chunk: uint64 hash, uint32 start, uint32 end, uint32 first line, uint32 end of its detail.
	chunkSection
	// Per chunk: kind, uint16 traits, symbol length, symbol, and then per definition whose name it holds:
	// uint32 name hash, uvarint of 4 times the lines since the one before plus the two flags below, and if so flagged
	// uint16 owner hash, and uint16 traits and kind. Otherwise those are as for the one before, or zero.
	detailSection
	// Per extracted file: its text, as a Zstandard frame. Per summarized file: its summary; see summary.go and grams.go.
	extractedSection
	// A uint32 zero, and per file the uint32 end of its extracted text or summary.
	extractedEndSection
	sectionCount

	fileBytes       = 29
	chunkBytes      = 24
	detailHeadBytes = 4

	newOwnerFlag, newKindFlag = 1, 2

	verbatimFlag, notUTF8Flag, extractedFlag, summarizedFlag = 1, 2, 4, 8
)

// File is what is known of a file as it was when it was read.
type File struct {
	Path     string
	Language string
	// Skip, if set, is why the file has no chunks.
	Skip        walk.Reason
	Stamp, Hash uint64
	Size        uint32 // of the text
	Chunks      uint16
	Category    parse.Category
	Role        role.Role
	// Verbatim, NotUTF8 and Extracted are as in the source package.
	Verbatim, NotUTF8, Extracted bool
	// Summarized says that the file is skipped for its size and has a [Summary].
	Summarized bool
}

// isFlawed reports whether a file has text that the index lacks, other than on purpose.
func (f *File) isFlawed() bool {
	if f.Skip == source.Binary {
		return lang.IsNamedAsText(f.Path)
	}
	return f.NotUTF8 || f.Skip != "" && f.Skip != walk.Secret
}

// IsListing reports whether the file's stored text is the listing of a Unity asset.
func (f *File) IsListing() bool { return f.Extracted && lang.OfPath(f.Path) == lang.Unity }

// Segment reads a stored segment. Its methods, and its Index, must be called inside [storage.Guard].
type Segment struct {
	Storage *storage.File
	Index   *bm25.Segment
	Files   []File
	// Empty lists the files without text, which the keyword index does not know.
	Empty []int
	// flawed lists the files with text that the index lacks.
	flawed []int
	paths  pathTables

	chunks, details *storage.Section
}

// Open reads a segment's list of files. It takes over the caller's reference to stored, and drops it on failure.
func Open(stored *storage.File) (*Segment, error) {
	s := &Segment{Storage: stored}
	err := storage.Guard(func() error {
		sections := stored.Sections()
		if len(sections) != sectionCount {
			return fmt.Errorf("%w: %s is no segment", storage.ErrDamaged, stored.Name())
		}
		s.Index, s.chunks, s.details = bm25.Open(&sections[indexSection]), &sections[chunkSection], &sections[detailSection]
		if s.Files = readFiles(sections[fileSection].All(), string(sections[nameSection].All())); s.Files == nil || !s.isLaidOut() {
			stored.Reject()
		}
		for i := range s.Files {
			if s.Files[i].Chunks == 0 && s.Files[i].Skip == "" {
				s.Empty = append(s.Empty, i)
			} else if s.Files[i].isFlawed() {
				s.flawed = append(s.flawed, i)
			}
		}
		return nil
	})
	if err != nil {
		stored.Release()
		return nil, err
	}
	stored.SetAudit(s.isSound)
	return s, nil
}

// readFiles returns nil if the names are too few.
func readFiles(records []byte, names string) []File {
	take := func(length int) (name string) {
		name, names = names[:length], names[length:]
		return name
	}
	files := make([]File, len(records)/fileBytes)
	for i := range files {
		r := records[i*fileBytes:][:fileBytes]
		if int(binary.LittleEndian.Uint16(r[22:]))+int(r[24])+int(r[25]) > len(names) {
			return nil
		}
		files[i] = File{
			Stamp: binary.LittleEndian.Uint64(r), Hash: binary.LittleEndian.Uint64(r[8:]),
			Size: binary.LittleEndian.Uint32(r[16:]), Chunks: binary.LittleEndian.Uint16(r[20:]),
			Path: take(int(binary.LittleEndian.Uint16(r[22:]))), Language: take(int(r[24])), Skip: walk.Reason(take(int(r[25]))),
			Category: parse.Category(r[26]), Role: role.Role(r[27]),
			Verbatim: r[28]&verbatimFlag != 0, NotUTF8: r[28]&notUTF8Flag != 0, Extracted: r[28]&extractedFlag != 0,
			Summarized: r[28]&summarizedFlag != 0,
		}
	}
	return files
}

// Chunk describes a chunk. Its slices point into the segment.
type Chunk struct {
	// Hash identifies the text at Span.
	Hash      uint64
	Span      symbol.Span
	StartLine int
	// Symbol, Kind and Traits describe the definition that the chunk is or is a piece of.
	// Symbol has the form "Owner.name" where there is an owner.
	Symbol []byte
	Kind   symbol.Kind
	Traits symbol.Traits

	definitions []byte
}

// Chunk returns the chunk that has a number in the keyword index.
func (s *Segment) Chunk(number int) Chunk {
	r, start := s.chunks.Bytes(number*chunkBytes, chunkBytes), 0
	if number > 0 {
		start = int(binary.LittleEndian.Uint32(s.chunks.Bytes(number*chunkBytes-4, 4)))
	}
	detail := s.details.Bytes(start, int(binary.LittleEndian.Uint32(r[20:]))-start)
	symbolEnd := detailHeadBytes + int(detail[3])
	return Chunk{
		Hash:      binary.LittleEndian.Uint64(r),
		Span:      symbol.Span{Start: binary.LittleEndian.Uint32(r[8:]), End: binary.LittleEndian.Uint32(r[12:])},
		StartLine: int(binary.LittleEndian.Uint32(r[16:])),
		Kind:      symbol.Kind(detail[0]), Traits: symbol.Traits(binary.LittleEndian.Uint16(detail[1:])),
		Symbol: detail[detailHeadBytes:symbolEnd], definitions: detail[symbolEnd:],
	}
}

// Definition is a definition whose name stands in a chunk.
type Definition struct {
	// Name is the [NameHash] of its name, and Owner the [OwnerHash] of its owner's or parent's.
	Name   uint32
	Owner  uint16
	Line   int
	Kind   symbol.Kind
	Traits symbol.Traits
}

// Definitions yields the definitions whose names stand in the chunk.
func (c *Chunk) Definitions() iter.Seq[Definition] {
	return func(yield func(Definition) bool) {
		d := Definition{Line: c.StartLine}
		for r := c.definitions; len(r) > 0; {
			step, size := binary.Uvarint(r[4:])
			d.Name, d.Line, r = binary.LittleEndian.Uint32(r), d.Line+int(step>>2), r[4+size:]
			if step&newOwnerFlag != 0 {
				d.Owner, r = binary.LittleEndian.Uint16(r), r[2:]
			}
			if step&newKindFlag != 0 {
				d.Traits, d.Kind, r = symbol.Traits(binary.LittleEndian.Uint16(r)), symbol.Kind(r[2]), r[3:]
			}
			if !yield(d) {
				return
			}
		}
	}
}
