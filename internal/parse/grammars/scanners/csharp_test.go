package scanners_test

import "testing"

func TestCSharp(t *testing.T) {
	checkSnippets(t, "csharp", []snippet{
		{"interpolation", `var a = $"{{b«{c,2:d}»\n«{$"«{e}»"}»";`},
		{"string_content", "var a = $@\"«b\"\"\n»{c}«\"\"»\";"},
		{"interpolation", `var a = $$"""{ "b": «{{c}}» }""";`},
		{"raw_string_content", `var a = """"«b"""c»"""";`},
		{"lambda_expression", "var a = «(ref b, /* c */ d) => b»; f(ref b);"},
		{"implicit_parameter", "f((«a», scoped ref «@b») => a, (ref int c) => c, (d, e) => d);"},
		{"if_statement", "«if (a) b();»\n#if C\nelse_d();\n#endif\n"},
		{"if_statement", "«if (a) b();\n#if C\nelse d();\n#endif»\n"},
	})
}
