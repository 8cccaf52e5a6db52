package scanners_test

import "testing"

func TestBash(t *testing.T) {
	checkSnippets(t, "bash", []snippet{
		{"heredoc_body", "cat <<'A'\n«$b\n»A\ncat <<-B\n«\tc ${d} e\n\t»B\n"},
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
		{"heredoc_end", "cat <<A\r\nAB\r\n A\r\n«A»\r\nb=$(cat <<\\C\n$(\n«C»)\ncat <<'\tD'\n\t«D»\n"},
		{"command_substitution", "cat <<A\n\\$(b) «$(c)»\nA\nd=e«`f \\\n g`»/h«`i`»\n"},
		{"variable_assignment", "«a=$b/$c.d»\nexport «E=$F:$G:$1:h»\n"},
		{"command", "«a -» <b\n\n«\\. c»\n"},
		{"regex", "echo ${a/«\\/*»} ${b#«*=\\'»} ${c##«*\"${d}\"»}; [[ e =~ «'f'(g)» && h = i* && j == -- ]]\n"},
		{"extglob_pattern", "[[ a == «*»\"b\"«*» ]]\n"},
		{"command", "«a» | «b» | «c d»\n«e f» >g\n"},
		{"command", "a=1 b=2\n«c d»\n"},
		{"do_group", "for a «do b do; done»\n"},
		{"extglob_pattern", "case a in\n  «-${b}@(c|d*)») ;;\nesac\n"},
		{"extglob_pattern", "case a in\n  «*\\\"*»|«*\\$*») ;;\nesac\n"},
		{"command", "«a» <<B >c &&\nd() { e; }\nB\n«f» <<G |\nh\nG\n«i»\n"},
		{"test_command", "«[[ a =~ ${b} ]]» && «[[ c =~ ${d}\"e\"{2} ]]»\n"},
	})
}
