package bm25

import "iter"

// Each yields the chunks that hold a term in all the given fields, in order and without the deleted ones.
// For a title it yields the documents, with addresses whose Chunk is not set.
func (c *Corpus) Each(p *Postings, fields Mark) iter.Seq[Address] {
	return func(yield func(Address) bool) {
		for i, segment := range c.parts {
			for id, mark := range p.containers[i].all {
				if mark&fields != fields {
					continue
				}
				at := Address{Segment: i, Document: id}
				if !p.title {
					at.Document, at.Chunk = segment.DocumentOf(id), id
				}
				if segment.isLive(at.Document) && !yield(at) {
					return
				}
			}
		}
	}
}
