package scanners_test

import "testing"

func TestScala(t *testing.T) {
	checkSnippets(t, "scala", []snippet{
		{"function_definition", "object A {\n  «def f = a\n    .b»\n  /* c */ «def g = 1»\n}\n"},
		{"indented_block", "def f =\n  «if a then\n    «b\n    c»»\nval d = 1\n"},
		{"indented_block", "f(a =>\n  «b\n  c»)\n"},
		{"function_definition", "«def f(a: A)\n    : B\n    = c»\n"},
		{"field_expression", "def f =\n  «a\n /* b */ .c»\n"},
		{"indented_block", "f(\n  a =>\n    «g(b,\n      c)»,\n  d,\n)\n"},
		{"if_expression", "val a = «if (b) c\nelse d»\n"},
		{"class_definition", "«class A\n  extends B\n  with C»\n"},
		{"interpolation", `val a = s"b«$c»\n" + raw"\"«${d}»" + s"""e"«$f»"""" + "$g"`},
	})
}
