package lang

import (
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/outline"
	"sindexer/internal/parse/symbol"
)

var _ = register(&Language{
	Name: "solidity", extensions: "sol", patterns: solidityPatterns,
	Modules:  Modules{Scheme: Remappings, Roots: "src contracts lib"},
	features: ImplicitReceiver,
	forms:    func() []lex.Form { return lex.CStyle() },
})

func solidityPatterns() outline.Rules {
	return outline.Rules{
		NameBytes: "$", Modifiers: "abstract", BodyStarts: "{ ; =",
		Rules: []outline.Rule{
			{Pattern: "contract|library NAME", Kind: symbol.Class},
			{Pattern: "interface NAME", Kind: symbol.Interface},
			{Pattern: "struct NAME", Kind: symbol.Struct},
			{Pattern: "enum NAME", Kind: symbol.Enum},
			{Pattern: "event|error|type NAME", Kind: symbol.Type},
			{Pattern: "function|modifier NAME", Kind: symbol.Function},
			{Pattern: "NAME () ... {", Kind: symbol.Constructor, Place: outline.InType},
		},
	}
}
