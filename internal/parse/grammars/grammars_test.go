package grammars_test

import (
	"os"
	"strings"
	"testing"

	"sindexer/internal/parse/grammars"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/treesitter"
)

func TestEveryGrammarLoadsAndHasANotice(t *testing.T) {
	notices, err := os.ReadFile("NOTICE")
	if err != nil || len(grammars.Names()) == 0 {
		t.Fatal(grammars.Names(), err)
	}
	for _, name := range grammars.Names() {
		grammar, err := lang.Named(name).Grammar()
		if err != nil {
			t.Fatal(err)
		}
		// The grammar of PowerShell wants at least one statement.
		if tree, err := new(treesitter.Parser).Parse(grammar, []byte("\n")); err != nil || tree.HasError() && name != "powershell" {
			t.Errorf("%s cannot parse an empty line: %v", name, err)
		}
		if symbol, ok := grammar.Symbol("ERROR", true); !ok || int(symbol) >= grammar.SymbolCount() {
			t.Errorf("%s has no error symbol", name)
		}
		if !strings.Contains(string(notices), "==== "+name+":") {
			t.Errorf("%s has no licence notice", name)
		}
	}
}

func TestAnUnknownGrammarIsNamed(t *testing.T) {
	if _, err := grammars.New("cobol", nil); err == nil || !strings.Contains(err.Error(), `"cobol"`) {
		t.Error(err)
	}
}

func BenchmarkInflate(b *testing.B) {
	for _, name := range grammars.Names() {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := grammars.Tables(name); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
