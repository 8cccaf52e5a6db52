package lang

import (
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/outline"
	"sindexer/internal/parse/symbol"
)

var _ = register(&Language{
	Name: "zig", extensions: "zig", patterns: zigPatterns, features: ImplicitReceiver,
	Modules: Modules{Beside: true},
	forms: func() []lex.Form {
		return []lex.Form{
			lex.LineComment("//!").As(lex.Remark), lex.LineComment("//"), lex.LineComment(`\\`).As(lex.String),
			lex.Quote(`"`), lex.Quote("'"),
		}
	},
})

func zigPatterns() outline.Rules {
	const layout = "const NAME = packed|extern? "
	return outline.Rules{
		Modifiers: `pub export extern inline noinline threadlocal comptime`, BodyStarts: "{ ;",
		Rules: []outline.Rule{
			{Pattern: "fn @? NAME (", Kind: symbol.Function, Place: outline.Anywhere},
			{Pattern: "ATOM fn NAME", Kind: symbol.Function, Traits: symbol.Declaration},
			{Pattern: "test NAME", Kind: symbol.Function, Traits: symbol.Test, Place: outline.Anywhere},
			{Pattern: layout + "struct|opaque", Kind: symbol.Struct, Place: outline.Anywhere},
			{Pattern: layout + "enum", Kind: symbol.Enum, Place: outline.Anywhere},
			{Pattern: layout + "union", Kind: symbol.Union, Place: outline.Anywhere},
			{Pattern: "const NAME = error {", Kind: symbol.Enum, Place: outline.Anywhere},
			{Pattern: "const ATOM = @import|@This|std", Kind: outline.Nothing},
			{Pattern: "const @? NAME =|:", Kind: symbol.Constant},
			{Pattern: "var @? NAME =|:", Kind: symbol.Variable},
			{Pattern: "@? NAME ,|=", Kind: symbol.EnumMember, Place: outline.InEnum},
			{Pattern: "@? NAME :", Kind: symbol.Field},
		},
	}
}
