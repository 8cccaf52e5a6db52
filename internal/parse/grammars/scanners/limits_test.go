package scanners_test

import (
	"strings"
	"testing"

	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/treesitter"
)

// Valid text must never spend a scanner's read budget, or the tokens after it would be lost.
func TestLongValidTextStaysWithinBudget(t *testing.T) {
	const repeats = 5000
	for _, c := range []struct{ grammar, before, repeated, after string }{
		{"python", "if a:\n  b\n", "  # a note\n", "c = 'd'\n"},
		{"kotlin", "val a = b\n", "// a note\n", ".c\nval d = 1\n"},
		{"scala", "def a =\n  b\n", "// a note\n", "val c = \"d\"\n"},
		{"swift", "let a = b\n", "// a note\n", ".c\nlet d = 1\n"},
		{"javascript", "a\n", "// a note\n", ".b\nc = `d`\n"},
		{"typescript", "a\n", "/* a note */\n", "? b : `c`\n"},
		{"php", "<?php a()\n", "// a note\n", `; echo "b";`},
		{"ruby", "", "a = <<B\n#{c}\nB\n", "d = 'e'\n"},
		{"bash", "", "echo $((a << 1))\n", "cat <<B\n$c\nB\n"},
		{"rust", "", "/* ", strings.Repeat("*/ ", repeats) + `const A: B = "c";`},
		{"scala", "val a = b", "\n  .c(\"d\")", "\nval e = 1\n"},
	} {
		language, err := lang.Named(c.grammar).Grammar()
		if err != nil {
			t.Fatal(err)
		}
		src := c.before + strings.Repeat(c.repeated, repeats) + c.after
		if tree, err := new(treesitter.Parser).Parse(language, []byte(src)); err != nil || tree.HasError() {
			t.Errorf("%s: repeating %q breaks the parse (%v)", c.grammar, c.repeated, err)
		}
	}
}
