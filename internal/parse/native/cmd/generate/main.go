// Generate writes the compressed tables and the licence notices of the pinned grammars.
//
// Usage, from internal/parse/native:
//
//	go run ./cmd/generate [GRAMMAR...]
package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"

	"github.com/klauspost/compress/zstd"

	"sindexer/internal/parse/native/generate"
	"sindexer/internal/parse/native/source"
)

const outputDir = "../grammars"

func main() {
	log.SetFlags(0)
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(names []string) error {
	for _, name := range names {
		if _, err := source.Find(name); err != nil {
			return err
		}
	}
	for _, g := range source.Grammars {
		if len(names) > 0 && !slices.Contains(names, g.Name) {
			continue
		}
		if err := writeTables(g); err != nil {
			return err
		}
	}
	return writeNotices()
}

func writeTables(g source.Grammar) error {
	grammar, err := generate.Tables(g)
	if err != nil {
		return err
	}
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedBestCompression))
	if err != nil {
		return err
	}
	plain := grammar.Encode()
	packed := encoder.EncodeAll(plain, nil)
	log.Printf("%-10s %8d bytes, %7d compressed", g.Name, len(plain), len(packed))
	return os.WriteFile(filepath.Join(outputDir, "data", g.Name+".zst"), packed, 0o644)
}

func writeNotices() error {
	notices := []byte("The tables in data/ are generated from these grammar packages, under these licences.\n")
	for _, g := range source.Grammars {
		root, err := g.Root()
		if err != nil {
			return err
		}
		paths, _ := filepath.Glob(filepath.Join(root, "LICENSE*"))
		if len(paths) == 0 {
			return fmt.Errorf("%s has no licence file", g.Package)
		}
		licence, err := os.ReadFile(paths[0])
		if err != nil {
			return err
		}
		notices = fmt.Appendf(notices, "\n==== %s: %s ====\n\n%s\n", g.Name, g.Package, bytes.TrimSpace(licence))
	}
	return os.WriteFile(filepath.Join(outputDir, "NOTICE"), notices, 0o644)
}
