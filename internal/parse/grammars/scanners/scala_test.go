package scanners_test

import "testing"

func TestScala(t *testing.T) {
	checkSnippets(t, "scala", []snippet{
		{"function_definition", "object A {\n  «def f = a\n    .b»\n  /* c */ «def g = 1»\n}\n"},
		{"indented_block", "def f =\n  «if a then\n    «b\n    c\n»»val d = 1\n"},
		{"field_expression", "def f =\n  «a\n /* b */ .c»\n"},
		{"if_expression", "val a = «if (b) c\nelse d»\n"},
		{"class_definition", "«class A\n  extends B\n  with C»\n"},
		{"interpolation", `val a = s"b«$c»\n" + raw"\"«${d}»" + s"""e"«$f»"""" + "$g"`},
	})
}
