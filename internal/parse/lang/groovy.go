package lang

import (
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/outline"
	"sindexer/internal/parse/symbol"
)

var _ = register(&Language{
	Name: "groovy", extensions: "groovy gradle", files: "jenkinsfile.", interpreters: "groovy",
	Modules:  jvmPackages,
	patterns: groovyPatterns,
	Family:   "java", Separator: ".", features: ImplicitReceiver | BareCalls | GlobalNames,
	forms: func() []lex.Form {
		return lex.CStyle(lex.LongQuote(`'''`), lex.LongQuote(`"""`).Interpolating("${"), lex.Quote(`"`).Interpolating("${"))
	},
})

func groovyPatterns() outline.Rules {
	return outline.Rules{
		NameBytes: "$", Generics: true,
		Modifiers: "public protected private static final abstract synchronized", BodyStarts: "{ = ; .", Decorators: "@",
		Rules: []outline.Rule{
			cStatements(),
			{Pattern: "class|record NAME", Kind: symbol.Class},
			{Pattern: "interface|@interface NAME", Kind: symbol.Interface},
			{Pattern: "trait NAME", Kind: symbol.Trait},
			{Pattern: "enum NAME", Kind: symbol.Enum},
			{Pattern: "task (? NAME", Kind: symbol.Function},
			{Pattern: "tasks . register|create ( NAME", Kind: symbol.Function, Place: outline.Anywhere},
			{Pattern: "stage ( NAME", Kind: symbol.Function, Place: outline.Anywhere},
			{Pattern: "def NAME = {", Kind: symbol.Function},
			{Pattern: "def|void NAME ()", Kind: symbol.Function},
			{Pattern: "LAST =", Kind: symbol.Field, Place: outline.InType},
			{Pattern: "LAST ()", Kind: symbol.Function, Place: outline.InType},
			{Pattern: "ATOM LAST () ... {", Kind: symbol.Function},
			{Pattern: "ATOM LAST $", Kind: symbol.Field, Place: outline.InType},
		},
	}
}
