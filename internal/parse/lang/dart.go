package lang

import (
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/outline"
	"sindexer/internal/parse/symbol"
)

var _ = register(&Language{
	Name: "dart", extensions: "dart", interpreters: "dart", patterns: dartPatterns,
	Modules:  Modules{Scheme: Pub},
	features: ImplicitReceiver, generated: ".g.dart",
	forms: func() []lex.Form {
		return lex.CStyle(lex.RawQuote(`r'''`, `'''`), lex.LongQuote(`'''`), lex.LongQuote(`"""`),
			lex.Quote("'").Interpolating("${"), lex.Quote(`"`).Interpolating("${"))
	},
})

func dartPatterns() outline.Rules {
	return outline.Rules{
		NameBytes: "$.", Separator: ".", Generics: true,
		Modifiers:  "abstract sealed base interface final static late covariant",
		BodyStarts: "{ => = ; :", Joiners: "extends implements with", Decorators: "@",
		Rules: []outline.Rule{
			{Pattern: "import|export|part|library", Kind: outline.Nothing},
			{Pattern: "mixin? class NAME", Kind: symbol.Class},
			{Pattern: "mixin NAME", Kind: symbol.Trait},
			{Pattern: "enum NAME", Kind: symbol.Enum},
			{Pattern: "extension type const? NAME", Kind: symbol.Class},
			{Pattern: "extension on? NAME", Kind: symbol.Extension},
			{Pattern: "typedef LAST =|(", Kind: symbol.Type},
			{Pattern: "test|testWidgets ( NAME ,", Kind: symbol.Function, Traits: symbol.Test, Place: outline.Anywhere},
			{Pattern: "NAME ()? ,|;", Kind: symbol.EnumMember, Place: outline.InEnum},
			{Pattern: "... operator PHRASE ()", Kind: symbol.Function},
			{Pattern: "... get NAME", Kind: symbol.Property},
			{Pattern: "... Function () LAST ()", Kind: symbol.Function},
			{Pattern: "... Function () LAST =|;", Kind: symbol.Variable},
			{Pattern: "()? LAST ()", Kind: symbol.Function},
			{Pattern: "const LAST =", Kind: symbol.Constant},
			{Pattern: "LAST =|;", Kind: symbol.Variable},
		},
	}
}
