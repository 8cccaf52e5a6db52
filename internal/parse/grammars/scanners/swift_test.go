package scanners_test

import "testing"

func TestSwift(t *testing.T) {
	checkSnippets(t, "swift", []snippet{
		{"property_declaration", "«let a = b\n  .c\n  ?? d»\n«let e = f\n  ? g\n  : h»\n"},
		{"typealias_declaration", "«typealias A = B\n  & C»\n"},
		{"property_declaration", "«let a = b\n  // c\n  + d»\n-e\n«let f = try! g()»; «let h = 1»\n"},
		{"line_string_literal", `let a = «"/* b */"»`},
		{"do_statement", "«do {}\ncatch {}»\nrepeat {}\nwhile a\n"},
		{"custom_operator", "func «||»<T>(a: T) {}\nfunc «&&» (a: A) {}\nlet b: B?? = c && d\n"},
		{"guard_statement", "«guard a\nelse { return }»\n"},
		{"custom_operator", "let a = b «<*>» c «≠» d + e «.*.» f\n"},
		{"multiline_comment", "«/* a /* b */ */»\nlet c = 1\n"},
		{"raw_str_interpolation", "let a = ##\"b\"#\\#(c)«\\##(d)»;\"##\n"},
		{"as_operator", "let a = (b «as?» C, b «as!» C, b «as» C)\n"},
		{"directive", "«#if A»\n«#elseif B»\n«#else»\n«#endif»\n"},
	})
}
