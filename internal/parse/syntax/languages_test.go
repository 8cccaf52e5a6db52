package syntax_test

import (
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/syntax"
)

func init() {
	syntax.ProgramOf = func(name string) (*syntax.Program, error) { return lang.Named(name).Program() }
}
