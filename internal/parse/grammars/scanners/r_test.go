package scanners_test

import "testing"

func TestR(t *testing.T) {
	checkSnippets(t, "r", []snippet{
		{"call", "«f(a,\nb)»\nc\n(d)\n(«e\n(g)»)\n"},
		{"if_statement", "{\n«if (a) b\n# c\nelse d»\n«if (e) f»\nelsewhere\n}\n"},
		{"subset2", "«a[[b[1]]]»; c[«d[[1]]»]\n"},
		{"string", `a <- «r"-(b)")-"»` + "\n"},
	})
}
