package bm25

import (
	"encoding/binary"
	"math/bits"

	"github.com/cespare/xxhash/v2"
)

// termID numbers the terms of a segment under construction, in order of first sight.
type termID = uint32

// termList locates a list of terms in vocabulary.lists.
type termList struct{ start, count uint32 }

// vocabulary numbers terms, and remembers the terms of each run of text, so that a run is split and stemmed once.
type vocabulary struct {
	runs  hashTable // a run's terms, its first word's head first
	terms hashTable // a term's id in start
	text  []byte    // all terms, end to end
	ends  []uint32  // where each term ends in text
	forms []termList
	lists []termID

	splitter splitter
	stemmer  stemmer
	gathered []termID
}

func (v *vocabulary) reset() {
	v.runs.reset()
	v.terms.reset()
	v.text, v.ends, v.forms, v.lists = v.text[:0], v.ends[:0], v.forms[:0], v.lists[:0]
}

func (v *vocabulary) expect(terms int) {
	const bytesPerTerm, termsPerRun = 16, 4
	v.runs.expect(terms)
	v.terms.expect(terms)
	v.text, v.lists = Reserve(v.text, bytesPerTerm*terms), Reserve(v.lists, termsPerRun*terms)
	v.ends, v.forms = Reserve(v.ends, terms), Reserve(v.forms, terms)
}

// size estimates the memory in use.
func (v *vocabulary) size() int {
	const perEntry = 40 // a 16-byte slot in a table that is under half full
	return perEntry*(v.runs.used+v.terms.used) + len(v.text) + 12*len(v.ends) + 4*len(v.lists)
}

func (v *vocabulary) term(id termID) []byte {
	if id == 0 {
		return v.text[:v.ends[0]]
	}
	return v.text[v.ends[id-1]:v.ends[id]]
}

func (v *vocabulary) list(l termList) []termID { return v.lists[l.start : l.start+l.count] }

func (v *vocabulary) intern(term []byte) termID {
	key := keyOf(term)
	slot := v.terms.find(key)
	if slot.key == key {
		return slot.start
	}
	id := termID(len(v.ends))
	v.text = append(v.text, term...)
	v.ends = append(v.ends, uint32(len(v.text)))
	v.forms = append(v.forms, termList{})
	v.terms.insert(slot, key, termList{start: id})
	return id
}

// termsOf returns the terms of a run whose key is known.
func (v *vocabulary) termsOf(run []byte, key uint64) termList {
	slot := v.runs.find(key)
	if slot.key == key {
		return slot.termList
	}
	v.gathered = v.gathered[:0]
	v.splitter.split(run, v.gatherWord)
	terms := v.keep(v.gathered...)
	v.runs.insert(slot, key, terms)
	return terms
}

func (v *vocabulary) gatherWord(whole []byte, parts [][]byte) {
	if len(parts) == 0 {
		v.gatherForms(whole)
		return
	}
	v.gathered = append(v.gathered, v.intern(whole))
	for _, part := range parts {
		if IsIndexedPart(part) {
			v.gatherForms(part)
		}
	}
}

func (v *vocabulary) gatherForms(word []byte) {
	id := v.intern(word)
	if !mayHaveForms(word) {
		v.gathered = append(v.gathered, id)
		return
	}
	if v.forms[id].count == 0 {
		stem, second := v.stemmer.forms(word)
		idOf := func(form []byte) termID {
			if string(form) == string(word) {
				return id
			}
			return v.intern(form)
		}
		forms := v.keep(idOf(stem))
		if second != nil {
			forms.count += v.keep(idOf(second)).count
		}
		v.forms[id] = forms
	}
	for _, form := range v.list(v.forms[id]) { //nolint:staticcheck // at most two, which is too few for a call of copy
		v.gathered = append(v.gathered, form)
	}
}

func (v *vocabulary) keep(terms ...termID) termList {
	start := len(v.lists)
	v.lists = append(v.lists, terms...)
	return termList{uint32(start), uint32(len(terms))}
}

// keyOf identifies a text that is not empty and has no zero byte. Up to seven bytes are their own key. Longer texts
// are known by a 63-bit hash alone: two of a segment's million texts collide once in about twenty million segments.
func keyOf(text []byte) uint64 {
	const hashed = 1 << 63
	n := len(text)
	switch {
	case n < 8 && cap(text) >= 8:
		return binary.LittleEndian.Uint64(text[:8]) & (1<<(8*uint(n)&63) - 1)
	case n < 8:
		var padded [8]byte
		copy(padded[:], text)
		return binary.LittleEndian.Uint64(padded[:])
	case n <= 16:
		first, last := binary.LittleEndian.Uint64(text), binary.LittleEndian.Uint64(text[n-8:])
		return mix(mix(first^0xa0761d6478bd642f, last^0xe7037ed1a0b428db)+uint64(n), 0x8ebc6af09c88c6e3) | hashed
	}
	return xxhash.Sum64(text) | hashed
}

func mix(a, b uint64) uint64 {
	hi, lo := bits.Mul64(a, b)
	return hi ^ lo
}
