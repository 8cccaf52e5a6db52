//go:build unix

package vectors

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/RoaringBitmap/roaring/v2"

	"sindexer/hnsw"
)

// BenchmarkDefaults measures Search at its default effort beside an exact scan of the same index, without a
// filter and under filters that are scattered or one run of rows, as a folder is.
func BenchmarkDefaults(b *testing.B) {
	d := loadDataset(b)
	x, _ := buildIndex(b, d.rows)
	for _, k := range []int{10, 50, 200} {
		b.Run(fmt.Sprintf("k=%d", k), func(b *testing.B) { measureDefaults(b, d, x, k, nil) })
	}
	for _, percent := range []int{1, 10, 30, 60} {
		count := x.Len() * percent / 100
		scattered, run := roaring.New(), roaring.New()
		for _, id := range rand.New(rand.NewPCG(1, 1)).Perm(x.Len())[:count] {
			scattered.AddInt(id)
		}
		run.AddRange(0, uint64(count))
		b.Run(fmt.Sprintf("k=50/scattered=%d%%", percent), func(b *testing.B) { measureDefaults(b, d, x, 50, scattered) })
		b.Run(fmt.Sprintf("k=50/run=%d%%", percent), func(b *testing.B) { measureDefaults(b, d, x, 50, run) })
	}
}

func measureDefaults(b *testing.B, d dataset, x *hnsw.Index, k int, allowed *roaring.Bitmap) {
	scan := searchAll(b, d.queries, func(q []float32) []hnsw.Result { return x.SearchWithEffort(q, k, x.Len(), allowed) })
	var found outcome
	for b.Loop() {
		found = searchAll(b, d.queries, func(q []float32) []hnsw.Result { return x.Search(q, k, allowed) })
	}
	b.ReportMetric(d.recall(found.IDs, scan.IDs), "recall")
	b.ReportMetric(found.CPU/queryCount*1e6, "cpu-µs/query")
	b.ReportMetric(scan.CPU/queryCount*1e6, "cpu-µs/scan")
}
