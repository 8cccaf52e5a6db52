//go:build unix

package vectors

import (
	"encoding/binary"
	"math"
	"os"
	"path/filepath"
	"testing"
)

const (
	queryCount = 1000

	// tieTolerance lets a row stand for a true neighbour that is as similar within float32 rounding.
	tieTolerance = 1e-6
)

// dataset is the rows to index and the queries held out from them.
type dataset struct{ rows, queries [][]float32 }

// loadDataset reads BENCH_VECTORS and holds out evenly spaced vectors as queries.
func loadDataset(b *testing.B) dataset {
	vectors := readFvecs(b, requiredEnv(b, "BENCH_VECTORS"))
	step := len(vectors) / queryCount
	if step < 2 {
		b.Fatalf("BENCH_VECTORS holds %d vectors, want at least %d", len(vectors), 2*queryCount)
	}
	var d dataset
	for i, vector := range vectors {
		if i%step == step/2 && len(d.queries) < queryCount {
			d.queries = append(d.queries, vector)
		} else {
			d.rows = append(d.rows, vector)
		}
	}
	return d
}

func requiredEnv(b *testing.B, name string) string {
	value := os.Getenv(name)
	if value == "" {
		b.Skip(name + " is not set")
	}
	return value
}

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// readFvecs reads records of an int32 length and that many float32s, all little-endian.
func readFvecs(b *testing.B, path string) [][]float32 {
	data, err := os.ReadFile(path)
	check(b, err)
	words := make([]float32, len(data)/4)
	_, err = binary.Decode(data, binary.LittleEndian, words)
	check(b, err)
	var vectors [][]float32
	for len(words) > 0 {
		end := 1 + int(math.Float32bits(words[0]))
		if end > len(words) {
			b.Fatalf("%s is not in the fvecs format", path)
		}
		vectors, words = append(vectors, words[1:end]), words[end:]
	}
	return vectors
}

// writeFvecs returns the path of a temporary file that holds the vectors.
func writeFvecs(b *testing.B, vectors [][]float32) string {
	var data []byte
	for _, vector := range vectors {
		data = binary.LittleEndian.AppendUint32(data, uint32(len(vector)))
		for _, component := range vector {
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(component))
		}
	}
	path := filepath.Join(b.TempDir(), "vectors.fvecs")
	check(b, os.WriteFile(path, data, 0o600))
	return path
}

// recall returns the share of true neighbours that were found. Code has identical vectors, so any row as similar
// as the last true neighbour counts.
func (d dataset) recall(found, truth [][]uint32) float64 {
	hits, total := 0, 0
	for i, query := range d.queries {
		least := 1.0
		for _, id := range truth[i] {
			least = min(least, cosine(query, d.rows[id]))
		}
		for _, id := range found[i] {
			if cosine(query, d.rows[id]) >= least-tieTolerance {
				hits++
			}
		}
		total += len(truth[i])
	}
	return float64(hits) / float64(total)
}

func cosine(a, b []float32) float64 {
	var ab, aa, bb float64
	for i := range a {
		x, y := float64(a[i]), float64(b[i])
		ab, aa, bb = ab+x*y, aa+x*x, bb+y*y
	}
	return ab / math.Sqrt(aa*bb)
}
