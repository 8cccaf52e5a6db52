package bench

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"unicode/utf8"

	"sindexer/internal/parse"
	"sindexer/internal/parse/symbol"
	"sindexer/pipeline"
)

const (
	symbolSample = 2000
	symbolAim    = 0.98
)

type definition struct {
	name string
	// qualified is "Owner.name", or empty for a definition at the top level.
	qualified string
	// nameLine is the line that holds the name.
	nameLine answer
}

var sharedParser = sync.OnceValue(func() *parse.Parser { return parse.NewParser(parse.Options{}) })

// definitions lists what the files of code among files define.
func definitions(tb testing.TB, root string, files []string) (found []definition) {
	for _, path := range files {
		text, err := os.ReadFile(filepath.Join(root, path))
		must(tb, err)
		if !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
			continue
		}
		text = bytes.ReplaceAll(bytes.TrimPrefix(text, []byte("\uFEFF")), []byte("\r\n"), []byte("\n"))
		file := sharedParser().Parse(path, text)
		if file.Category != parse.Code {
			continue
		}
		for _, d := range file.Definitions {
			if !d.Name.Empty() && d.Kind != symbol.Section && d.Kind != symbol.Key {
				found = append(found, describe(path, text, file.Definitions, d))
			}
		}
	}
	return found
}

func describe(path string, text []byte, all []symbol.Definition, d symbol.Definition) definition {
	line := 1 + bytes.Count(text[:d.Name.Start], []byte("\n"))
	described := definition{name: string(d.Name.Of(text)), nameLine: answer{path, line, line}}
	owner := d.Owner
	if owner.Empty() && d.Parent != symbol.NoParent {
		owner = all[d.Parent].Name
	}
	if !owner.Empty() {
		described.qualified = string(owner.Of(text)) + "." + described.name
	}
	return described
}

// TestSymbols searches for the names of sampled definitions, an equal number from each repository. The first hit
// has to show the line that defines the name; of several definitions with that name, any counts.
func TestSymbols(t *testing.T) {
	roots := repositories(t)
	var bare, qualified samples
	for i, root := range roots {
		all := shuffled(definitions(t, root, listFiles(t, root)))
		engine := openLibrary(t, t.TempDir(), root)
		quota := (symbolSample - len(bare)) / (len(roots) - i)
		for _, d := range all[:min(quota, len(all))] {
			bare = append(bare, share(definedFirst(t, engine, root, all, d.name)))
			if d.qualified != "" {
				qualified = append(qualified, share(definedFirst(t, engine, root, all, d.qualified)))
			}
		}
		must(t, engine.Close())
	}
	if len(bare) == 0 {
		t.Fatal("BENCH_REPOS holds no definitions")
	}
	t.Logf("definition first: %.1f%% of %d bare names, %.1f%% of %d qualified names",
		100*bare.mean(), len(bare), 100*qualified.mean(), len(qualified))
	if bare.mean() < symbolAim || qualified.mean() < symbolAim {
		t.Errorf("both should be at least %.0f%%", 100*symbolAim)
	}
}

func definedFirst(t *testing.T, engine *pipeline.Engine, root string, all []definition, name string) bool {
	results := searchLibrary(t, engine, root, name)
	first := len(results.Hits) > 0 && slices.ContainsFunc(all, func(d definition) bool {
		return (d.name == name || d.qualified == name) && d.nameLine.shownBy(results.Hits[0])
	})
	if !first {
		logMiss(t, results, "%s %q", filepath.Base(root), name)
	}
	return first
}
