package lang

import (
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/outline"
	"sindexer/internal/parse/symbol"
)

var _ = register(&Language{
	Name: "powershell", extensions: "ps1 psm1", interpreters: "pwsh", aliases: "pwsh",
	patterns: powershellPatterns, features: BareCalls | GlobalNames,
	forms: func() []lex.Form {
		return lex.HashStyle(lex.BlockComment("<#", "#>"), lex.RawQuote(`@"`, "\n\"@"), lex.RawQuote("@'", "\n'@"))
	},
})

func powershellPatterns() outline.Rules {
	return outline.Rules{
		NameBytes: "-", IgnoreCase: true, BodyStarts: "{", Modifiers: "static hidden",
		Rules: []outline.Rule{
			{Pattern: "function|filter global|script|private? :? NAME", Kind: symbol.Function, Place: outline.Anywhere},
			{Pattern: "class NAME", Kind: symbol.Class},
			{Pattern: "enum NAME", Kind: symbol.Enum},
			{Pattern: "[]? NAME ()", Kind: symbol.Function, Place: outline.InType},
		},
	}
}
