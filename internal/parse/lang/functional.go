package lang

import (
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/outline"
	"sindexer/internal/parse/symbol"
)

var _ = register(&Language{
	Name: "erlang", extensions: "erl hrl escript", interpreters: "escript",
	Modules:  includedHeaders,
	patterns: erlangPatterns, features: ImplicitReceiver,
	forms: func() []lex.Form {
		return []lex.Form{
			lex.LineComment("%"), lex.RawQuote(`"""`, `"""`), lex.LongQuote(`"`), lex.Quote("'").As(lex.Code), lex.Escaped("$"),
		}
	},
})

func erlangPatterns() outline.Rules {
	return outline.Rules{
		NameBytes:  "@",
		BodyStarts: "->", Joiners: "when ::", Docs: "-doc", Decorators: "-spec",
		Rules: []outline.Rule{
			{Pattern: "- module ( NAME", Kind: symbol.Module, Extent: outline.Leaf},
			{Pattern: "- record ( NAME", Kind: symbol.Struct},
			{Pattern: "- define ( NAME", Kind: symbol.Macro},
			{Pattern: "- type|opaque|nominal (? NAME", Kind: symbol.Type},
			{Pattern: "- callback NAME", Kind: symbol.Function, Traits: symbol.Abstract},
			{Pattern: "NAME () ... ->", Kind: symbol.Function, Clauses: true},
		},
	}
}

var _ = register(&Language{
	Name: "haskell", extensions: "hs hsc", interpreters: "runhaskell runghc stack",
	Modules:  Modules{Suffixes: ".hs .hsc"},
	patterns: haskellPatterns, forms: haskellForms,
	Separator: ".", features: ImplicitReceiver | BareCalls, testLine: `spec ::`,
})

func haskellForms() []lex.Form {
	return append(lex.Directives("#if #el #endif #include #define #undef"),
		lex.LineComment("-- ^").As(lex.Remark), lex.LineComment("--"), lex.NestedComment("{-", "-}"),
		lex.RawQuote(`"""`, `"""`), lex.Quote(`"`), lex.Character(), lex.QuasiQuote())
}

func haskellPatterns() outline.Rules {
	equation := func(pattern string) outline.Rule {
		return outline.Rule{Pattern: pattern, Kind: symbol.Function, Clauses: true}
	}
	return outline.Rules{
		NameBytes: "'.#", Separator: ".",
		Closers: "where", BodyStarts: "= where | deriving", Joiners: ":: -> => . :",
		Rules: []outline.Rule{
			{Pattern: "port? module NAME", Kind: symbol.Module, Extent: outline.Leaf},
			{Pattern: "import|infix|infixl|infixr|deriving|derive|default|where|let|in", Kind: outline.Nothing},
			{Pattern: "data|type|newtype instance|role", Kind: outline.Nothing},
			{Pattern: "type|data family|alias NAME", Kind: symbol.Type},
			{Pattern: "data|newtype ... => NAME", Kind: symbol.Struct},
			{Pattern: "data|newtype NAME", Kind: symbol.Struct},
			{Pattern: "type NAME", Kind: symbol.Type, Clauses: true},
			{Pattern: "data|newtype|type ( OPERATOR", Kind: symbol.Type},
			{Pattern: "class ... =>|<= NAME", Kind: symbol.Interface},
			{Pattern: "class NAME", Kind: symbol.Interface},
			{Pattern: "instance ... => ATOM (|[? NAME", Kind: symbol.Extension},
			{Pattern: "instance ... => NAME", Kind: symbol.Extension},
			{Pattern: "instance ATOM (|[? NAME", Kind: symbol.Extension},
			{Pattern: "instance NAME", Kind: symbol.Extension},
			{Pattern: "foreign import LAST ::", Kind: symbol.Function},
			{Pattern: "pattern NAME", Kind: symbol.Constructor, Clauses: true},
			{Pattern: "{|, NAME ::", Kind: symbol.Field, Nesting: outline.Anywhere},
			{Pattern: "{|, NAME ::", Kind: symbol.Field, Nesting: outline.InHeader},
			{Pattern: "{|,? NAME ::|,|:", Kind: symbol.Field, Nesting: outline.InStruct},
			{Pattern: "=|BAR forall", Kind: outline.Nothing, Nesting: outline.InHeader},
			{Pattern: "=|BAR NAME", Kind: symbol.EnumMember, Nesting: outline.InHeader},
			{Pattern: "=|BAR forall ... . NAME", Kind: symbol.EnumMember, Nesting: outline.InStruct},
			{Pattern: "=|BAR NAME", Kind: symbol.EnumMember, Nesting: outline.InStruct},
			equation("NAME ::|,|:"),
			equation("( OPERATOR )"),
			equation("ATOM OPERATOR ... =|BAR"),
			{Pattern: "ATOM ` PHRASE ` ... =|BAR", Kind: symbol.Function, Clauses: true},
			equation("NAME ... =|BAR"),
		},
	}
}

