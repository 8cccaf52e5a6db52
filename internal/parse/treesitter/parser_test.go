package treesitter_test

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sindexer/internal/parse/grammars"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/treesitter"
)

func load(t rapid.TB, grammar string) *treesitter.Language {
	t.Helper()
	loaded, err := lang.Named(grammar).Grammar()
	if err != nil {
		t.Fatal(err)
	}
	return loaded
}

func parse(t rapid.TB, grammar, src string) (*treesitter.Language, *treesitter.Tree) {
	t.Helper()
	lang := load(t, grammar)
	tree, err := new(treesitter.Parser).Parse(lang, []byte(src))
	if err != nil {
		t.Fatalf("%v on %q", err, src)
	}
	return lang, tree
}

func TestTrees(t *testing.T) {
	for _, c := range []struct{ name, grammar, src, want string }{
		{"empty", "go", "", "(source_file)"},
		{"byte order mark", "python", "\uFEFFé", "(module (expression_statement (identifier)))"},
		{"fields, aliases and extras", "go", "package p // c\ntype T /* d */ U\n", "(source_file (package_clause " +
			"(package_identifier)) (comment) (type_declaration (type_spec name: (type_identifier) (comment) " +
			"type: (type_identifier))))"},
		{"a call, not a conversion", "go", "p.f(x)\n", "(source_file (expression_statement (call_expression function: " +
			"(selector_expression operand: (identifier) field: (field_identifier)) arguments: (argument_list (identifier)))))"},
		{"a constraint, not a call", "go", "type T[P (U),] V\n", "(source_file (type_declaration (type_spec name: " +
			"(type_identifier) type_parameters: (type_parameter_list (type_parameter_declaration name: (identifier) type: " +
			"(type_constraint (parenthesized_type (type_identifier))))) type: (type_identifier))))"},
		{"ambiguity decided by precedence", "c", "a * b;", "(translation_unit (declaration type: (type_identifier) " +
			"declarator: (pointer_declarator declarator: (identifier))))"},
		{"keyword as a name", "python", "match = 1", "(module (expression_statement (assignment left: (identifier) " +
			"right: (integer))))"},
		{"compound extra", "rust", "a /* c */ ;", "(source_file (expression_statement (identifier) (block_comment)))"},
		{"missing token", "java", "int a\nint b;", "(program (local_variable_declaration type: (integral_type) declarator: " +
			"(variable_declarator name: (identifier)) (MISSING \";\")) (local_variable_declaration type: (integral_type) " +
			"declarator: (variable_declarator name: (identifier))))"},
		{"stray token", "c", "int a @;", "(translation_unit (declaration type: (primitive_type) declarator: (identifier) (ERROR)))"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if _, tree := parse(t, c.grammar, c.src); tree.Root().String() != c.want {
				t.Errorf("got  %s\nwant %s", tree.Root(), c.want)
			}
		})
	}
}

func TestAReusedParserForgetsEarlierFiles(t *testing.T) {
	var reused treesitter.Parser
	rapid.Check(t, func(t *rapid.T) {
		grammar, src := drawDamaged(t)
		lang, want := parse(t, grammar, src)
		if got, err := reused.Parse(lang, []byte(src)); err != nil || got.Root().String() != want.Root().String() {
			t.Fatalf("a reused parser gives another tree, or %v", err)
		}
	})
}

func TestParsingAllocatesNothing(t *testing.T) {
	var p treesitter.Parser
	for _, s := range samples {
		lang, src := load(t, s.grammar), []byte(s.src)
		if n := testing.AllocsPerRun(2, func() { _, _ = p.Parse(lang, src) }); n > 0 {
			t.Errorf("%s: %v allocations", s.grammar, n)
		}
	}
}

func TestHugeValidTexts(t *testing.T) {
	for name, src := range map[string]string{
		"nested brackets": "x = " + strings.Repeat("[", 100_000) + strings.Repeat("]", 100_000),
		"long array":      "x = [" + strings.Repeat("1,", 200_000) + "]",
		"long line":       "x = a" + strings.Repeat(" + b", 250_000),
	} {
		for _, grammar := range []string{"javascript", "python", "ruby"} {
			if _, tree := parse(t, grammar, src); tree.HasError() {
				t.Errorf("%s in %s has an error", name, grammar)
			}
		}
	}
}

func hostileTexts(size int) map[string][]byte {
	random := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(random)
	texts := map[string][]byte{"random": random}
	for _, unit := range []string{"(", "{", "a<", "a(b", "/* ", "\"\n", "} x\n", "#if\n", "a ", "if a {\n"} {
		texts[unit] = []byte(strings.Repeat(unit, size/len(unit)))
	}
	return texts
}

func TestHostileTextsEnd(t *testing.T) {
	var p treesitter.Parser
	for _, grammar := range []string{"c", "go", "python"} {
		for name, src := range hostileTexts(20_000) {
			tree, err := p.Parse(load(t, grammar), src)
			if !errors.Is(err, treesitter.ErrWorkLimit) && int(tree.Root().EndByte()) != len(src) {
				t.Errorf("%s, %q: the root ends at %d", grammar, name, tree.Root().EndByte())
			}
		}
	}
}

func BenchmarkHostileTexts(b *testing.B) {
	var p treesitter.Parser
	for _, grammar := range grammars.Names() {
		for name, src := range hostileTexts(1 << 20) {
			b.Run(grammar+"/"+name, func(b *testing.B) {
				lang := load(b, grammar)
				for b.Loop() {
					_, _ = p.Parse(lang, src)
				}
			})
		}
	}
}
