package pipeline_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"sindexer/pipeline"
)

// related spells each result as its file for imports, and otherwise as its definition, with any doubt about it.
func related(reply pipeline.References) string {
	var all []string
	for _, r := range reply.Results {
		word := r.Symbol
		if strings.HasPrefix(reply.Relation, "import") {
			word = r.RelativePath
		}
		if r.NameOnly {
			word += "?"
		}
		if r.Context != "" {
			word += "(" + r.Context + ")"
		}
		all = append(all, word)
	}
	return strings.Join(all, " ")
}

// TestRelationsInEachLanguage reads archives that start with lines of the form "RELATION NAME = RESULTS".
func TestRelationsInEachLanguage(t *testing.T) {
	archives, _ := filepath.Glob("testdata/relations/*.txt")
	if len(archives) == 0 {
		t.Fatal("no archives")
	}
	for _, name := range archives {
		t.Run(filepath.Base(name), func(t *testing.T) {
			f := newFixture(t, nil)
			archive, err := txtar.ParseFile(name)
			f.must(err)
			for _, file := range archive.Files {
				f.write(file.Name, string(file.Data))
			}
			engine := f.open(pipeline.Config{NoWatch: true})
			for line := range strings.Lines(string(archive.Comment)) {
				words := strings.Fields(line)
				reply, err := engine.FindReferences(t.Context(), f.root, pipeline.ReferenceQuery{Relation: words[0], Name: words[1]})
				if f.must(err); related(reply) != strings.Join(words[3:], " ") {
					t.Errorf("%sgot %s %v", line, related(reply), reply.Warnings)
				}
			}
		})
	}
}
