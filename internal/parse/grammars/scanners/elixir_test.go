package scanners_test

import "testing"

func TestElixir(t *testing.T) {
	checkSnippets(t, "elixir", []snippet{
		{"sigil", "«~r/a\\/#{b}/i»\n«~S(#{c\\))»\n"},
		{"string", "«\"\"\"\na \"\"\" b\n  \"\"\"»\n"},
		{"binary_operator", "«a\n# b\n|> c»\n<<d>>\n-e\n«f not in g»\n«h - 1»\n"},
		{"call", "«a -1»\n«if b\ndo\nc\nend»\n"},
		{"quoted_atom", "[«:\"a b\"»]"},
	})
}
