package roots

import (
	"fmt"
	"sort"
	"strconv"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/text/unicode/norm"

	"sindexer/bm25"
	"sindexer/internal/files/paths"
	"sindexer/internal/index/segment"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/search/scan"
)

// ChunkID joins a hash of the path and one of the content, so that an outdated id still tells its file.
func ChunkID(path string, chunk *segment.Chunk) string {
	return fmt.Sprintf("%08x%08x", pathHash(path), uint32(chunk.Hash))
}

// pathHash is the same however a checkout spells the accents of a path.
func pathHash(path string) uint32 { return uint32(xxhash.Sum64String(norm.NFC.String(path))) }

// FindChunk returns the chunk that has an id, or that holds a place such as a.go:12.
func (v *View) FindChunk(id string) (bm25.Address, error) {
	if place, ok := paths.ParsePlace(id); ok {
		return v.chunkHolding(place)
	}
	hashes, err := strconv.ParseUint(id, 16, 64)
	if err != nil || len(id) != 16 {
		return bm25.Address{}, fmt.Errorf("%q is not a chunk id; give the id of a hit, or path:line", id)
	}
	err = fmt.Errorf("no file in %s has chunk %s; give the folder whose search showed the id, or search again", v.Given, id)
	for at, file := range v.Files {
		name, inside := v.Relative(file.Path)
		if !inside || pathHash(name) != uint32(hashes>>32) {
			continue
		}
		var end int
		for at.Chunk, end = v.Segments[at.Segment].Index.ChunksOf(at.Document); at.Chunk < end; at.Chunk++ {
			if uint32(v.Chunk(at).Hash) == uint32(hashes) {
				return at, nil
			}
		}
		err = fmt.Errorf("chunk %s is outdated, since %q has been edited; explore that file for its present outline", id, name)
	}
	return bm25.Address{}, err
}

func (v *View) chunkHolding(place paths.Place) (bm25.Address, error) {
	target, err := v.Locate(place.Path)
	if err != nil {
		return bm25.Address{}, err
	}
	for at, file := range v.Files {
		if file.Path == v.Prefix+target && file.Chunks > 0 {
			s := v.Segments[at.Segment]
			first, end := s.Index.ChunksOf(at.Document)
			at.Chunk = first + sort.Search(end-first-1, func(i int) bool { return s.Chunk(first+i+1).StartLine > place.First })
			return at, nil
		}
	}
	return bm25.Address{}, fmt.Errorf("no file is indexed at %q", target)
}

// ChunkAt returns the first chunk that overlaps a line. A blank line, or one of a file that is not indexed, has none.
func (v *View) ChunkAt(t *scan.Target, start, end int) (at bm25.Address, ok bool) {
	if at = t.Address; !t.Indexed {
		return at, false
	}
	first, last := v.Segments[at.Segment].Index.ChunksOf(at.Document)
	at.Chunk = first + sort.Search(last-first, func(i int) bool { return int(v.Segments[at.Segment].Chunk(first+i).Span.End) > start })
	return at, at.Chunk < last && int(v.Chunk(at).Span.Start) <= end
}

// IDAt returns the id of the chunk of a file that holds a span, or "".
func (v *View) IDAt(file bm25.Address, span symbol.Span) string {
	at, ok := v.ChunkAt(&scan.Target{Address: file, Indexed: true}, int(span.Start), int(span.End))
	if !ok {
		return ""
	}
	return v.IDOf(at)
}

// IDOf returns the id of a chunk.
func (v *View) IDOf(at bm25.Address) string {
	chunk := v.Chunk(at)
	return ChunkID(v.Shown(v.File(at).Path), &chunk)
}
