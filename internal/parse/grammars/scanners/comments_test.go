package scanners

import (
	"strings"
	"testing"
)

func TestCommentRunIsCrossedOnce(t *testing.T) {
	const line = "// note\n"
	src := strings.Repeat(line, 5000) + "code"
	in := input{src: []byte(src)}
	for pos := 0; pos < len(src)-len("code"); pos += len(line) {
		if got := in.nextCode(pos, cComment); src[got:] != "code" {
			t.Fatalf("from %d the next code is at %d", pos, got)
		}
	}
	if in.reads > 5*len(src) {
		t.Errorf("%d reads for %d bytes", in.reads, len(src))
	}
}

func TestNestedCommentEnd(t *testing.T) {
	for text, want := range map[string]int{"*/": 2, "a /* b */ */ c": 12, "/*/ */": notFound, "**/": 3, "*": notFound} {
		in := input{src: []byte(text)}
		if got := in.nestedCommentEnd(0); got != want {
			t.Errorf("%q: got %d, want %d", text, got, want)
		}
	}
}
