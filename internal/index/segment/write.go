package segment

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"sindexer/bm25"
	"sindexer/internal/files/source"
	"sindexer/internal/parse"
	"sindexer/internal/parse/symbol"
	"sindexer/storage"
)

// Builder collects files into a segment.
type Builder struct {
	index                         *bm25.Builder
	files, names, chunks, details []byte
	extracted, extractedEnds      []byte

	// The file being added, and the indexes of its definitions in the order of their names.
	text        []byte
	definitions []symbol.Definition
	byName      []int32
}

// NewBuilder returns an empty builder.
func NewBuilder() *Builder { return &Builder{index: bm25.NewBuilder()} }

// Reset empties the builder and keeps its memory.
func (b *Builder) Reset() {
	b.index.Reset()
	b.files, b.names, b.chunks, b.details = b.files[:0], b.names[:0], b.chunks[:0], b.details[:0]
	b.extracted, b.extractedEnds = b.extracted[:0], b.extractedEnds[:0]
}

// Expect makes room for about so many bytes of text.
func (b *Builder) Expect(textBytes int) {
	const bytesPerChunk, bytesPerDetailByte = 512, 12
	b.index.Expect(textBytes)
	b.chunks, b.details = bm25.Reserve(b.chunks, textBytes/bytesPerChunk*chunkBytes), bm25.Reserve(b.details, textBytes/bytesPerDetailByte)
}

// Files returns the number of files added.
func (b *Builder) Files() int { return len(b.files) / fileBytes }

// Size estimates the memory in use.
func (b *Builder) Size() int {
	return b.index.Size() + len(b.chunks) + len(b.details) + len(b.extracted)
}

// HasRoom reports whether a file of so many chunks can be added.
func (b *Builder) HasRoom(chunks int) bool {
	return b.Files() < bm25.MaxDocuments && len(b.chunks)/chunkBytes+chunks <= bm25.MaxChunks
}

// Encode returns the segment. It is valid until the builder's next use.
func (b *Builder) Encode() storage.Content {
	return storage.Content{
		indexSection: b.index.Encode(), fileSection: {b.files}, nameSection: {b.names},
		chunkSection: {b.chunks}, detailSection: {b.details},
		extractedSection: {b.extracted}, extractedEndSection: {make([]byte, 4), b.extractedEnds},
	}
}

// Add adds a file with the chunks and definitions found in its text, of which a skipped file has none.
func (b *Builder) Add(file File, text []byte, parsed *parse.File) {
	file.Language, file.Category, file.Chunks = parsed.Language, parsed.Category, uint16(len(parsed.Chunks))
	b.addRecord(file)
	b.addExtracted(&file, text)
	if len(parsed.Chunks) > 0 {
		b.addTitle(file.Path)
		b.addChunks(text, parsed)
	} else {
		b.index.Title(parsed.Keys, InFolder, 0)
	}
	b.index.EndDocument()
}

func (b *Builder) addRecord(file File) {
	var flags byte
	if file.Verbatim {
		flags |= verbatimFlag
	}
	if file.NotUTF8 {
		flags |= notUTF8Flag
	}
	if file.Extracted {
		flags |= extractedFlag
	}
	if file.Summarized {
		flags |= summarizedFlag
	}
	r := binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(b.files, file.Stamp), file.Hash)
	r = binary.LittleEndian.AppendUint16(binary.LittleEndian.AppendUint32(r, file.Size), file.Chunks)
	r = binary.LittleEndian.AppendUint16(r, uint16(len(file.Path)))
	language := file.Language[:min(len(file.Language), math.MaxUint8)]
	r = append(r, byte(len(language)), byte(len(file.Skip)), byte(file.Category), byte(file.Role), flags)
	b.files = r
	b.names = append(append(append(b.names, file.Path...), language...), file.Skip...)
}

func (b *Builder) addChunks(text []byte, parsed *parse.File) {
	b.text, b.definitions, b.byName = text, parsed.Definitions, b.byName[:0]
	for i := range b.definitions {
		b.byName = append(b.byName, int32(i))
	}
	nameStart := func(i int32) uint32 { return b.definitions[i].Name.Start }
	slices.SortStableFunc(b.byName, func(x, y int32) int { return cmp.Compare(nameStart(x), nameStart(y)) })
	rest := b.byName
	for _, chunk := range parsed.Chunks {
		inside := 0
		for inside < len(rest) && nameStart(rest[inside]) < chunk.Span.End {
			inside++
		}
		b.addTerms(chunk, rest[:inside])
		b.addDetail(parsed, chunk, rest[:inside])
		rest = rest[inside:]

		b.chunks = binary.LittleEndian.AppendUint64(b.chunks, source.Hash(chunk.Span.Of(text)))
		for _, field := range [...]uint32{chunk.Span.Start, chunk.Span.End, chunk.StartLine, uint32(len(b.details))} {
			b.chunks = binary.LittleEndian.AppendUint32(b.chunks, field)
		}
	}
}

// ownerOf returns the name of what a definition belongs to, if anything.
func (b *Builder) ownerOf(i int32) []byte {
	definition := &b.definitions[i]
	if definition.Owner.Empty() && definition.Parent != symbol.NoParent {
		return b.definitions[definition.Parent].Name.Of(b.text)
	}
	return definition.Owner.Of(b.text)
}

func (b *Builder) addDetail(parsed *parse.File, chunk parse.Chunk, named []int32) {
	head, d := len(b.details), b.details
	d = append(d, make([]byte, detailHeadBytes)...)
	if chunk.Definition != symbol.NoParent {
		main := &b.definitions[chunk.Definition]
		d = fitSymbol(parsed.AppendLabel(d, b.text, chunk.Definition), len(d))
		d[head], d[head+3] = byte(main.Kind), byte(len(d)-head-detailHeadBytes)
		binary.LittleEndian.PutUint16(d[head+1:], uint16(main.Traits))
	}
	at, before := chunk.Span.Start, Definition{}
	for _, i := range named {
		definition := &b.definitions[i]
		next := Definition{
			Name: NameHash(definition.Name.Of(b.text)), Owner: OwnerHash(b.ownerOf(i)), Line: before.Line,
			Kind: definition.Kind, Traits: definition.Traits,
		}
		if start := definition.Name.Start; start > at {
			next.Line += bytes.Count(b.text[at:start], []byte("\n"))
			at = start
		}
		d, before = appendDefinition(d, next, before), next
	}
	b.details = d
}

func appendDefinition(dst []byte, d, before Definition) []byte {
	step := uint64(d.Line-before.Line) << 2
	if d.Owner != before.Owner {
		step |= newOwnerFlag
	}
	if d.Kind != before.Kind || d.Traits != before.Traits {
		step |= newKindFlag
	}
	dst = binary.AppendUvarint(binary.LittleEndian.AppendUint32(dst, d.Name), step)
	if step&newOwnerFlag != 0 {
		dst = binary.LittleEndian.AppendUint16(dst, d.Owner)
	}
	if step&newKindFlag != 0 {
		dst = append(binary.LittleEndian.AppendUint16(dst, uint16(d.Traits)), byte(d.Kind))
	}
	return dst
}
