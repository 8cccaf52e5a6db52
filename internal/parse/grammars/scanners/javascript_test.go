package scanners_test

import "testing"

func TestJavaScript(t *testing.T) {
	checkSnippets(t, "javascript", []snippet{
		{"expression_statement", "«a»\n«b\n(c)\n.d»\n«++e»\n«.5»"},
		{"expression_statement", "«a\nin b\ninstanceof c»\n«index\n!= d»\n«!e»"},
		{"expression_statement", "«a\n// note\n/* more */\n.b»\n// note\n«c»"},
		{"expression_statement", "«a»\u2028«b»"},
		{"function_declaration", "«function f() {} // note»\ng()"},
		{"lexical_declaration", "«let a = 1 // in»\n«let b = 2» // out\n/** c */\n{ «let c = 3» // out\n}"},
		{"lexical_declaration", "«let a = 1» /* out */\r\n«let b»\r\n[c] = d"},
		{"return_statement", "«return»\n(a)\n{ «return b» }"},
		{"expression_statement", "«a»\n«in$»\n«in_b\n/ c\n`d`»"},
		{"method_definition", "class A { b\n«*c() {}»\nd\n«[e]() {}» }"},
		{"ternary_expression", "«a?.5:b»; a?.b ?? c"},
		{"string_fragment", "`«a$b»${c}« »\\n`"},
		{"jsx_text", "<a>\n  <b/>« c »{d}\n</a>"},
		{"html_comment", "«<!-- a»\nb"},
	})
}

func TestTypeScript(t *testing.T) {
	checkSnippets(t, "typescript", []snippet{
		{"optional_parameter", "function f(«a?», «b ?: T») {}"},
		{"ternary_expression", "«a\n  // why\n  ? b\n  : c»"},
		{"object_pattern", "type F = («{a}»: {a: T}) => T"},
		{"function_signature", "«function f(): T»\nfunction f()\n{}"},
		{"call_signature", "interface A { b: C\n«<T>(d: T): E»\n«(f): G»\nin: H }"},
		{"optional_type", "f<[«A?»]>(b)"},
		{"lexical_declaration", "«let a = 1 /* in */»\n{ «let b = 2 // in»\n}"},
		{"type_alias_declaration", "«type A =\n| B // c\n| D»\n«type E = F extends G\n? { h: I }\n: J»"},
		{"type_alias_declaration", "«type A = B»\n[c].d()"},
	})
}

func TestTSX(t *testing.T) {
	checkSnippets(t, "tsx", []snippet{
		{"jsx_text", "<A<T>>«b»&amp;\n</A>"},
	})
}
