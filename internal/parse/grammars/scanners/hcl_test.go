package scanners_test

import "testing"

func TestHCL(t *testing.T) {
	checkSnippets(t, "terraform", []snippet{
		{"template_interpolation", `a = "b $${c} \" «${f({ d = "«${e}»" })}» # g"` + "\n"},
		{"heredoc_template", "a = «<<-END\n  END of \"it\n  %{ if b }${c}%{ endif }\n  END»\nd = «<<E\nE»\n"},
	})
}
