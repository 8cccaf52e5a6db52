// Package bm25 is a keyword index for code: a tokenizer, an inverted index, and top-k search.
//
// A document (a file) is a run of chunks. A [Builder] turns documents into the bytes of an immutable
// [Segment]. A segment holds at most [MaxChunks] chunks, so each posting list is one container in the manner of
// roaring: a sorted array of 16-bit numbers when it is sparse, a bitmap when it is dense. Beside each posting stands one byte,
// its [Mark], with the term's frequency and the fields that it occurs in. A [Corpus] joins segments and their
// deletions, and [Corpus.Top] finds the best chunks.
//
// The containers' format is our own (see [Open]), since a posting's mark is found by its rank in the container.
// The roaring library holds the sets that cross the API: deleted documents, and candidates for phrases and scans.
package bm25
