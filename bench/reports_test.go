package bench

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
)

// reportTexts returns the bug reports in BENCH_REPORTS that are about a folder named OWNER+NAME, or else all of them.
func reportTexts(tb testing.TB, root string) (texts []string) {
	folder := required(tb, "BENCH_REPORTS")
	tables := []string{filepath.Join(folder, filepath.Base(root)+".jsonl")}
	if _, err := os.Stat(tables[0]); err != nil {
		tables, err = filepath.Glob(filepath.Join(folder, "*.jsonl"))
		must(tb, err)
	}
	for _, table := range tables {
		data, err := os.ReadFile(table)
		must(tb, err)
		for line := range bytes.Lines(data) {
			var report struct{ Text string }
			must(tb, json.Unmarshal(line, &report))
			texts = append(texts, report.Text)
		}
	}
	if len(texts) == 0 {
		tb.Fatalf("%s has no reports", folder)
	}
	return texts
}

// BenchmarkReports times Engine.Search for whole bug reports, once the history, if any, has been read.
func BenchmarkReports(b *testing.B) {
	eachCorpus(b, func(b *testing.B, root string) {
		reports, engine := reportTexts(b, root), openLibrary(b, ourIndexer(b).home(b, root), root)
		defer engine.Close()
		searchLibrary(b, engine, root, reports[0])
		compare(b, reports, side{"sindexer", librarySearcher(b, engine, root)})
	})
}
