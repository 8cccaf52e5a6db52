package scanners_test

import "testing"

func TestRust(t *testing.T) {
	checkSnippets(t, "rust", []snippet{
		{"string_content", `const A: T = (r##"«a"#b»"##, "«c»\n«d»", br"«e»");`},
		{"float_literal", "const A: T = («1.», «1_0.5e-3f32», «2E4», 1..2, 1.max(2), 0xe);"},
		{"raw_string_literal", `const A: T = («r""», «cr#"\"#», r#type, bar);`},
		{"float_literal", "const A: T = («1e+3», «1.0».a(), a.0.1, 1f32, 1.e3);"},
		{"block_comment", "«/* a /* b */ c */» «/**/» «/***/»"},
		{"doc_comment", "///« a\n»/**« b »*/ /*!« c »*/ /*** d */"},
	})
}
