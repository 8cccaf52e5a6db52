package syntax

import (
	"slices"
	"testing"

	"sindexer/internal/parse/lex"
)

func TestTablesNameOnlyWhatTheirGrammarHas(t *testing.T) {
	for _, grammar := range grammarNames {
		if p := load(t, grammar); len(p.unknown) > 0 {
			t.Errorf("the %s grammar has no %q", grammar, p.unknown)
		}
	}
}

func TestCompileListsUnknownNames(t *testing.T) {
	p := load(t, "go")
	table := Rules{Definitions: []Rule{{Nodes: "type_spec no_node", Name: ".no_field/'no_token'|identifier"}}}
	got, want := Compile(table, p.grammar, lex.C).unknown, []string{".no_field", "'no_token'", "no_node"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
