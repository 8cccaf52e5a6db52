package subword

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/bits"
	"strings"
	"unsafe"
)

// BPESettings are the parts of a byte-level BPE tokenizer besides its tables.
type BPESettings struct {
	// Compose puts text into Unicode's form NFC, and AddSpace starts it with a space.
	Compose, AddSpace bool
	// Tokens is the size of the vocabulary.
	Tokens int
}

// mergeRules are the fields of a BPE model in a tokenizer.json.
type mergeRules struct {
	Merges       []pair  `json:"merges"`
	Suffix       string  `json:"end_of_word_suffix"`
	Dropout      float64 `json:"dropout"`
	IgnoreMerges bool    `json:"ignore_merges"`
}

// pair is written as a list or, in older files, as one string with a space.
type pair [2]string

func (p *pair) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return json.Unmarshal(data, (*[2]string)(p))
	}
	err := json.Unmarshal(data, &p[0])
	p[0], p[1], _ = strings.Cut(p[0], " ")
	return err
}

// CompileBPE turns a tokenizer.json into the arguments of [NewBPE]. It refuses what it would not run exactly.
func CompileBPE(content []byte) (settings BPESettings, literals, merges []byte, err error) {
	var d description
	if err := json.Unmarshal(content, &d); err != nil {
		return settings, nil, nil, err
	}
	if settings, err = d.bpeSettings(); err != nil {
		return settings, nil, nil, err
	}
	ids, err := d.vocabulary()
	if err != nil {
		return settings, nil, nil, err
	}
	if merges, err = d.mergeTable(ids); err != nil {
		return settings, nil, nil, err
	}
	var entries [vocabularies][]entry
	d.addLiterals(&entries, ids, settings.normalize)
	settings.Tokens = len(ids)
	return settings, buildTrie(entries).bytes(), merges, nil
}

func (d *description) bpeSettings() (BPESettings, error) {
	_, normalizer := d.Normalizer.flatten()
	splitters, splitter := d.PreTokenizer.flatten()
	switch m := d.Model; {
	case m.Type != "BPE":
		return BPESettings{}, unsupported("tokenizer model", m.Type, "WordPiece and BPE")
	case normalizer != "NFC" && normalizer != "none":
		return BPESettings{}, unsupported("normalizer", normalizer, "NFC")
	case splitter != "ByteLevel" || len(splitters) != 1 || splitters[0].UseRegex != nil && !*splitters[0].UseRegex:
		return BPESettings{}, unsupported("pre-tokenizer", splitter, "one ByteLevel with use_regex")
	case m.Prefix != "" || m.Suffix != "" || m.Dropout != 0 || m.IgnoreMerges:
		return BPESettings{}, errors.New("BPE with a prefix, a suffix, dropout or ignore_merges is not supported")
	}
	return BPESettings{Compose: normalizer == "NFC", AddSpace: splitters[0].AddSpace}, nil
}

// mergeTable returns a slot with the id of each byte, and then the slots of a [mergeTable].
func (d *description) mergeTable(ids map[string]uint32) ([]byte, error) {
	slots := make([]merge, byteValues+2<<bits.Len(uint(len(d.Model.Merges))))
	standIn := rune(byteValues) // the vocabulary spells the bytes that do not print with the characters from here on
	for b := range rune(byteValues) {
		spelling := b
		if b <= ' ' || 0x7f <= b && b <= 0xa0 || b == 0xad {
			spelling, standIn = standIn, standIn+1
		}
		id, ok := ids[string(spelling)]
		if inUTF8 := b < 0xc0 || 0xc2 <= b && b <= 0xf4; !ok && inUTF8 {
			return nil, fmt.Errorf("the vocabulary lacks the byte %#x", b)
		}
		slots[b].id = id
	}
	table := mergeTable(slots[byteValues:])
	for i, p := range d.Model.Merges {
		left, hasLeft := ids[p[0]]
		right, hasRight := ids[p[1]]
		id, ok := ids[p[0]+p[1]]
		if !hasLeft || !hasRight || !ok {
			return nil, fmt.Errorf("the vocabulary lacks a token of the merge %.40q", p)
		}
		*table.slot(left, right) = merge{left, right, uint32(i + 1), id}
	}
	return unsafe.Slice((*byte)(unsafe.Pointer(&slots[0])), len(slots)*mergeSize), nil
}
