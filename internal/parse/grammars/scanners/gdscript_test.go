package scanners_test

import "testing"

func TestGDScript(t *testing.T) {
	checkSnippets(t, "gdscript", []snippet{
		{"lambda", "a(«func(): b», «func():\n\tif c:\n\t\td», e)\nf()\n"},
		{"function_definition", "«func a():\n\tb(c,\nd)»\nvar e\n"},
		{"setget", "var a«:\n\tget = b,\n\tset = c»\n"},
		{"string", "a = [«\"b\nc\\\"\"», «r'\\d'», &\"e\", ^\"f\"]\n"},
	})
}
