package pipeline

import (
	"fmt"
	"strconv"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/text/unicode/norm"

	"sindexer/bm25"
	"sindexer/internal/index/segment"
)

// chunkID joins a hash of the path and one of the content, so that an outdated id still tells its file.
func chunkID(path string, chunk *segment.Chunk) string {
	return fmt.Sprintf("%08x%08x", pathHash(path), uint32(chunk.Hash))
}

// pathHash is the same however a checkout spells the accents of a path.
func pathHash(path string) uint32 { return uint32(xxhash.Sum64String(norm.NFC.String(path))) }

// findChunk returns the chunk that has an id.
func (v *view) findChunk(id string) (bm25.Address, error) {
	hashes, err := strconv.ParseUint(id, 16, 64)
	if err != nil || len(id) != 16 {
		return bm25.Address{}, fmt.Errorf("%q is not a chunk id; give the id of a hit", id)
	}
	err = fmt.Errorf("no file in %s has chunk %s; give the folder whose search showed the id, or search again", v.given, id)
	for at, file := range v.Files {
		name, inside := v.relative(file.Path)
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
