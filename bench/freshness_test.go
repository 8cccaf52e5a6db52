package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

// marker returns the nth of a series of words that no corpus has, and that a tokenizer keeps whole.
func marker(n int) string {
	word := []byte(fmt.Sprintf("qzxj%06d", n))
	for i := len("qzxj"); i < len(word); i++ {
		word[i] += 'a' - '0'
	}
	return string(word)
}

// BenchmarkSaveThenSearch times writing a file and getting its new word back from a running server. The file is a
// copy of one of the corpus's, so that an interrupted run damages nothing.
func BenchmarkSaveThenSearch(b *testing.B) {
	eachCorpus(b, func(b *testing.B, root string) {
		original, text := typicalSource(b, root)
		saved := filepath.Join(filepath.Dir(original), "sindexer_bench"+filepath.Ext(original))
		defer os.Remove(saved)
		server := ourIndexer(b).serve(b, root)
		defer server.close()

		saves := 0
		saveThenSearch := func() float64 {
			saves++
			edited := fmt.Appendf(slices.Clip(text), "\n// %s\n", marker(saves))
			start := time.Now()
			must(b, os.WriteFile(saved, edited, 0o600))
			writing := time.Since(start)
			hits, searching := server.search(root, marker(saves))
			if len(hits) == 0 || hits[0].FilePath != saved {
				b.Fatalf("save %d is not in the answer", saves)
			}
			return milliseconds(writing + searching)
		}
		saveThenSearch() // opens the index and sets the watches
		var times samples
		for b.Loop() {
			for range 100 {
				times = append(times, saveThenSearch())
			}
		}
		reportLatency(b, "sindexer", times)
		b.ReportMetric(float64(len(text)), "file-bytes")
	})
}

// typicalSource returns the path and text of a file of code that is 10 to 30 KB long.
func typicalSource(tb testing.TB, root string) (string, []byte) {
	for _, file := range shuffled(listFiles(tb, root)) {
		path := filepath.Join(root, file)
		text, err := os.ReadFile(path)
		must(tb, err)
		if len(text) >= 10_000 && len(text) <= 30_000 && len(definitions(tb, root, []string{file})) >= 5 {
			return path, text
		}
	}
	tb.Skip("the corpus has no source file of a typical size")
	return "", nil
}

// BenchmarkUnchanged bounds the cost of the check for changes from above, by a library search that finds nothing.
func BenchmarkUnchanged(b *testing.B) {
	eachCorpus(b, func(b *testing.B, root string) {
		engine := openLibrary(b, ourIndexer(b).home(b, root), root)
		defer engine.Close()
		search := librarySearcher(b, engine, root)
		var times samples
		for b.Loop() {
			for n := range 1000 {
				_, elapsed := search(marker(n))
				times = append(times, milliseconds(elapsed))
			}
		}
		reportLatency(b, "sindexer", times)
	})
}

// BenchmarkWatchOff times search_code when every call scans 5,000 files, copied from the corpus.
func BenchmarkWatchOff(b *testing.B) {
	const fileCount = 5000
	eachCorpus(b, func(b *testing.B, root string) {
		files := listFiles(b, root)
		if len(files) < fileCount {
			b.Skipf("the corpus has only %d files", len(files))
		}
		tree := resolved(b, b.TempDir())
		for _, file := range files[:fileCount] {
			text, err := os.ReadFile(filepath.Join(root, file))
			must(b, err)
			must(b, os.MkdirAll(filepath.Dir(filepath.Join(tree, file)), 0o700))
			must(b, os.WriteFile(filepath.Join(tree, file), text, 0o600))
		}
		time.Sleep(3 * time.Second) // a scan reads a file again while its timestamps are too recent to trust
		server := ourIndexer(b).serve(b, tree, "SINDEXER_WATCH=0")
		defer server.close()
		compare(b, sentences(b), side{"sindexer", server.searcher(tree)})
	})
}
