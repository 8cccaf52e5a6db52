package lang

import (
	"bytes"

	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/outline"
	"sindexer/internal/parse/symbol"
)

// MATLAB has no extension to itself: see objcOrMatlab.
var _ = register(&Language{
	Name: "matlab", label: "m", aliases: "octave", patterns: matlabPatterns, features: GlobalNames | BareCalls,
	forms: func() []lex.Form {
		return []lex.Form{lex.BlockComment("%{\n", "%}"), lex.LineComment("%"), lex.Quote(`"`).Unescaped(), lex.Quote("'").NotAfterOperand()}
	},
})

func matlabPatterns() outline.Rules {
	function := func(pattern string) outline.Rule {
		return outline.Rule{Pattern: pattern, Kind: symbol.Function, Nesting: outline.Anywhere, Extent: outline.Flat}
	}
	return outline.Rules{
		NameBytes: ".", Separator: ".", Closers: "end endfunction endclassdef",
		Rules: []outline.Rule{
			function("function ATOM = NAME"), function("function NAME"),
			{Pattern: "classdef ()? NAME", Kind: symbol.Class},
		},
	}
}

// objcOrMatlab tells the language of a .m file by the first line that only one of them can have.
func objcOrMatlab(text []byte) string {
	name := "objc"
	for line := range bytes.Lines(text[:min(len(text), sniffBytes)]) {
		line = bytes.TrimSpace(line)
		switch word := string(line[:chars.SkipWord(line, 0, len(line))]); {
		case len(line) == 0:
		case line[0] == '%', word == "function", word == "classdef", string(line) == "end":
			return "matlab"
		case line[0] == '/', line[0] == '@', chars.HasPrefix(line, "#i"), chars.HasPrefix(line, "#define"), line[len(line)-1] == '{':
			return "objc"
		case bytes.ContainsRune(line, '='): // A script may have nothing but assignments.
			name = "matlab"
		}
	}
	return name
}