var _ = register(&Language{
	Name: "elm", extensions: "elm",
	patterns: haskellPatterns, forms: haskellForms,
	Separator: ".", features: ImplicitReceiver | BareCalls,
})

var _ = register(&Language{
	Name: "purescript", extensions: "purs",
	patterns: haskellPatterns, forms: haskellForms,
	Separator: ".", features: ImplicitReceiver | BareCalls,
})

var _ = register(&Language{
	Name: "ocaml", extensions: "ml mli", interpreters: "ocaml",
	patterns:  ocamlPatterns,
	Separator: ".", features: ImplicitReceiver | BareCalls,
	forms: func() []lex.Form {
		return []lex.Form{lex.NestedComment("(*", "*)"), lex.LongQuote(`"`), lex.RawQuote("{|", "|}"), lex.Character()}
	},
})

func ocamlPatterns() outline.Rules {
	return outline.Rules{
		NameBytes: "'",
		Closers:   "end in ;; | struct sig object", BodyStarts: "=", Joiners: "-> :",
		Rules: []outline.Rule{
			{Pattern: "let open|module|exception|_", Kind: outline.Nothing},
			{Pattern: "let|and rec? NAME = fun|function", Kind: symbol.Function},
			{Pattern: "let NAME =|:", Kind: symbol.Variable},
			{Pattern: "let|and rec? ( OPERATOR )", Kind: symbol.Function},
			{Pattern: "and NAME = {|BAR", Kind: symbol.Type},
			{Pattern: "let|and []? rec? NAME", Kind: symbol.Function},
			{Pattern: "val mutable? NAME", Kind: symbol.Function, Traits: symbol.Declaration},
			{Pattern: "external NAME", Kind: symbol.Function},
			{Pattern: "method !? private? virtual? NAME", Kind: symbol.Function},
			{Pattern: "type LAST =|+=", Kind: symbol.Type},
			{Pattern: "type LAST $", Kind: symbol.Type},
			{Pattern: "exception NAME", Kind: symbol.Type},
			{Pattern: "module type NAME", Kind: symbol.Interface},
			{Pattern: "module rec? NAME", Kind: symbol.Module},
			{Pattern: "class type? virtual? []? NAME", Kind: symbol.Class},
		},
	}
}

var _ = register(&Language{
	Name: "fsharp", extensions: "fs fsi fsx", aliases: "f#",
	patterns:  fsharpPatterns,
	Separator: ".", features: ImplicitReceiver | BareCalls,
	forms: func() []lex.Form {
		return append(lex.Directives("#if #else #endif"), lex.LineComment("//"), lex.Verbatim("(*)"),
			lex.NestedComment("(*", "*)"), lex.RawQuote(`"""`, `"""`), lex.RawQuote(`@"`, `"`), lex.LongQuote(`"`), lex.Character())
	},
})

func fsharpPatterns() outline.Rules {
	const access = "rec? inline? mutable? private|internal|public? inline? "
	return outline.Rules{
		NameBytes: "'.", Separator: ".", Generics: true,
		Modifiers: "static", Closers: "| with end", BodyStarts: "=", Decorators: "[<",
		Rules: []outline.Rule{
			{Pattern: "let " + access + "NAME =|:", Kind: symbol.Variable},
			{Pattern: "let|val " + access + "( OPERATOR )", Kind: symbol.Function},
			{Pattern: "let|val " + access + "NAME", Kind: symbol.Function},
			{Pattern: "abstract member? NAME", Kind: symbol.Function, Traits: symbol.Abstract},
			{Pattern: "member|override|default val? " + access + "NAME", Kind: symbol.Function, Nesting: outline.Anywhere},
			{Pattern: "type|exception []? " + access + "NAME", Kind: symbol.Type},
			{Pattern: "and []? " + access + "NAME", Kind: symbol.Function},
			{Pattern: "module|namespace " + access + "NAME", Kind: symbol.Module},
		},
	}
}
