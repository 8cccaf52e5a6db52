package bm25

import "slices"

// The most that one segment holds.
const (
	MaxPassages  = 1<<16 - 1
	MaxDocuments = 1<<16 - 1
)

// titlePrefix starts the terms of titles, whose postings are documents and not passages. No word holds this byte.
const titlePrefix = "\x01"

// posting is a term in the passage or document that its place in a list implies.
type posting struct {
	term termID
	mark Mark
}

// Builder makes a segment. Call Text and Label for a passage and then EndPassage; call Title for a document and,
// after its passages, EndDocument. The caller keeps within MaxPassages and MaxDocuments.
type Builder struct {
	vocabulary vocabulary
	// The postings of all passages, as two lists because a pair would be padded to eight bytes.
	terms []termID
	marks []Mark

	passageEnds  []uint32 // in terms
	lengths      []uint8
	documentEnds []uint16 // in passages
	titles       []posting
	titleEnds    []uint32

	// The open passage: each term's count and, in the top byte, its fields; the terms met; the words counted.
	tally   []uint32
	touched []termID
	words   int

	edges   []uint32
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
	b.passageEnds, b.lengths, b.documentEnds, b.titleEnds = b.passageEnds[:0], b.lengths[:0], b.documentEnds[:0], b.titleEnds[:0]
}

// Size estimates the memory that the builder and its encoded segment need.
func (b *Builder) Size() int {
	const perPosting, perTerm = 11, 48
	return perPosting*len(b.terms) + perTerm*len(b.vocabulary.ends) + b.vocabulary.size()
}

// Text adds text to the open passage, and marks its terms as lying in fields. A passage holds under 16 MB.
func (b *Builder) Text(text []byte, fields Mark) {
	b.count(b.tokenize(text), 1, fields)
	b.words += len(b.edges) / 2
}

// Label marks the terms of a name as lying in fields, and the head of each of its words in headFields as well,
// without counting them as part of the passage's text.
func (b *Builder) Label(name []byte, fields, headFields Mark) {
	b.count(b.tokenize(name), 0, fields)
	if headFields != 0 {
		b.count(b.heads(name), 0, headFields)
	}
}

// heads returns the head of each word of text, which tokenize has just seen.
func (b *Builder) heads(text []byte) []termID {
	v, heads := &b.vocabulary, b.stream[:0]
	for i := 0; i < len(b.edges); i += 2 {
		run := text[b.edges[i]:b.edges[i+1]]
		if terms := v.termsOf(run, keyOf(run)); terms.count > 0 {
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
	for _, term := range b.heads(text) {
		b.titles = append(b.titles, posting{b.titleTerm(term), fields | headFields})
	}
}

func (b *Builder) titleTerm(term termID) termID {
	b.key = append(append(b.key[:0], titlePrefix...), b.vocabulary.term(term)...)
	return b.vocabulary.intern(b.key)
}

// tokenize returns the terms of text, with repeats. It leaves the text's runs in b.edges.
func (b *Builder) tokenize(text []byte) []termID {
	// Most runs have few terms. Copying this many and keeping the right number avoids a loop of uncertain length.
	const batch = 8
	v := &b.vocabulary
	b.edges = appendRuns(b.edges[:0], text)
	stream, n := b.stream[:cap(b.stream)], 0
	for edges := b.edges; len(edges) >= 2; edges = edges[2:] {
		run := text[edges[0]:edges[1]]
		key := keyOf(run)
		slot := v.runs.find(key)
		terms := slot.termList
		if slot.key != key {
			terms = v.termsOf(run, key)
		}
		if start := int(terms.start); terms.count <= batch && n+batch <= len(stream) && start+batch <= len(v.lists) {
			*(*[batch]termID)(stream[n:]) = [batch]termID(v.lists[start:])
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

// EndPassage closes the open passage.
func (b *Builder) EndPassage() {
	b.terms = append(b.terms, b.touched...)
	first := len(b.marks)
	b.marks = slices.Grow(b.marks, len(b.touched))[:len(b.terms)]
	marks, tally := b.marks[first:], b.tally
	for i, term := range b.touched {
		frequency := min(tally[term]&(1<<tallyFieldShift-1), uint32(len(classOfFrequency)-1))
		marks[i] = classOfFrequency[frequency] | Mark(tally[term]>>tallyFieldShift)
		tally[term] = 0
	}
	b.passageEnds = append(b.passageEnds, uint32(len(b.terms)))
	b.lengths = append(b.lengths, classOfLength(b.words))
	b.touched, b.words = b.touched[:0], 0
}

// EndDocument closes the open document. It may have no passages.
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
