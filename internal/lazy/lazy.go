// Package lazy keeps work out of the start of the program, which is most of the time of a short command.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp compiles an expression when it is first asked for.
func Regexp(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
