package scanners_test

import "testing"

func TestLua(t *testing.T) {
	checkSnippets(t, "lua", []snippet{
		{"string_content", "a = [==[«b]]c]=]»]==] .. [[«»]]"},
		{"comment", "«--[=[ a\n]] ]=]» b = c[d[1]] «--[ e»\n"},
	})
}
