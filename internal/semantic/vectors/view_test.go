package vectors

import (
	"testing"

	"sindexer/hnsw"
)

// A cosine of zero would count against the chunk, since most models put unrelated texts well above it.
func TestARefusedChunkHasNoSimilarity(t *testing.T) {
	f := newFixture(t)
	f.write("taken.txt", "taken")
	f.write("other.txt", "refused")
	snapshot, _, err := f.index.Current(t.Context())
	f.must(err)
	defer snapshot.Release()
	v, err := f.View(t.Context(), snapshot, Finish)
	f.must(err)
	defer v.Release()
	if v.Coverage != (Coverage{Covered: 2}) {
		t.Fatalf("got %+v", v.Coverage)
	}
	for at, file := range snapshot.Files {
		at.Chunk, _ = snapshot.Segments[at.Segment].Index.ChunksOf(at.Document)
		if _, ok := v.Similarity(hnsw.NewQuery(directionOf("query")), at); ok != (file.Path == "taken.txt") {
			t.Errorf("%s gave %v", file.Path, ok)
		}
	}
}
