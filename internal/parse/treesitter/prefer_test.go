package treesitter_test

import (
	"strings"
	"testing"
)

// Each text has two readings of equal precedence. The wanted nodes are those of tree-sitter's choice.
func TestTiesBreakAsInTreeSitter(t *testing.T) {
	for _, c := range []struct{ name, grammar, src, want string }{
		{"the shorter list wins", "python", "2\nd\na,\nc=d\n", "(pattern_list"},
		{"unless a comment lengthens its first item", "kotlin", "t//\n@s(\"\")\nval z=1\n", "(annotated_expression"},
		{"extras tell derivations apart", "kotlin", "@s(\"\")\np//\n", "(parenthesized_expression"},
		{"readings finish in turn", "kotlin", "@e@n(s)\nclass t{@T fun k()\n}\n", "(source_file (class_declaration"},
		{"surplus readings are dropped by rank", "cpp", "void f() { A(a::get<b::c<d::e>>(o), x); }",
			"(type_descriptor type: (qualified_identifier scope: (namespace_identifier) name: (type_identifier)))"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if _, tree := parse(t, c.grammar, c.src); !strings.Contains(tree.Root().String(), c.want) {
				t.Errorf("no %s in %s", c.want, tree.Root())
			}
		})
	}
}
