package parse

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

// BenchmarkFacts parses the files of the folder BENCH_FOLDER, by default this one, as indexing does and with facts.
func BenchmarkFacts(b *testing.B) {
	texts, size := map[string][]byte{}, 0
	err := filepath.WalkDir(filepath.Clean(os.Getenv("BENCH_FOLDER")), func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			texts[name], err = os.ReadFile(name)
			size += len(texts[name])
		}
		return err
	})
	if err != nil {
		b.Fatal(err)
	}
	for name, options := range map[string]Options{"index": {}, "references": {References: true}, "facts": {Facts: StoredFacts}} {
		b.Run(name, func(b *testing.B) {
			p := NewParser(options)
			b.SetBytes(int64(size))
			for b.Loop() {
				for name, text := range texts {
					p.Parse(name, text)
				}
			}
		})
	}
}
