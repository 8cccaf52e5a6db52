package pipeline_test

import (
	"strings"
	"testing"

	"sindexer/pipeline"
)

func TestARepeatedSearchShowsAnEdit(t *testing.T) {
	eachFreshness(t, func(t *testing.T, config pipeline.Config) {
		f := newFixture(t, map[string]string{"a.txt": "needle one\n"})
		engine := f.open(config)
		for _, content := range []string{"needle two\n", "needle six\n", "needle two\n"} {
			f.write("a.txt", content)
			for range 2 {
				if hits := f.search(engine, text("needle")).Hits; len(hits) != 1 || hits[0].Content != strings.TrimSpace(content) {
					t.Fatalf("got %+v, want %q", hits, content)
				}
			}
		}
	})
}
