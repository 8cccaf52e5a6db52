package scanners_test

import "testing"

func TestPHP(t *testing.T) {
	checkSnippets(t, "php", []snippet{
		{"string_content", `<?php "«a »$b->c« $ { \q»\n$d[0]«-e»";`},
		{"string_content", "<?php `«a \"»$b`;"},
		{"heredoc", "<?php f(«<<<A\n  AB {$c}\n  A», 1);"},
		{"heredoc", "<?php «<<<A\r\n$b A {$c(«<<<\"D\"\r\n\r\nD»)}\\\r\n A»;"},
		{"variable_name", `<?php "\$a \\«$b» \{«$c»} $1 «$é»";`},
		{"nowdoc", "<?php «<<<'A'\n AB A\n\n A» . «<<<'B'\nB»;"},
		{"nowdoc_string", "<?php <<<'A'\n«$b\\n»\nA;"},
		{"echo_statement", "<?php «echo 1» ?> a"},
	})
}
