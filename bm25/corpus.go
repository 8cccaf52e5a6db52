package bm25

import (
	"iter"

	"github.com/RoaringBitmap/roaring/v2"
)

// Corpus is a list of segments without their deleted documents. Its statistics, and so its scores, are exactly those
// of a corpus built afresh from the documents that are left.
type Corpus struct {
	parts []part
	// Chunks and Documents count what is not deleted. A document without chunks does not count.
	Chunks, Documents int
	// absent stands for every term that it lacks, as it does most of those that a search tries.
	absent Postings
}

type part struct {
	*Segment
	deleted *roaring.Bitmap
	gaps    []gap // the deleted documents, in order
}

// isLive reports whether a document has not been deleted.
func (p *part) isLive(document int) bool { return len(p.gaps) == 0 || !p.deleted.ContainsInt(document) }

type gap struct{ document, first, end int }

// Add appends a segment. The set of its deleted documents must not change afterwards.
// Live is the number of its other documents that have chunks.
func (c *Corpus) Add(segment *Segment, deleted *roaring.Bitmap, live int) {
	p := part{Segment: segment, deleted: deleted}
	c.Chunks += segment.chunks
	c.Documents += live
	for document := range roaring.Values(deleted) {
		first, end := segment.ChunksOf(int(document))
		p.gaps = append(p.gaps, gap{int(document), first, end})
		c.Chunks -= end - first
	}
	c.parts, c.absent.containers = append(c.parts, p), append(c.absent.containers, container{})
}

// Address locates a chunk in a corpus.
type Address struct{ Segment, Document, Chunk int }

// Postings says where one term occurs in a corpus. It must not be changed.
type Postings struct {
	// Chunks and Documents count where it occurs. For a title, only Documents is set.
	Chunks, Documents int

	containers []container
	title      bool
}

// Lookup finds a term in the chunks.
func (c *Corpus) Lookup(term string) *Postings { return c.lookup(term, false) }

// LookupTitle finds a term in the documents' titles. It counts as occurring in each chunk of such a document.
func (c *Corpus) LookupTitle(term string) *Postings { return c.lookup(titlePrefix+term, true) }

func (c *Corpus) lookup(term string, title bool) *Postings {
	p := &c.absent
	for i := range c.parts {
		found, documents := c.parts[i].lookup(term)
		if len(found.marks) == 0 {
			continue
		} else if p == &c.absent {
			p = &Postings{containers: make([]container, len(c.parts)), title: title}
		}
		p.containers[i] = found
		p.Documents += documents
		if !title {
			p.Chunks += len(p.containers[i].marks)
		}
		p.discount(&p.containers[i], c.parts[i].gaps)
	}
	return p
}

// discount takes the deleted documents out of the counts.
func (p *Postings) discount(postings *container, gaps []gap) {
	at := 0
	for i := 0; i < len(gaps) && at < len(postings.marks); i++ {
		first, end := gaps[i].first, gaps[i].end
		if p.title {
			first, end = gaps[i].document, gaps[i].document+1
		}
		from, _ := postings.seek(at, first)
		if at, _ = postings.seek(from, end); at > from {
			p.Documents--
			if !p.title {
				p.Chunks -= at - from
			}
		}
	}
}

// id is the number under which a chunk stands in the postings.
func (p *Postings) id(at Address) int {
	if p.title {
		return at.Document
	}
	return at.Chunk
}

// MarkAt describes the term in one chunk.
func (p *Postings) MarkAt(at Address) Mark {
	postings := &p.containers[at.Segment]
	if i, found := postings.seek(0, p.id(at)); found {
		return Mark(postings.marks[i])
	}
	return 0
}

// Within yields the chunks from first up to end of a segment that hold the term, each with its mark.
func (p *Postings) Within(segment, first, end int) iter.Seq2[int, Mark] {
	return func(yield func(int, Mark) bool) { p.containers[segment].within(first, end, yield) }
}

// Bitmap returns the chunks of a segment that hold the term.
func (p *Postings) Bitmap(segment int) *roaring.Bitmap {
	postings := &p.containers[segment]
	chunks := make([]uint32, 0, len(postings.marks))
	for chunk := range postings.all {
		chunks = append(chunks, uint32(chunk))
	}
	return roaring.BitmapOf(chunks...)
}
