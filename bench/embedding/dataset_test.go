package embedding

import (
	"encoding/binary"
	"os"
	"slices"
	"testing"

	"sindexer/internal/semantic/vectors"
)

// TestWriteVectors makes the data set of bench/vectors.
func TestWriteVectors(t *testing.T) {
	const wanted = 201_000 // 1,000 are held out as queries
	path, model := variable(t, "BENCH_WRITE_VECTORS"), open(t, install(t))
	all, err := model.EmbedChunks(t.Context(), corpusChunks(t, 2*wanted))
	check(t, err)
	if all = slices.DeleteFunc(all, vectors.IsBlank); len(all) < wanted {
		t.Fatalf("the corpus gives %d vectors, want %d", len(all), wanted)
	}
	var records []byte
	for i := range wanted {
		vector := all[i*len(all)/wanted]
		records, err = binary.Append(binary.LittleEndian.AppendUint32(records, uint32(len(vector))), binary.LittleEndian, vector)
		check(t, err)
	}
	check(t, os.WriteFile(path, records, 0o600))
}
