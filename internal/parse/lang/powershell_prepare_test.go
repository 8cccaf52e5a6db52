package lang

import (
	"cmp"
	"testing"
)

func TestOnlyArgumentsOfCommandsAreSimplified(t *testing.T) {
	for text, want := range map[string]string{
		`$a = Get-Item -Include *.ps1, b, c | sort d, e`: `$a = Get-Item -Include *.ps1  b  c | sort d  e`,
		`. $root/a.ps1; cd $home\b`:                      `. _root/a.ps1; cd _home\b`,
		`$a/2 + $a/$b`:                                   "",
		`[Parameter(Mandatory, Position = 0, Other)]`:    "",
		`@((Get-Item a), ${b c}, 1)`:                     "",
		`class A : B, C {`:                               "",
		`New-Object Map[string, int] $a, 'b c', 1`:       "",
	} {
		got := []byte(text)
		if simplifyArguments(got); string(got) != cmp.Or(want, text) {
			t.Errorf("%q became %q", text, got)
		}
	}
}
