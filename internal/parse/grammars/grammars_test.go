package grammars

import (
	"os"
	"strings"
	"sync"
	"testing"

	"sindexer/internal/parse/treesitter"
)

func TestEveryGrammarLoadsAndHasANotice(t *testing.T) {
	notices, err := os.ReadFile("NOTICE")
	if err != nil || len(Names()) == 0 {
		t.Fatal(Names(), err)
	}
	for _, name := range Names() {
		lang, err := Load(name)
		if err != nil {
			t.Fatal(err)
		}
		if tree, err := new(treesitter.Parser).Parse(lang, []byte("\n")); err != nil || tree.HasError() {
			t.Errorf("%s cannot parse an empty line: %v", name, err)
		}
		if symbol, ok := lang.Symbol("ERROR", true); !ok || int(symbol) >= lang.SymbolCount() {
			t.Errorf("%s has no error symbol", name)
		}
		if !strings.Contains(string(notices), "==== "+name+":") {
			t.Errorf("%s has no licence notice", name)
		}
	}
}

func TestConcurrentLoadsShareOneLanguage(t *testing.T) {
	loaders.Delete("lua")
	var langs [4]*treesitter.Language
	var group sync.WaitGroup
	for i := range langs {
		group.Go(func() { langs[i], _ = Load("lua") })
	}
	group.Wait()
	for _, lang := range langs {
		if lang == nil || lang != langs[0] {
			t.Fatal(langs)
		}
	}
}

func TestAnUnknownGrammarIsNamed(t *testing.T) {
	if _, err := Load("cobol"); err == nil || !strings.Contains(err.Error(), `"cobol"`) {
		t.Error(err)
	}
}

func BenchmarkInflate(b *testing.B) {
	for _, name := range Names() {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := Tables(name); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
