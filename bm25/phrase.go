package bm25

import (
	"strings"

	"github.com/RoaringBitmap/roaring/v2"
)

// Phrase is a sequence of words that must stand together. Case does not matter, nor what separates the words
// (space, punctuation or underscores), and a phrase may start or end at a part of an identifier. Nothing is stemmed.
//
// The index holds no positions: it narrows the chunks to [Corpus.Candidates], and [Phrase.In] decides on the text.
type Phrase struct {
	pieces  [][]rune // folded
	words   []Word
	scratch splitter
}

// NewPhrase returns the phrase that text spells, or nil if it has no word. A phrase is not safe for concurrent use.
func NewPhrase(text string) *Phrase {
	p := &Phrase{words: Words(strings.ReplaceAll(text, "_", " "))}
	p.scratch.decode([]byte(text))
	for i, l := range p.scratch.letters {
		if isGap(l) {
			continue
		}
		if i == 0 || isGap(p.scratch.letters[i-1]) {
			p.pieces = append(p.pieces, nil)
		}
		p.pieces[len(p.pieces)-1] = append(p.pieces[len(p.pieces)-1], l.folded())
	}
	if len(p.pieces) == 0 {
		return nil
	}
	return p
}

func isGap(l letter) bool { return l.class() <= underscore }

// In reports whether text holds the phrase.
func (p *Phrase) In(text []byte) bool {
	p.scratch.decode(text)
	letters, first := p.scratch.letters, p.pieces[0][0]
	for at, l := range letters {
		if l.folded() == first && isBoundary(letters, at) && p.standsAt(letters, at) {
			return true
		}
	}
	return false
}

func (p *Phrase) standsAt(text []letter, at int) bool {
	for i, piece := range p.pieces {
		start := at
		for i > 0 && at < len(text) && isGap(text[at]) {
			at++
		}
		if i > 0 && at == start || len(text)-at < len(piece) {
			return false
		}
		for _, r := range piece {
			if text[at].folded() != r {
				return false
			}
			at++
		}
	}
	return isBoundary(text, at)
}

// isBoundary reports whether a word, or a part of one, can start or end before text[at].
func isBoundary(text []letter, at int) bool {
	if at == 0 || at == len(text) {
		return true
	}
	before, class := text[at-1].class(), text[at].class()
	return before <= underscore || class <= underscore || before == unspaced || class == unspaced ||
		startsPart(before, class, text, at)
}

// Candidates returns, for each segment, the chunks that have all the phrase's words; nil stands for all chunks.
func (c *Corpus) Candidates(p *Phrase) []*roaring.Bitmap {
	const enoughWords = 16 // more hardly narrow the search
	candidates := make([]*roaring.Bitmap, len(c.parts))
	for _, word := range p.words[:min(len(p.words), enoughWords)] {
		if !IsIndexedPart(word.Whole) {
			continue
		}
		// The text may spell the word in another case, and so have it in one part or in several.
		joined, stemmed := c.Lookup(word.Whole), c.Lookup(Stem(word.Whole))
		var parts []*Postings
		for _, part := range word.Parts {
			if IsIndexedPart(part) {
				parts = append(parts, c.Lookup(Stem(part)))
			}
		}
		for i := range candidates {
			var split *roaring.Bitmap
			for _, part := range parts {
				split = intersect(split, part.Bitmap(i))
			}
			holders := roaring.Or(joined.Bitmap(i), stemmed.Bitmap(i))
			if split != nil {
				holders.Or(split)
			}
			candidates[i] = intersect(candidates[i], holders)
		}
	}
	return candidates
}

// intersect narrows a, where nil stands for everything, to b.
func intersect(a, b *roaring.Bitmap) *roaring.Bitmap {
	if a == nil {
		return b
	}
	a.And(b)
	return a
}
