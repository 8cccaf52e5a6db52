package scanners

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sindexer/internal/parse/treesitter"
)

// Constructors holds each grammar's scanner. It is filled by snippet_test.go, since this package cannot import lang.
var Constructors = map[string]func() treesitter.Scanner{}

// fragments are the pieces of text that some scanner cares about.
var fragments = []string{
	" ", "  ", "\t", "\n", "\n  ", "\r\n", "\\", "\\\n", `"`, `"""`, "'", "`", "(", ")", "[", "]", "{", "}", "#", "$",
	"@", "?", ".", ":", ";", "=", "-", "*", "/", "|", "!", "<", ">", "%", "%w(", "<<", "<<-", "<<~", "EOF", "\nEOF\n",
	"/*", "*/", "//", "--[[", "[[", "]]", "[=[", `r#"`, `"#`, `#"`, `\#(`, `$"`, `f"`, "#{", "${", "a", "e", "1", "1.5",
	"in", "else", "set", "é", "≠", "\xff", "\x00",
}

func drawText(t *rapid.T) []byte {
	return []byte(strings.Join(rapid.SliceOfN(rapid.SampledFrom(fragments), 0, 60).Draw(t, "text"), ""))
}

// sparseSet returns a few tokens. With many at once, the first that a scanner looks for would hide the others.
func sparseSet(rng *rand.Rand) tokenSet {
	var set tokenSet
	width := 2 << rng.IntN(5)
	for range 1 + rng.IntN(4) {
		set |= 1 << rng.IntN(width)
	}
	return set
}

// forEachStep draws a text and calls step at each of its positions, with several sets of valid tokens.
func forEachStep(t *rapid.T, step func(src []byte, pos int, valid tokenSet)) {
	src := drawText(t)
	rng := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	for pos := range len(src) + 1 {
		for range 8 {
			step(src, pos, sparseSet(rng))
		}
	}
}

func forEachGrammar(t *testing.T, property func(t *rapid.T, grammar string)) {
	for grammar := range Constructors {
		t.Run(grammar, rapid.MakeCheck(func(t *rapid.T) { property(t, grammar) }))
	}
}

func TestNoTokenNoStateChange(t *testing.T) {
	forEachGrammar(t, func(t *rapid.T, grammar string) {
		s := Constructors[grammar]()
		forEachStep(t, func(src []byte, pos int, valid tokenSet) {
			before := s.AppendState(nil)
			tok, ok := s.Scan(src, pos, valid)
			if after := s.AppendState(nil); !ok && !bytes.Equal(before, after) {
				t.Fatalf("no token of %b at %d, yet the state went from %v to %v", valid, pos, before, after)
			}
			if ok && (!valid.Has(tok.Kind) || tok.Start < pos || tok.End < tok.Start || tok.End > len(src)) {
				t.Fatalf("token %+v for %b at %d", tok, valid, pos)
			}
		})
	})
}

func TestRestoredStateScansAlike(t *testing.T) {
	forEachGrammar(t, func(t *rapid.T, grammar string) {
		original, restored := Constructors[grammar](), Constructors[grammar]()
		forEachStep(t, func(src []byte, pos int, valid tokenSet) {
			restored.Reset()
			restored.SetState(original.AppendState(nil))
			want, wantOK := original.Scan(src, pos, valid)
			got, gotOK := restored.Scan(src, pos, valid)
			if gotOK != wantOK || gotOK && got != want {
				t.Fatalf("%b at %d: restored gives %+v %t, original %+v %t", valid, pos, got, gotOK, want, wantOK)
			}
			if a, b := restored.AppendState(nil), original.AppendState(nil); !bytes.Equal(a, b) {
				t.Fatalf("%b at %d: restored reaches state %v, original %v", valid, pos, a, b)
			}
		})
		original.SetState(nil)
		if got, want := original.AppendState(nil), Constructors[grammar]().AppendState(nil); !bytes.Equal(got, want) {
			t.Fatalf("the empty state restores %v, not the initial %v", got, want)
		}
	})
}

func TestBudgetBoundsRescanning(t *testing.T) {
	src := bytes.Repeat([]byte("/* "), 20_000)
	s := Kotlin().(*scanner)
	for pos := range src {
		s.Scan(src, pos, 1<<ktBlockComment)
	}
	if limit := readsPerText + 2*readsPerByte*len(src); s.in.reads > limit {
		t.Errorf("%d reads, want at most %d", s.in.reads, limit)
	}
	s.Reset()
	if _, ok := s.Scan([]byte("/**/"), 0, 1<<ktBlockComment); !ok {
		t.Error("the next text inherits the spent budget")
	}
}

func TestScanDoesNotAllocate(t *testing.T) {
	src := []byte(strings.Repeat(strings.Join(fragments, ""), 2))
	for grammar := range Constructors {
		s, state, pcg := Constructors[grammar](), make([]byte, 0, 1<<12), new(rand.PCG)
		rng := rand.New(pcg)
		allocs := testing.AllocsPerRun(3, func() {
			pcg.Seed(1, 2)
			s.Reset()
			for step := range 16 * len(src) {
				s.Scan(src, step/16, sparseSet(rng))
				s.SetState(s.AppendState(state))
			}
		})
		if allocs > 0 {
			t.Errorf("%s: %v allocations", grammar, allocs)
		}
	}
}
