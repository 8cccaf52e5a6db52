package bm25

import "slices"

// The most that one segment holds.
const (
	MaxChunks    = 1<<16 - 1
	MaxDocuments = 1<<16 - 1
)

// titlePrefix starts the terms of titles, whose postings are documents and not chunks. No word holds this byte.
const titlePrefix = "\x01"

// posting is a term in the chunk or document that its place in a list implies.
type posting struct {
	term termID
	mark Mark
}

// Builder makes a segment. Call Text and Label for a chunk and then EndChunk; call Title for a document and,
// after its chunks, EndDocument. The caller keeps within MaxChunks and MaxDocuments.
type Builder struct {
	vocabulary vocabulary
	// The postings of all chunks, as two lists because a pair would be padded to eight bytes.
	terms []termID
	marks []Mark

	chunkEnds    []uint32 // in terms
	lengths      []uint8
	documentEnds []uint16 // in chunks
	titles       []posting
	titleEnds    []uint32

	// The open chunk: each term's count and, in the top byte, its fields; the terms met; the words counted.
	tally   []uint32
	touched []termID
	words   int

	edges   []uint32
	keys    []uint64
	stream  []termID
	key     []byte
	encoder encoder
}

const tallyFieldShift = 24

// NewBuilder returns an empty builder.
func NewBuilder() *Builder {
	b := new(Builder)
	b.Reset()
	return b
}

// Reset empties the builder and keeps its memory.
func (b *Builder) Reset() {
	b.vocabulary.reset()
	b.terms, b.marks, b.titles = b.terms[:0], b.marks[:0], b.titles[:0]
	b.chunkEnds, b.lengths, b.documentEnds, b.titleEnds = b.chunkEnds[:0], b.lengths[:0], b.documentEnds[:0], b.titleEnds[:0]
}

// Expect makes room for about so many bytes of text. Growing step by step would copy the postings several times.
func (b *Builder) Expect(textBytes int) {
	const bytesPerPosting, bytesPerTerm = 9, 128
	b.terms, b.marks = Reserve(b.terms, textBytes/bytesPerPosting), Reserve(b.marks, textBytes/bytesPerPosting)
	b.tally = Reserve(b.tally, max(0, textBytes/bytesPerTerm-len(b.tally)))
	b.vocabulary.expect(textBytes / bytesPerTerm)
}

// Size estimates the memory that the builder and its encoded segment need.
func (b *Builder) Size() int {
	const perPosting, perTerm = 11, 48
	return perPosting*len(b.terms) + perTerm*len(b.vocabulary.ends) + b.vocabulary.size()
}

// Text adds text to the open chunk, and marks its terms as lying in fields. A chunk holds under 16 MB.
func (b *Builder) Text(text []byte, fields Mark) {
	b.count(b.tokenize(text), 1, fields)
	b.words += len(b.keys)
}

// Label marks the terms of a name as lying in fields, and the head of each of its words in headFields as well,
// without counting them as part of the chunk's text.
func (b *Builder) Label(name []byte, fields, headFields Mark) {
	b.count(b.tokenize(name), 0, fields)
	if headFields != 0 {
		b.count(b.heads(), 0, headFields)
	}
}

// heads returns the head of each word of the text that tokenize has just seen.
func (b *Builder) heads() []termID {
	v, heads := &b.vocabulary, b.stream[:0]
	for _, key := range b.keys {
		if terms := v.runs.find(key); terms.count > 0 {
			heads = append(heads, v.lists[terms.start])
		}
	}
	return heads
}

// Title adds text to the open document's title, in fields, with the head of each word in headFields as well.
func (b *Builder) Title(text []byte, fields, headFields Mark) {
	for _, term := range b.tokenize(text) {
		b.titles = append(b.titles, posting{b.titleTerm(term), fields})
	}
	for _, term := range b.heads() {
		b.titles = append(b.titles, posting{b.titleTerm(term), fields | headFields})
	}
}

