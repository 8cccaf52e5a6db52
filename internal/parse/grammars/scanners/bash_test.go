package scanners_test

import "testing"

func TestBash(t *testing.T) {
	checkSnippets(t, "bash", []snippet{
		{"heredoc_body", "cat <<'A'\n«$b\n»A\ncat <<-B\n\t«c ${d} e\n\t»B\n"},
		{"simple_expansion", "cat <<A\n«$b» \\$c «$d»\nA\n"},
		{"concatenation", "echo «a\"b\"$c» d\n"},
		{"variable_assignment", "«a=» «b+=1» c d=2\n"},
		{"file_descriptor", "a «2»>&1 3 >b\n"},
		{"test_operator", "[[ «-f» a && b «-nt» c ]]\n"},
		{"regex", "[[ $a =~ «^(b|c d)[0-9]{2}$» ]]; echo ${e/«f*»/g} ${e##«*/»}\n"},
		{"extglob_pattern", "case a in\n  «*b») ;;\n  c) ;;\n  «@(d|e)») ;;\nesac\n"},
		{"word", "«echo» ${a:-«~/b c»}\n"},
		{"expansion", "a=«${b:-{}»} c=«${d-{e}»}\n"},
		{"brace_expression", "echo «{1..3}» {a,b}\n"},
	})
}
