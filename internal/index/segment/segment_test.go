package segment

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"sindexer/internal/parse"
	"sindexer/storage"
)

func TestDefinitionsAreReadAsTheyWereWritten(t *testing.T) {
	text := []byte("package p\n\nconst a, b = 1, 2\n\ntype T struct {\n\tA int\n\tb int\n" + strings.Repeat("\n", 200) +
		"\tc int\n}\n\nfunc (T) M() {}\nfunc F() {}\n")
	parsed, builder := parse.NewParser(parse.Options{}).Parse("p.go", text), NewBuilder()
	builder.Add(File{Path: "p.go", Size: uint32(len(text))}, text, parsed)
	s, err := Open(storage.InMemory(builder.Encode()))
	if err != nil {
		t.Fatal(err)
	}
	var got, want []Definition
	for number := range s.Index.Chunks() {
		chunk := s.Chunk(number)
		got = slices.AppendSeq(got, chunk.Definitions())
	}
	for i, owner := range []string{"", "", "", "T", "T", "T", "T", ""} {
		d := parsed.Definitions[i]
		line := 1 + bytes.Count(text[:d.Name.Start], []byte("\n"))
		want = append(want, Definition{NameHash(d.Name.Of(text)), OwnerHash([]byte(owner)), line, d.Kind, d.Traits})
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
