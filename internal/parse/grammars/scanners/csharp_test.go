package scanners_test

import "testing"

func TestCSharp(t *testing.T) {
	checkSnippets(t, "csharp", []snippet{
		{"interpolation", `var a = $"{{b«{c,2:d}»\n«{$"«{e}»"}»";`},
		{"string_content", "var a = $@\"«b\"\"\n»{c}«\"\"»\";"},
		{"interpolation", `var a = $$"""{ "b": «{{c}}» }""";`},
		{"raw_string_content", `var a = """"«b"""c»"""";`},
		{"lambda_expression", "var a = «(ref b, /* c */ d) => b»; f(ref b);"},
		{"if_statement", "«if (a) b();\n#if C\nelse d();\n#endif»\n"},
	})
}
