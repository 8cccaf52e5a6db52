package segment

import (
	"fmt"
	"hash/crc32"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"sindexer/internal/parse"
	"sindexer/internal/parse/lang"
	"sindexer/storage"
)

// fileNameFor returns a name under which a text is parsed as a language.
func fileNameFor(t *testing.T, language string, text []byte) string {
	const extensions = "adoc asm clj cr cs el erl ex f90 fs gd hlsl hs jl js kt m md ml pl proto ps1 py rb rs scm sh sol bzl tf ts"
	names := []string{"sample." + language, "Dockerfile", "Makefile", "Kconfig", "justfile"}
	for extension := range strings.FieldsSeq(extensions) {
		names = append(names, "sample."+extension)
	}
	i := slices.IndexFunc(names, func(name string) bool {
		l, _ := lang.Detect(name, text)
		return l.Name == language
	})
	if i < 0 {
		t.Fatalf("add an extension of %s to this test", language)
	}
	return names[i]
}

// The digest is part of the number itself, so that no record of it can be updated while old indexes stay in use.
func TestFormatChangesWithWhatIsStored(t *testing.T) {
	const digestRange = 1_000_000
	samples, _ := filepath.Glob("../../parse/*/testdata/*.txtar")
	if len(samples) == 0 {
		t.Fatal("the parser's samples have moved")
	}
	digest := crc32.NewIEEE()
	for _, sample := range samples {
		archive, err := txtar.ParseFile(sample)
		if err != nil {
			t.Fatal(err)
		}
		language, text := archive.Files[0].Name, archive.Files[0].Data
		if language == "source" {
			language = strings.TrimSuffix(filepath.Base(sample), ".txtar")
		}
		name := fileNameFor(t, language, text)
		for _, options := range []parse.Options{{}, {ChunkBytes: 200, OverlapLines: 1}} { // the samples are short
			builder := NewBuilder()
			builder.Add(File{Path: name, Size: uint32(len(text))}, text, parse.NewParser(options).Parse(name, text))
			s, err := Open(storage.InMemory(builder.Encode()))
			if err != nil {
				t.Fatal(err)
			}
			if !s.isSound() { // any other fault of a reader would have such a segment built again and again
				t.Errorf("the segment of %s fails its audit", sample)
			}
			for number := range s.Index.Chunks() {
				fmt.Fprintf(digest, "%d\n", s.Chunk(number))
			}
		}
	}
	if got := int(digest.Sum32() % digestRange); Format%digestRange != got {
		t.Errorf("the samples give other chunks or definitions than under this Format; set it to %d_%06d", Format/digestRange, got)
	}
}
