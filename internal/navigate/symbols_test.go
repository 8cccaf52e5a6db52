package navigate

import (
	"strings"
	"testing"
)

func TestSummaryOfADocComment(t *testing.T) {
	for doc, want := range map[string]string{
		"// One\n// two.":                     "One two.",
		"/**\n * First.\n *\n * Second.\n */": "First. …",
		`"""Opens a file."""`:                 "Opens a file.",
		"/// <summary>Closes it.</summary>":   "Closes it.",
	} {
		if got := strings.TrimSpace(string(summaryOf([]byte(doc)))); got != want {
			t.Errorf("%q gave %q", doc, got)
		}
	}
}
