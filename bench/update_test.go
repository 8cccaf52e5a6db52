package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"sindexer/pipeline"
)

// draft is a folder of copies of a corpus's files, inside the corpus. Edits go there, so that an interrupted run
// damages nothing.
type draft struct {
	tb    testing.TB
	paths []string
	texts [][]byte
	edits int
}

// newDraft copies a typical source file and others of its type. The folder goes when tb ends.
func newDraft(tb testing.TB, root string, count int) *draft {
	typical := typicalSource(tb, root)
	d, folder := &draft{tb: tb}, filepath.Join(root, "sindexer_bench")
	must(tb, os.RemoveAll(folder))
	tb.Cleanup(func() { must(tb, os.RemoveAll(folder)) })
	for _, file := range append([]string{typical}, shuffled(listFiles(tb, root))...) {
		if filepath.Ext(file) == filepath.Ext(typical) && len(d.paths) < count {
			text, err := os.ReadFile(filepath.Join(root, file))
			must(tb, err)
			path := filepath.Join(folder, fmt.Sprint(len(d.paths)/50), fmt.Sprint(len(d.paths), filepath.Base(file)))
			must(tb, os.MkdirAll(filepath.Dir(path), 0o700))
			must(tb, os.WriteFile(path, text, 0o600))
			d.paths, d.texts = append(d.paths, path), append(d.texts, text)
		}
	}
	if len(d.paths) < count {
		tb.Skipf("the corpus has only %d %s files", len(d.paths), filepath.Ext(typical))
	}
	return d
}

// edit adds a new word to the first so many files, and returns it.
func (d *draft) edit(count int) (word string) {
	d.edits++
	word = marker(d.edits)
	for i, path := range d.paths[:count] {
		must(d.tb, os.WriteFile(path, fmt.Appendf(slices.Clip(d.texts[i]), "\n// %s\n", word), 0o600))
	}
	return word
}

// update asks for an incremental update. Every revision of the Rust tool has index_codebase, which is its update_index
// under another name, as it is ours.
func (c *client) update(root string) (indexed int, elapsed time.Duration) {
	var result pipeline.IndexResult
	elapsed = c.call("index_codebase", object{"path": root}, &result)
	for indexed = result.FilesIndexed; result.Background; indexed = max(indexed, result.FilesIndexed) {
		elapsed += c.call("index_codebase", object{"path": root}, &result)
	}
	return indexed, elapsed
}

// updater is a running server whose index is up to date.
type updater struct {
	*client
	name string
}

// startUpdaters gives each tool an index of its own, since the edits would leave a shared one in another shape.
func startUpdaters(b *testing.B, root string) (updaters []updater) {
	for _, tool := range []indexer{ourIndexer(b), rustIndexer()} {
		if tool.binary == "" {
			continue
		}
		if tool.name == rustIndexer().name {
			manifest := filepath.Join(root, ".sindexer")
			must(b, os.RemoveAll(manifest))
			b.Cleanup(func() { must(b, os.RemoveAll(manifest)) })
		}
		server := connect(b, isolated(b.TempDir(), tool.binary))
		b.Cleanup(server.close)
		server.update(root)
		updaters = append(updaters, updater{server, tool.name})
	}
	return updaters
}

// BenchmarkUpdate times an explicit update in a running server, after no edit, one, and as many as a switch to a
// distant branch makes.
func BenchmarkUpdate(b *testing.B) {
	const branchFiles = 2000
	eachCorpus(b, func(b *testing.B, root string) {
		d := newDraft(b, root, branchFiles)
		updaters := startUpdaters(b, root)
		for _, c := range []struct {
			name          string
			files, rounds int
		}{{"unchanged", 0, 5}, {"one-edit", 1, 5}, {"branch-switch", branchFiles, 1}} {
			b.Run(c.name, func(b *testing.B) {
				times := make([]samples, len(updaters))
				for b.Loop() {
					for range c.rounds {
						word := d.edit(c.files)
						for i, u := range updaters {
							u.tb = b
							indexed, elapsed := u.update(root)
							if indexed != c.files {
								b.Fatalf("%s indexed %d files of %d", u.name, indexed, c.files)
							}
							times[i] = append(times[i], milliseconds(elapsed))
						}
						if hits, _ := updaters[0].search(root, word); c.files > 0 && len(hits) == 0 {
							b.Fatal("the edit is not in the answer")
						}
					}
				}
				for i, u := range updaters {
					if reportLatency(b, u.name, times[i]); i > 0 {
						reportRatio(b, u.name, times[i], times[0])
					}
				}
			})
		}
		for _, u := range updaters {
			u.tb = b
		}
	})
}
