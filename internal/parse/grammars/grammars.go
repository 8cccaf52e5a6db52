// Package grammars holds the parse tables of the supported languages, compressed until first use.
// The generator in internal/parse/native writes them; NOTICE has their sources and licences.
package grammars

import (
	"embed"
	"fmt"
	"strings"

	"github.com/klauspost/compress/zstd"

	"sindexer/internal/parse/treesitter"
	"sindexer/internal/parse/treesitter/tables"
)

const (
	dataDir = "data"
	dataExt = ".zst"
)

//go:embed data
var data embed.FS

// Names returns the names of all grammars, sorted.
func Names() []string {
	entries, _ := data.ReadDir(dataDir) // embedded, so it is there
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = strings.TrimSuffix(entry.Name(), dataExt)
	}
	return names
}

// New inflates a grammar and joins it with the constructor of its scanner, which is nil if it has none.
func New(name string, scanner func() treesitter.Scanner) (*treesitter.Language, error) {
	g, err := Tables(name)
	if err != nil {
		return nil, err
	}
	return treesitter.NewLanguage(g, scanner), nil
}

// Tables inflates the tables of a grammar.
func Tables(name string) (*tables.Grammar, error) {
	packed, err := data.ReadFile(dataDir + "/" + name + dataExt)
	if err != nil {
		return nil, fmt.Errorf("no grammar is named %q; there are %s", name, strings.Join(Names(), ", "))
	}
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1))
	if err != nil {
		return nil, err
	}
	defer decoder.Close()
	plain, err := decoder.DecodeAll(packed, nil)
	if err != nil {
		return nil, fmt.Errorf("inflate grammar %s: %w", name, err)
	}
	return tables.Decode(plain)
}
