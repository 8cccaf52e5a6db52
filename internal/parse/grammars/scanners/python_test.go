package scanners_test

import "testing"

func TestPython(t *testing.T) {
	checkSnippets(t, "python", []snippet{
		{"block", "if a:\n    «b\n    # still inside»\n# outside\nc\n"},
		{"block", "def f():\r\n\t«if a:\r\n\t\t«b»»\r\nc"},
		{"block", "if a:\n    «b\n# stray\n    c»\n"},
		{"expression_statement", "«a = (1,\n2)»\n«b = 1 + \\\n  2»\n"},
		{"string_content", `f"«a{{»{b!r:>{w}}«c»"`},
		{"string", "«f'{«\"a\"»}'»; «'''b''c\n'''»; «rb'\\''»"},
		{"escape_sequence", `"«\n»«\u0041»"; b"\u0041«\t»"; r"\n"`},
		{"string_content", `r"«\\»"; r'«\'»'; rf"«\»{a}"`},
		{"string", "«r'a\\\r\nb'»; «`c`»"},
		{"function_definition", "«def f():\n  pass» \\\n\na = 1\n"},
		{"block", "if a:\n\t«b\n        c»\n\fd"},
	})
}
