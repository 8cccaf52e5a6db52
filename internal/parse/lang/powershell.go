package lang

import (
	"sindexer/internal/parse/outline"
	"sindexer/internal/parse/symbol"
)

var _ = register(&Language{
	Name: "powershell", extensions: "ps1 psm1", interpreters: "pwsh", aliases: "pwsh",
	patterns: powershellPatterns, lexicon: hashLexicon, features: BareCalls | GlobalNames,
})

func powershellPatterns() outline.Rules {
	return outline.Rules{
		NameBytes: "-", IgnoreCase: true, BodyStarts: "{", Modifiers: "static hidden",
		Delimiters: hashDelimiters(outline.BlockComment("<#", "#>"), outline.RawQuote(`@"`, "\n\"@"), outline.RawQuote("@'", "\n'@")),
		Rules: []outline.Rule{
			{Pattern: "function|filter global|script|private? :? NAME", Kind: symbol.Function, Place: outline.Anywhere},
			{Pattern: "class NAME", Kind: symbol.Class},
			{Pattern: "enum NAME", Kind: symbol.Enum},
			{Pattern: "[]? NAME ()", Kind: symbol.Function, Place: outline.InType},
		},
	}
}
