package scanners_test

import "testing"

func TestRuby(t *testing.T) {
	checkSnippets(t, "ruby", []snippet{
		{"call", "««a\n  # note\n  .b»\n  &.c»\n"},
		{"heredoc_content", "f(<<~A, <<'B')«\n  a »#{b}«\n  »A«\n#{c}\n B\n»B\n"},
		{"interpolation", "\"«#@a» «#$b» «#{\"«#{c}»\"}» #d\"; '#{e}'\n"},
		{"bare_string", "%w(«a» «(b)»\n«c»)\n"},
		{"string", "a %\n  b; c = «%\nd\n»"},
		{"regex", "a «/b/i»; a / b / c; «%r{d{1}}»\n"},
		{"splat_argument", "a «*b»; a * b; a*b\n"},
		{"unary", "a «-b»; a - b; a-b\n"},
		{"element_reference", "«a[1]»; a [1]\n"},
		{"simple_symbol", "[«:a?», «:[]=», «:<=>», «:@@b», {«:c»=>1}]\n"},
		{"hash_key_symbol", "f(«a»: B::C)\n"},
		{"singleton_class", "«class <<self\nend»\n"},
		{"simple_symbol", "alias «:==» «:eql?»; «:a»==b; «:c»!=d; e ? f :g; «:größe=»\n"},
		{"block_argument", "a «&b»; a&b; a & b; a&.b; c(«&:d»)\n"},
		{"unary", "a[1..«-1»]; b «-1»; b - 1; c -= 1\n"},
		{"heredoc_end", "a(<<A, <<-B)\r\n A\r\n#{<<C}\r\nA\r\n«C»\r\n«A»\r\n  «B»\r\nd<<e\r\n"},
		{"identifier", "«a!»; «b»!=«c»; «d».«é!»\n"},
	})
}
