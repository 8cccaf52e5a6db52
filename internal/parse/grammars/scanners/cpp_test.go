package scanners_test

import "testing"

func TestCpp(t *testing.T) {
	checkSnippets(t, "cpp", []snippet{
		{"raw_string_content", `auto a = R"x(«b)"c»)x", d = R"(«»)";`},
		{"raw_string_delimiter", `auto a = u8R"«ab»(c)a")«ab»";`},
	})
}
