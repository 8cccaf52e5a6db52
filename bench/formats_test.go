package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sindexer/pipeline"
)

// BenchmarkFormats indexes the files of one type from BENCH_REPOS with one worker. Go source is the yardstick.
func BenchmarkFormats(b *testing.B) {
	byExtension := map[string][]string{}
	for _, root := range repositories(b) {
		for _, file := range listFiles(b, root) {
			extension := strings.Replace(filepath.Ext(file), ".yml", ".yaml", 1)
			byExtension[extension] = append(byExtension[extension], filepath.Join(root, file))
		}
	}
	const types = "go md mdx rst json jsonl yaml toml xml css html vue svelte astro ipynb docx pdf"
	for name := range strings.FieldsSeq(types) {
		b.Run(name, func(b *testing.B) {
			root, size := gather(b, byExtension["."+name])
			engine, err := pipeline.Open(pipeline.Config{Home: b.TempDir(), Workers: 1, NoWatch: true})
			must(b, err)
			defer engine.Close()
			index := func() {
				_, err := engine.Index(b.Context(), root, pipeline.IndexOptions{Force: true})
				must(b, err)
			}
			index() // loads the grammars or the PDF engine
			b.SetBytes(size)
			for b.Loop() {
				index()
			}
		})
	}
}

// gather copies an even sample of files into a new folder, and returns that with their total size.
func gather(b *testing.B, files []string) (root string, size int64) {
	const most = 1000
	if len(files) == 0 {
		b.Skip("no such files in BENCH_REPOS")
	}
	root = b.TempDir()
	for i := 0; i < len(files); i += len(files)/most + 1 {
		content, err := os.ReadFile(files[i])
		must(b, err)
		must(b, os.WriteFile(filepath.Join(root, fmt.Sprint(i, "-", filepath.Base(files[i]))), content, 0o600))
		size += int64(len(content))
	}
	return root, size
}
