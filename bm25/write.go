package bm25

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// encoder holds the buffers of Encode.
type encoder struct {
	next       []uint32 // per term, where its next posting goes
	ids        []uint16
	marks      []byte
	order      []sortKey
	spare      []sortKey
	documentOf []uint16

	head, blocks, signatures, dictionary, postings []byte
}

// Encode returns the segment, in the layout that [Open] describes, as pieces to be joined.
// They are valid until the builder's next use.
func (b *Builder) Encode() [][]byte {
	e := &b.encoder
	e.documentOf = e.documentOf[:0]
	for document, end := range b.documentEnds {
		for len(e.documentOf) < int(end) {
			e.documentOf = append(e.documentOf, uint16(document))
		}
	}
	e.invert(b)
	e.sortTerms(&b.vocabulary)
	e.writeTerms(&b.vocabulary)

	e.head = e.head[:0]
	for _, n := range []int{len(b.lengths), len(b.documentEnds), len(e.blocks) / blockEntryBytes, len(e.dictionary)} {
		e.head = binary.LittleEndian.AppendUint32(e.head, uint32(n))
	}
	e.head = appendUint16s(appendUint16s(append(e.head, 0, 0), b.documentEnds), e.documentOf)
	return [][]byte{e.head, b.lengths, e.blocks, e.signatures, e.dictionary, e.postings}
}

// invert groups the postings by term with a counting sort. Afterwards term t's lie between next[t] and next[t+1].
func (e *encoder) invert(b *Builder) {
	e.next = resize(e.next, len(b.vocabulary.ends)+2)
	clear(e.next)
	counts := e.next[2:]
	for _, term := range b.terms {
		counts[term]++
	}
	for _, p := range b.titles {
		counts[p.term]++
	}
	for i := 1; i < len(e.next); i++ {
		e.next[i] += e.next[i-1]
	}
	total := len(b.terms) + len(b.titles)
	e.ids, e.marks = resize(e.ids, total), resize(e.marks, total)
	next, ids, marks := e.next[1:], e.ids, e.marks
	place := func(term termID, id int, mark Mark) {
		at := next[term]
		ids[at], marks[at], next[term] = uint16(id), byte(mark), at+1
	}
	at := uint32(0)
	for chunk, end := range b.chunkEnds {
		for ; at < end; at++ {
			place(b.terms[at], chunk, b.marks[at])
		}
	}
	at = 0
	for document, end := range b.titleEnds {
		for ; at < end; at++ {
			place(b.titles[at].term, document, b.titles[at].mark)
		}
	}
}

func (e *encoder) writeTerms(v *vocabulary) {
	blocks := len(e.order)/blockTerms + 1
	e.blocks, e.signatures = Reserve(e.blocks[:0], blockEntryBytes*blocks), Reserve(e.signatures[:0], signatureBytes*blocks)
	e.dictionary = Reserve(e.dictionary[:0], len(v.text)+2*len(e.order))
	e.postings = Reserve(e.postings[:0], 3*len(e.ids))
	var previous []byte
	var seen signature
	for i, key := range e.order {
		term := v.term(key.term)
		if i%blockTerms == 0 {
			e.blocks = binary.LittleEndian.AppendUint64(e.blocks, prefixOf(term))
			e.blocks = binary.LittleEndian.AppendUint32(e.blocks, uint32(len(e.dictionary)))
			e.blocks = binary.LittleEndian.AppendUint32(e.blocks, uint32(len(e.postings)))
			previous = nil
		}
		shared := 0
		for shared < len(previous) && shared < len(term) && previous[shared] == term[shared] {
			shared++
		}
		start, end := e.next[key.term], e.next[key.term+1]
		ids, title := e.ids[start:end], bytes.HasPrefix(term, []byte(titlePrefix))
		e.writeEntry(shared, term[shared:], ids, title)
		e.writeContainer(ids, !title && isDense(len(ids), len(e.documentOf)))
		e.postings = append(e.postings, e.marks[start:end]...)
		previous = term
		if seen.addTerm(term, shared); (i+1)%blockTerms == 0 || i+1 == len(e.order) {
			e.signatures, seen = seen.appendTo(e.signatures), signature{}
		}
	}
}

func (e *encoder) writeEntry(shared int, suffix []byte, ids []uint16, title bool) {
	if len(ids) == 1 {
		e.dictionary = append(append(e.dictionary, byte(shared)|onePosting, byte(len(suffix))), suffix...)
		return
	}
	e.dictionary = append(append(e.dictionary, byte(shared), byte(len(suffix))), suffix...)
	e.dictionary = binary.AppendUvarint(e.dictionary, uint64(len(ids)))
	if !title {
		e.dictionary = binary.AppendUvarint(e.dictionary, uint64(e.countDocuments(ids)))
	}
}

func (e *encoder) countDocuments(chunks []uint16) int {
	count, last := 0, -1
	for _, chunk := range chunks {
		document := int(e.documentOf[chunk])
		if document != last {
			count++
		}
		last = document
	}
	return count
}

func (e *encoder) writeContainer(ids []uint16, dense bool) {
	if !dense {
		e.postings = appendUint16s(e.postings, ids)
		return
	}
	at := 0
	for word := range bitmapWords(len(e.documentOf)) {
		var set uint64
		before := at
		for ; at < len(ids) && int(ids[at]>>6) == word; at++ {
			set |= 1 << (ids[at] & 63)
		}
		e.postings = binary.LittleEndian.AppendUint16(binary.LittleEndian.AppendUint64(e.postings, set), uint16(before))
	}
}

func appendUint16s(dst []byte, values []uint16) []byte {
	for _, value := range values {
		dst = binary.LittleEndian.AppendUint16(dst, value)
	}
	return dst
}

// resize returns a slice of n elements of any content, in the memory of s if that is enough.
func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// Reserve is [slices.Grow] for an estimate. It leaves the new room untouched, so that what is never used costs no memory.
func Reserve[T any](s []T, n int) []T {
	if cap(s)-len(s) >= n {
		return s
	}
	return append(make([]T, 0, len(s)+n), s...)
}