func (b *Builder) titleTerm(term termID) termID {
	b.key = append(append(b.key[:0], titlePrefix...), b.vocabulary.term(term)...)
	return b.vocabulary.intern(b.key)
}

// tokenize returns the terms of text, with repeats. It leaves the keys of the text's runs in b.keys.
func (b *Builder) tokenize(text []byte) []termID {
	// Most runs have few terms. Copying this many and keeping the right number avoids a loop of uncertain length.
	const batch = 8
	v := &b.vocabulary
	b.edges = appendRuns(b.edges[:0], text)
	edges, keys := b.edges, resize(b.keys, len(b.edges)/2)
	for i := range keys {
		keys[i] = keyOf(text[edges[2*i]:edges[2*i+1]])
	}
	b.keys = keys
	v.runs.warm(keys)
	stream, n := b.stream[:cap(b.stream)], 0
	for i, key := range keys {
		slot := v.runs.find(key)
		terms := slot.termList
		if slot.key != key {
			terms = v.termsOf(text[edges[2*i]:edges[2*i+1]], key)
		}
		if start := int(terms.start); terms.count <= batch && n+batch <= len(stream) && start+batch <= len(v.lists) {
			from, to := (*[batch]termID)(v.lists[start:]), (*[batch]termID)(stream[n:])
			// Halves are copied by two instructions, where the whole would be by a call.
			*(*[4]termID)(to[:4]) = *(*[4]termID)(from[:4])
			*(*[4]termID)(to[4:]) = *(*[4]termID)(from[4:])
		} else {
			stream = append(stream[:n], v.list(terms)...)
			stream = stream[:cap(stream)]
		}
		n += int(terms.count)
	}
	b.stream = stream
	return stream[:n]
}

func (b *Builder) count(terms []termID, each uint32, fields Mark) {
	if each == 0 && fields == 0 {
		return
	}
	if missing := len(b.vocabulary.ends) - len(b.tally); missing > 0 {
		b.tally = append(b.tally, make([]uint32, missing)...)
	}
	n, tally, flags := len(b.touched), b.tally, uint32(fields)<<tallyFieldShift
	touched := slices.Grow(b.touched, len(terms))[:n+len(terms)]
	for _, term := range terms {
		seen := tally[term]
		tally[term] = (seen + each) | flags
		touched[n] = term
		if seen == 0 {
			n++
		}
	}
	b.touched = touched[:n]
}

// EndChunk closes the open chunk.
func (b *Builder) EndChunk() {
	b.terms = append(b.terms, b.touched...)
	first := len(b.marks)
	b.marks = slices.Grow(b.marks, len(b.touched))[:len(b.terms)]
	marks, tally := b.marks[first:], b.tally
	for i, term := range b.touched {
		frequency := min(tally[term]&(1<<tallyFieldShift-1), uint32(len(classOfFrequency)-1))
		marks[i] = classOfFrequency[frequency] | Mark(tally[term]>>tallyFieldShift)
		tally[term] = 0
	}
	b.chunkEnds = append(b.chunkEnds, uint32(len(b.terms)))
	b.lengths = append(b.lengths, classOfLength(b.words))
	b.touched, b.words = b.touched[:0], 0
}

// EndDocument closes the open document. It may have no chunks.
func (b *Builder) EndDocument() {
	start := 0
	if n := len(b.titleEnds); n > 0 {
		start = int(b.titleEnds[n-1])
	}
	title := b.titles[start:]
	slices.SortFunc(title, func(a, b posting) int { return int(a.term) - int(b.term) })
	b.titles = b.titles[:start]
	for _, p := range title {
		if last := len(b.titles) - 1; last >= start && b.titles[last].term == p.term {
			b.titles[last].mark |= p.mark
		} else {
			b.titles = append(b.titles, p)
		}
	}
	b.titleEnds = append(b.titleEnds, uint32(len(b.titles)))
	b.documentEnds = append(b.documentEnds, uint16(len(b.lengths)))
}
