package syntax_test

import (
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/syntax"
)

func init() {
	syntax.ProgramOf = func(name string) (*syntax.Program, error) { return lang.Named(name).Program() }
	syntax.ProgramOfFile = func(path string, text []byte) *syntax.Program {
		l, _ := lang.Detect(path, text)
		p, _ := l.Program()
		return p
	}
}
