package scanners_test

import "testing"

func TestPHP(t *testing.T) {
	checkSnippets(t, "php", []snippet{
		{"string_content", `<?php "«a »$b->c« $ { \q»\n$d[0]«-e»";`},
		{"string_content", "<?php `«a \"»$b`;"},
		{"heredoc", "<?php f(«<<<A\n  AB {$c}\n  A», 1);"},
		{"nowdoc_string", "<?php <<<'A'\n«$b\\n»\nA;"},
		{"echo_statement", "<?php «echo 1» ?> a"},
	})
}
