package factpack

import (
	"hash/crc32"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"sindexer/internal/parse"
	"sindexer/internal/parse/facts"
)

// The digest is part of the number itself, so that no record of it can be updated while old facts stay in use.
func TestVersionChangesWithTheFacts(t *testing.T) {
	const digestRange = 1_000_000
	samples, _ := filepath.Glob("../../navigate/resolve/testdata/*.txtar")
	if len(samples) == 0 {
		t.Fatal("the resolver's samples have moved")
	}
	digest, parser := crc32.NewIEEE(), parse.NewParser(parse.Options{Facts: parse.StoredFacts})
	for _, sample := range samples {
		archive, err := txtar.ParseFile(sample)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range archive.Files {
			if found := parser.Parse(file.Name, file.Data).Facts; found != nil {
				var builder Builder
				builder.Add(0, found)
				for _, section := range builder.Encode() { // the keys too
					digest.Write(section[0])
				}
			}
		}
	}
	if got := int(digest.Sum32() % digestRange); facts.Version%digestRange != got {
		t.Errorf("the samples give other facts than under this facts.Version; set it to %d_%06d", max(facts.Version/digestRange, 1), got)
	}
}
