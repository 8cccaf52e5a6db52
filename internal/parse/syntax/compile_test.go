package syntax

import (
	"slices"
	"testing"
)

func TestTablesNameOnlyWhatTheirGrammarHas(t *testing.T) {
	for _, grammar := range grammarNames {
		p, err := load(grammar)
		if err != nil {
			t.Error(err)
		} else if len(p.unknown) > 0 {
			t.Errorf("the %s grammar has no %q", grammar, p.unknown)
		}
	}
}

func TestCompileListsUnknownNames(t *testing.T) {
	p, err := load("go")
	if err != nil {
		t.Fatal(err)
	}
	table := language{definitions: []rule{{nodes: "type_spec no_node", name: ".no_field/'no_token'|identifier"}}}
	got, want := compile(table, p.grammar).unknown, []string{".no_field", "'no_token'", "no_node"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
