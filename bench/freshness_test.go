package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"sindexer/internal/index/live"
	"sindexer/storage"
)

// marker returns the nth of a series of words that no corpus has, and that a tokenizer keeps whole.
func marker(n int) string {
	word := []byte(fmt.Sprintf("qzxj%06d", n))
	for i := len("qzxj"); i < len(word); i++ {
		word[i] += 'a' - '0'
	}
	return string(word)
}

// BenchmarkSaveThenSearch times writing a file and getting its new word back from a running server.
func BenchmarkSaveThenSearch(b *testing.B) {
	eachCorpus(b, func(b *testing.B, root string) {
		server := ourIndexer(b).serve(b, root)
		defer server.close()
		d := newDraft(b, root, 1)
		saveThenSearch := func() float64 {
			start := time.Now()
			word := d.edit(1)
			writing := time.Since(start)
			hits, searching := server.search(root, word)
			if len(hits) == 0 || hits[0].FilePath != d.paths[0] {
				b.Fatalf("save %d is not in the answer", d.edits)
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
		b.ReportMetric(float64(len(d.texts[0])), "file-bytes")
	})
}

// typicalSource returns the relative path of a file of code that is 10 to 30 KB long.
func typicalSource(tb testing.TB, root string) string {
	for _, file := range shuffled(listFiles(tb, root)) {
		text, err := os.ReadFile(filepath.Join(root, file))
		must(tb, err)
		if len(text) >= 10_000 && len(text) <= 30_000 && len(definitions(tb, root, []string{file})) >= 5 {
			return file
		}
	}
	tb.Skip("the corpus has no source file of a typical size")
	return ""
}

// BenchmarkUnchanged times the check of the files and the stored index with which every call starts.
func BenchmarkUnchanged(b *testing.B) {
	eachCorpus(b, func(b *testing.B, root string) {
		home := filepath.Join(ourIndexer(b).home(b, root), "sindexer")
		stores, err := filepath.Glob(filepath.Join(home, "indexes", "*"))
		if must(b, err); len(stores) != 1 {
			b.Fatalf("the indexes are %q", stores)
		}
		index := live.Open(root, storage.NewStore(stores[0]), &live.Shared{Workers: 1, Watch: true, Home: home, Heavy: make(chan struct{}, 1)})
		defer index.Close()
		var times samples
		for b.Loop() {
			for range 1000 {
				start := time.Now()
				snapshot, _, err := index.Current(b.Context())
				must(b, err)
				snapshot.Release()
				times = append(times, milliseconds(time.Since(start)))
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
