package bench

import (
	"archive/zip"
	"io/fs"
	"path/filepath"
	"slices"
	"testing"

	"sindexer/internal/export"
	"sindexer/pipeline"
)

// BenchmarkExport writes a zip bundle of each repository in BENCH_REPOS, and sets the size of its outline beside
// that of the indexed text.
func BenchmarkExport(b *testing.B) {
	output := pipeline.ExportOutput{Path: filepath.Join(b.TempDir(), "bundle.zip"), Format: export.Zip, Overwrite: true}
	roots := repositories(b)
	engine, err := pipeline.Open(pipeline.Config{Home: b.TempDir(), NoWatch: true})
	must(b, err)
	defer engine.Close()
	textBytes, total := make([]int64, len(roots)), int64(0)
	for i, root := range roots {
		_, err := engine.Index(b.Context(), root, pipeline.IndexOptions{})
		must(b, err)
		status, err := engine.Status(b.Context(), root, pipeline.StatusOptions{})
		must(b, err)
		textBytes[i] = status.IndexedBytes
		total += textBytes[i]
	}
	b.SetBytes(total)
	shares := make(samples, len(roots))
	for b.Loop() {
		for i, root := range roots {
			_, err := engine.Export(b.Context(), root, output)
			must(b, err)
			b.StopTimer()
			shares[i] = 100 * float64(outlineBytes(b, output.Path)) / float64(textBytes[i])
			b.StartTimer()
		}
	}
	worst := slices.Max(shares)
	b.Logf("the outline of %s is the largest", filepath.Base(roots[slices.Index(shares, worst)]))
	b.ReportMetric(shares.median(), "median-outline-%")
	b.ReportMetric(worst, "largest-outline-%")
}

func outlineBytes(tb testing.TB, bundle string) int64 {
	archive, err := zip.OpenReader(bundle)
	must(tb, err)
	defer archive.Close()
	info, err := fs.Stat(archive, "llm.md")
	must(tb, err)
	return info.Size()
}
