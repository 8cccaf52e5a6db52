package fuzz

import (
	"bytes"
	"testing"

	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/treesitter"
)

// FuzzScanners asks every external scanner for tokens at every position of a text, and checks its contract.
// Each byte of offers names a token; the last three named are the valid ones.
func FuzzScanners(f *testing.F) {
	offers := []byte{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 16, 23, 24, 26, 29}
	for _, seed := range []string{
		"if a:\n  b = f'{c}' # d\n", "a\n/* b */ ? `c${d}` : <e>f</e>", `R"x(a)x" r#"b"# 1.5e3 [=[c]=] --[[d]]`,
		"x = <<~A + %w(b c)\n  #{d}\nA\n", "cat <<-'A' 2>&1\n\t$b\nA\ncase c in @(d|e)) ${f/g/h};; esac",
		`$@"{a}""" $$"""{{b}}""" (ref c) => #"d\#(e)"#`, "<<<A\n$b->c\nA;\n@D set(e)\n!is ≠ raw\"f\"",
	} {
		f.Add([]byte(seed), offers)
	}
	f.Fuzz(func(t *testing.T, src, offers []byte) {
		for _, l := range lang.All() {
			if l.Scanner() != nil {
				checkScanner(t, l.Name, src[:min(len(src), 512)], offers[:min(len(offers), 24)])
			}
		}
	})
}

func checkScanner(t *testing.T, grammar string, src, offers []byte) {
	scanner := lang.Named(grammar).Scanner()()
	var before, after []byte
	for pos := range len(src) + 1 {
		for n := range offers {
			var valid treesitter.TokenSet
			for _, kind := range offers[max(n-2, 0) : n+1] {
				valid |= 1 << (kind % 33)
			}
			before = scanner.AppendState(before[:0])
			scanner.SetState(before)
			tok, ok := scanner.Scan(src, pos, valid)
			if after = scanner.AppendState(after[:0]); !ok && !bytes.Equal(before, after) {
				t.Fatalf("%s: no token of %b at %d, yet the state went from %v to %v", grammar, valid, pos, before, after)
			}
			if ok && (!valid.Has(tok.Kind) || tok.Start < pos || tok.End < tok.Start || tok.End > len(src)) {
				t.Fatalf("%s: token %+v for %b at %d", grammar, tok, valid, pos)
			}
		}
	}
}
