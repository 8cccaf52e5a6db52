package scanners_test

import "testing"

func TestDart(t *testing.T) {
	checkSnippets(t, "dart", []snippet{
		{"string_literal", "var a = «'b /* ${c(«\"d\"»)} $e'», f = «r'\\'», g = «'''h'\n'i'''»;"},
		{"comment", "«/* a /* b */ */» var c;"},
		{"type_arguments", "var a = b«<C, D>»(e), f = g(h < i, j > k);"},
		{"annotation", "«@A(b)» «@c» (int, int) d() {}"},
	})
}
