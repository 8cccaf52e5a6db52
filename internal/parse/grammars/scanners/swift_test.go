package scanners_test

import "testing"

func TestSwift(t *testing.T) {
	checkSnippets(t, "swift", []snippet{
		{"property_declaration", "«let a = b\n  .c\n  ?? d»\n«let e = f\n  ? g\n  : h»\n"},
		{"guard_statement", "«guard a\nelse { return }»\n"},
		{"custom_operator", "let a = b «<*>» c «≠» d + e «.*.» f\n"},
		{"multiline_comment", "«/* a /* b */ */»\nlet c = 1\n"},
		{"raw_str_interpolation", "let a = ##\"b\"#\\#(c)«\\##(d)»;\"##\n"},
		{"as_operator", "let a = (b «as?» C, b «as!» C, b «as» C)\n"},
		{"directive", "«#if A»\n«#elseif B»\n«#else»\n«#endif»\n"},
	})
}
