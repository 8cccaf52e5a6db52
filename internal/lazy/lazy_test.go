package lazy

import "testing"

func TestRegexpIsCompiledOnceAndLate(t *testing.T) {
	Regexp(`(`) // would panic if it were compiled
	word := Regexp(`^\w+$`)
	if first := word(); !first.MatchString("a") || word() != first {
		t.Error("it is wrong, or compiled again")
	}
}
