package fuzz

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"runtime/metrics"
	"slices"
	"strings"
	"testing"
	"time"

	"sindexer/internal/files/gitobject/gittest"
	"sindexer/internal/index/home"
	"sindexer/pipeline"
	"sindexer/storage"
)

// A checksum stops chance damage at the door. These targets change what is stored and then seal it, as a faulty writer
// would. Answers may be wrong then, but each call must end without an error and in little memory.

// sealedSite is a small repository with all of its stores built.
type sealedSite struct{ root, built string }

func newSealedSite(f *testing.F) sealedSite {
	repository := gittest.New(f)
	for name, text := range map[string]string{
		"go.mod": "module example.com/m\n",
		"a.go": "package p\n\nimport \"example.com/m/b\"\n\n// Client retries.\ntype Client struct{ queue b.Queue }\n\n" +
			"// Retry calls again.\nfunc (c *Client) Retry(n int) error {\n" + strings.Repeat("\tc.queue.Push(backOff(n))\n", 100) + "\treturn nil\n}\n",
		"b/b.go":    "package b\r\n\r\ntype Queue []int\r\n\r\nfunc (q Queue) Push(n int) { backOff(n) }\r\n\r\nfunc backOff(n int) int { return n }\r\n",
		"c.py":      "import os\nclass Base:\n    def retry(self): return os.getcwd()\nclass Client(Base):\n    def run(self): self.retry()\n",
		"large.c":   "int retry(void) { return 0; }\n" + strings.Repeat("int backOff(void);\n", 300),
		"d.ipynb":   `{"nbformat": 4, "cells": [{"cell_type": "code", "source": ["def retry(): pass"]}]}`,
		"README.md": "# Retry\n\nIt will back off.\n",
	} {
		repository.Write(name, text)
		repository.Commit("Mend retry in " + name)
	}
	time.Sleep(100 * time.Millisecond) // so that the files have stamps
	s := sealedSite{repository.Dir, f.TempDir()}
	s.askAll(f, s.built)
	return s
}

func (s sealedSite) askAll(tb testing.TB, dir string) {
	engine, err := pipeline.Open(pipeline.Config{Home: dir, NoWatch: true, Workers: 1, Settings: pipeline.Settings{MaxFileSize: 4000}})
	must(tb, err)
	defer engine.Close()
	check := func(_ any, err error) {
		tb.Helper()
		if errors.Is(err, storage.ErrDamaged) {
			tb.Fatalf("the damage was not mended: %v", err)
		}
	}
	ctx, before := tb.Context(), allocated()
	for _, q := range []pipeline.Query{
		{Text: "retry queue push client"}, {Text: `"back off" +retry`}, {Text: "Client.Retry"},
		{Text: "Mend retry\n\n" + strings.Repeat("The client in a.go fails when it has to retry. ", 8)},
		{Text: "ackOff", Mode: "exact"}, {Text: `re\w+y`, Mode: "regex"},
	} {
		results, err := engine.Search(ctx, s.root, q)
		must(tb, err)
		for _, hit := range results.Hits[:min(len(results.Hits), 1)] {
			check(engine.GetChunk(ctx, s.root, pipeline.ChunkQuery{ID: hit.ID}))
		}
	}
	for _, q := range []pipeline.SymbolQuery{{Name: "Push"}, {Name: "re", Prefix: true}, {Name: "Clint"}} {
		check(engine.FindSymbol(ctx, s.root, q))
	}
	for _, q := range []pipeline.ReferenceQuery{
		{Name: "backOff"}, {Name: "retry", Relation: "callers"}, {Name: "Retry", Relation: "callees"}, {Name: "Base", Relation: "implementations"},
	} {
		check(engine.FindReferences(ctx, s.root, q))
	}
	for _, target := range []string{"", "a.go", "c.py"} {
		check(engine.Explore(ctx, s.root, pipeline.ExploreQuery{Target: target}))
	}
	check(engine.Status(ctx, s.root, pipeline.StatusOptions{Drift: true}))
	if used := allocated() - before; used > 128<<20 {
		tb.Fatalf("allocated %d MB", used>>20)
	}
}

func allocated() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// fuzz has change alter a copy of one of the stores, given its folder and what alters bytes.
func (s sealedSite) fuzz(f *testing.F, change func(t *testing.T, store *storage.Store, dir string, patch func([]byte) []byte), folders ...string) {
	for i := range 24 {
		f.Add(uint16(i*i*7), []byte{byte(255 - 37*i)}, uint8(i%2))
	}
	f.Fuzz(func(t *testing.T, at uint16, with []byte, replaced uint8) {
		dir := t.TempDir()
		must(t, os.CopyFS(dir, os.DirFS(s.built)))
		folder := filepath.Join(dir, folders[int(at)%len(folders)], home.NameOf(s.root))
		change(t, storage.NewStore(folder), folder, func(data []byte) []byte {
			start := int(at) / len(folders) % len(data)
			if replaced%8 > 0 { // mostly all else stays in place
				replaced = uint8(len(with))
			}
			return slices.Concat(data[:start], with, data[min(start+int(replaced), len(data)):])
		})
		s.askAll(t, dir)
	})
}

// reseal alters the sections of a store's first file.
func reseal(t *testing.T, store *storage.Store, dir string, patch func([]byte) []byte) {
	name := store.Files()[0]
	file, err := store.OpenFile(name)
	must(t, err)
	sections := file.Content()
	rest := patch(slices.Concat(slices.Concat(sections...)...))
	for i, section := range sections {
		length := min(len(section[0]), len(rest))
		sections[i], rest = [][]byte{rest[:length]}, rest[length:]
	}
	file.Release()
	sealed, err := store.WriteFile(sections, false)
	must(t, err)
	sealed.Release()
	must(t, os.Rename(filepath.Join(dir, sealed.Name()), filepath.Join(dir, name)))
}

func FuzzSealedSegment(f *testing.F) { newSealedSite(f).fuzz(f, reseal, "indexes") }

func FuzzSealedFacts(f *testing.F) { newSealedSite(f).fuzz(f, reseal, "facts") }

// The history is all in its manifest.
func FuzzSealedManifests(f *testing.F) {
	newSealedSite(f).fuzz(f, func(t *testing.T, store *storage.Store, _ string, patch func([]byte) []byte) {
		var manifest json.RawMessage
		_, err := store.Read(storage.Manifest, &manifest)
		must(t, err)
		if _, err := store.Write(storage.Manifest, json.RawMessage(patch(manifest)), false); err != nil {
			t.Skip("no JSON")
		}
	}, "indexes", "facts", "history")
}
