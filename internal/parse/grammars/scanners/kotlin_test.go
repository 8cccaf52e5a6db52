package scanners_test

import "testing"

func TestKotlin(t *testing.T) {
	checkSnippets(t, "kotlin", []snippet{
		{"property_declaration", "«val a = b\n  .c\n  ?.d\n  ?: e»\n«val f = 1»\n-2\n"},
		{"property_declaration",
			"class A {\n  «var b = 1\n    @C(1, 2) get() = 2\n    private set»\n  constructor()\n}\n"},
		{"if_expression", "fun f() {\n  «if (a) b\n  else c»\n}\n"},
		{"when_entry", "val a = when (b) {\n  «1 -> c»\n  «in d -> e»\n  «!is F -> g»\n  «else -> h»\n}\n"},
		{"in_expression", "val a = when (b) {\n  1 -> «c in d»\n}\n"},
		{"primary_constructor", "class A\n«@B(\")\") private constructor()»\n"},
		{"call_expression", "fun f() {\n  val a = 1\n  «get(a)»\n  var b = 2\n  «set(b)»\n}\n"},
		{"try_expression", "fun f() {\n  «try { a }\n  catch (b: B) { c }\n  finally { d }»\n  catch<E> { f }\n  catch(g)\n  where?.h()\n}\n"},
		{"function_declaration", "class A { «fun f()»; «fun g()» }"},
		{"as_expression", "val a = «b as C?»\nval d = 1\n"},
		{"block_comment", "«/* a /* b */ */»\nval c = \"/* d */\"\n"},
		{"interpolation", "val a = \"\"\"b\"c$ «${d}»\"\"\"\n"},
	})
}
