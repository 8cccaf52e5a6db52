package bm25

import (
	"bytes"
	"encoding/binary"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/RoaringBitmap/roaring/v2"
	"golang.org/x/text/unicode/norm"
)

// signature is a Bloom filter of the three-byte sequences in a block's terms. It lets a search for part of a word
// pass over nearly all of the dictionary. Its first bit stands for those that end beyond ASCII.
type signature [signatureBytes / 8]uint64

const signatureBytes = 32

func (s *signature) add(text []byte) {
	for i := 2; i < len(text); i++ {
		bit := max(1, (uint32(text[i-2])<<16|uint32(text[i-1])<<8|uint32(text[i]))*0x9e3779b1>>24)
		s[bit>>6] |= 1 << (bit & 63)
		s[0] |= uint64(text[i] >> 7)
	}
}

// addTerm adds what a term has beyond the bytes that it shares with the one before.
func (s *signature) addTerm(term []byte, shared int) {
	if s.add(term[max(shared-2, 0):]); len(term) >= maxTermBytes { // what was cut off could be anything
		for i := range s {
			s[i] = ^uint64(0)
		}
	}
}

func (s *signature) appendTo(dst []byte) []byte {
	for _, word := range s {
		dst = binary.LittleEndian.AppendUint64(dst, word)
	}
	return dst
}

func (s *signature) isWithin(stored []byte) bool {
	var absent uint64
	for i, word := range s {
		absent |= word &^ binary.LittleEndian.Uint64(stored[8*i:])
	}
	return absent == 0
}

// TermsWithPrefix yields the terms that start with prefix, once for each segment that has them, with the fields that
// they occur in there. Deleted documents do not count. A term is valid until the next is yielded.
func (c *Corpus) TermsWithPrefix(prefix string) iter.Seq2[[]byte, Mark] {
	return func(yield func([]byte, Mark) bool) {
		var e entryReader
		for _, segment := range c.parts {
		blocks:
			for block := max(segment.blockOf(prefix), 0); block < segment.blocks; block++ {
				e = segment.entries(block)
				for e.next() {
					switch term := e.term(); {
					case e.isTitle():
					case bytes.HasPrefix(term, []byte(prefix)):
						if fields, isLive := segment.fieldsOf(e.postings()); isLive && !yield(term, fields) {
							return
						}
					case string(term) > prefix:
						break blocks
					}
				}
			}
		}
	}
}

// fieldsOf returns the fields of a term in the documents that are not deleted, and whether it is in any.
func (p *part) fieldsOf(postings container) (fields Mark, isLive bool) {
	var all Mark
	for _, mark := range postings.marks {
		all |= Mark(mark)
	}
	if all &^= frequencyMask; len(p.gaps) == 0 {
		return all, true
	}
	for chunk, mark := range postings.all {
		if mark &= all; (!isLive || mark&^fields != 0) && p.isLive(p.DocumentOf(chunk)) {
			if fields, isLive = fields|mark, true; fields == all {
				break
			}
		}
	}
	return fields, isLive
}

// Fragment is text that may be part of a word. Its last character is apart, because a term may lack it (the stems of
// "cache" and "query"), or hold it merged with an accent that follows.
type Fragment struct {
	body string
	last byte // the first byte of the character
}

// Fragments returns some that are in every document that contains a literal text in any case, the longest first.
func Fragments(literal string) (fragments []Fragment) {
	if norm.NFKC.FirstBoundaryInString(literal) != 0 { // its start may merge with what stands before it
		return nil
	}
	// Accents at its end may change places with those that follow.
	words := Words(strings.TrimRightFunc(literal, func(r rune) bool { return !norm.NFKC.PropertiesString(string(r)).BoundaryBefore() }))
	slices.SortStableFunc(words, func(a, b Word) int { return len(b.Whole) - len(a.Whole) })
	const enoughWords = 4
	for _, word := range words[:min(enoughWords, len(words))] {
		_, size := utf8.DecodeLastRuneInString(word.Whole)
		if end := len(word.Whole) - size; end >= 3 {
			fragments = append(fragments, Fragment{word.Whole[:end], word.Whole[end]})
		}
	}
	return fragments
}

func (f Fragment) mayBeIn(term []byte) bool {
	if len(term) >= maxTermBytes {
		return true
	}
	for {
		at := bytes.Index(term, []byte(f.body))
		if at < 0 {
			return false
		}
		rest := term[at+len(f.body):]
		if len(rest) == 0 && f.last == 'e' || len(rest) > 0 && (rest[0] == f.last || rest[0] >= utf8.RuneSelf || len(rest) == 1 && f.last == 'y') {
			return true
		}
		term = term[at+1:]
	}
}

// IsCommon reports whether a fragment is a word of its own in many documents, which takes little time to tell.
func (s *Segment) IsCommon(f Fragment) bool {
	const share = 16
	_, documents := s.lookup(Stem(f.body + string(rune(f.last))))
	return documents*share > s.documents
}

// DocumentsWith returns documents among which are all that have a fragment.
func (s *Segment) DocumentsWith(f Fragment) *roaring.Bitmap {
	var body signature
	body.add([]byte(f.body))
	whole := body
	if f.last != 'e' && f.last != 'y' {
		whole.add(append([]byte(f.body), f.last))
	}
	signatures := s.source.Bytes(s.signatures, signatureBytes*s.blocks)
	owners, found := s.source.Bytes(s.owners, 2*s.chunks), make([]uint64, bitmapWords(s.documents))
	for block := range s.blocks {
		stored := signatures[signatureBytes*block:][:signatureBytes]
		if !body.isWithin(stored) || stored[0]&1 == 0 && !whole.isWithin(stored) {
			continue
		}
		e := s.entries(block)
		for e.next() {
			if e.isTitle() || !f.mayBeIn(e.term()) {
				continue
			}
			postings := e.postings()
			for chunk := range postings.all {
				document := uint16At(owners, chunk)
				found[document>>6] |= 1 << (document & 63)
			}
		}
	}
	return roaring.FromDense(found, false)
}
