package bm25

import (
	"encoding/binary"
	"sort"
)

const (
	headerBytes     = 16
	blockTerms      = 16
	blockEntryBytes = 16
	onePosting      = 0x80
)

// Source gives access to a segment's bytes. It may check them as they are first asked for.
type Source interface {
	Bytes(offset, length int) []byte
}

// Segment is an immutable index. It reads from its source only what a query needs.
type Segment struct {
	source                    Source
	chunks, documents, blocks int
	// Where each part starts in the source.
	owners, lengths, blockTable, signatures, dictionary, postings int
}

// Open reads a segment that [Builder.Encode] wrote. It trusts the source to vouch for the bytes.
// Numbers are little-endian:
//
//	header      uint32 each: chunks, documents, blocks, dictionary bytes
//	starts      uint16 per document, its first chunk, and one more for the end
//	owners      uint16 per chunk, its document
//	lengths     byte per chunk, its length class
//	block table per 16 terms: uint64 of the first term's first 8 bytes, uint32 dictionary offset, uint32 postings offset
//	signatures  per block: 256 bits, a Bloom filter of its terms' three-byte sequences; see [signature]
//	dictionary  per term, in byte order: bytes shared with the term before in its block (plus 128 if it has one
//	            posting), suffix length, suffix, and for several postings uvarint postings and, unless it is a
//	            title term, uvarint documents
//	postings    per term: a container, then a mark per posting
//
// A container is an array of uint16 or, where that is smaller, a bitmap: per 64 chunks a uint64, and a uint16
// that counts the postings before it. A title term starts with the byte 1 and has an array of documents.
func Open(source Source) *Segment {
	header := source.Bytes(0, headerBytes)
	field := func(i int) int { return int(binary.LittleEndian.Uint32(header[4*i:])) }
	s := &Segment{source: source, chunks: field(0), documents: field(1), blocks: field(2)}
	s.owners = headerBytes + 2*(s.documents+1)
	s.lengths = s.owners + 2*s.chunks
	s.blockTable = s.lengths + s.chunks
	s.signatures = s.blockTable + blockEntryBytes*s.blocks
	s.dictionary = s.signatures + signatureBytes*s.blocks
	s.postings = s.dictionary + field(3)
	return s
}

// Chunks returns the number of chunks.
func (s *Segment) Chunks() int { return s.chunks }

// ChunksOf returns the range of a document's chunks.
func (s *Segment) ChunksOf(document int) (first, end int) {
	starts := s.source.Bytes(headerBytes+2*document, 4)
	return uint16At(starts, 0), uint16At(starts, 1)
}

// Lengths returns the length classes of the chunks from first up to end, for [Impacts.Of].
func (s *Segment) Lengths(first, end int) []byte { return s.source.Bytes(s.lengths+first, end-first) }

// DocumentOf returns the document that a chunk belongs to.
func (s *Segment) DocumentOf(chunk int) int {
	return uint16At(s.source.Bytes(s.owners+2*chunk, 2), 0)
}

func uint16At(values []byte, i int) int { return int(binary.LittleEndian.Uint16(values[2*i:])) }

// block returns a block's dictionary entries and the offset of its postings.
func (s *Segment) block(i int) (entries []byte, postings int) {
	entry := s.source.Bytes(s.blockTable+blockEntryBytes*i, blockEntryBytes)
	start, end := s.dictionary+int(binary.LittleEndian.Uint32(entry[8:])), s.postings
	if i+1 < s.blocks {
		end = s.dictionary + int(binary.LittleEndian.Uint32(s.source.Bytes(s.blockTable+blockEntryBytes*(i+1)+8, 4)))
	}
	return s.source.Bytes(start, end-start), s.postings + int(binary.LittleEndian.Uint32(entry[12:]))
}

// blockOf returns the last block whose first term is not after term, or -1.
func (s *Segment) blockOf(term string) int {
	prefix := prefixOf(term)
	return sort.Search(s.blocks, func(i int) bool {
		first := binary.LittleEndian.Uint64(s.source.Bytes(s.blockTable+blockEntryBytes*i, 8))
		if first != prefix {
			return first > prefix
		}
		entries, _ := s.block(i)
		return string(entries[2:2+entries[1]]) > term
	}) - 1
}

// lookup returns a term's postings, which may be none, and how many documents they lie in.
func (s *Segment) lookup(term string) (postings container, documents int) {
	block := s.blockOf(term)
	if block < 0 {
		return container{}, 0
	}
	e := s.entries(block)
	// No term is spelled out: one that shares more with the term before than that did with ours comes before ours too.
	for matched := 0; len(e.rest) > 0; {
		shared, suffix := e.step()
		if shared > matched {
			continue
		}
		wanted, n := term[shared:], 0
		for n < len(suffix) && n < len(wanted) && suffix[n] == wanted[n] {
			n++
		}
		if n == len(suffix) && n == len(wanted) {
			return e.postings(), e.documents
		} else if n == len(wanted) || n < len(suffix) && suffix[n] > wanted[n] {
			break
		}
		matched = shared + n
	}
	return container{}, 0
}

// entryReader steps through the terms of one block.
type entryReader struct {
	segment *Segment
	rest    []byte
	buffer  [len(titlePrefix) + maxTermBytes]byte

	// Of the current term: its length in buffer, its counts, and where its container lies.
	length, count, documents, offset, size int
	dense                                  bool
}

func (s *Segment) entries(block int) entryReader {
	entries, offset := s.block(block)
	return entryReader{segment: s, rest: entries, offset: offset}
}

func (e *entryReader) next() bool {
	if len(e.rest) == 0 {
		return false
	}
	shared, suffix := e.step()
	e.length = shared + copy(e.buffer[shared:], suffix)
	return true
}

// step reads the next entry, and returns its term as the length of what it shares with the one before, and the rest.
func (e *entryReader) step() (shared int, suffix []byte) {
	shared, end, several := int(e.rest[0]&^onePosting), 2+int(e.rest[1]), e.rest[0]&onePosting == 0
	suffix, e.rest, e.offset = e.rest[2:end], e.rest[end:], e.offset+e.size+e.count
	if shared == 0 {
		e.buffer[0] = suffix[0]
	}
	if e.count = 1; several {
		e.count = takeUvarint(&e.rest)
	}
	if e.documents = e.count; several && !e.isTitle() {
		e.documents = takeUvarint(&e.rest)
	}
	e.dense = !e.isTitle() && isDense(e.count, e.segment.chunks)
	e.size = containerBytes(e.count, e.segment.chunks, e.dense)
	return shared, suffix
}

func (e *entryReader) term() []byte  { return e.buffer[:e.length] }
func (e *entryReader) isTitle() bool { return e.buffer[0] == titlePrefix[0] }

func (e *entryReader) postings() container {
	data := e.segment.source.Bytes(e.offset, e.size+e.count)
	return container{ids: data[:e.size], marks: data[e.size:], dense: e.dense}
}

func takeUvarint(data *[]byte) int {
	value, size := binary.Uvarint(*data)
	*data = (*data)[size:]
	return int(value)
}
