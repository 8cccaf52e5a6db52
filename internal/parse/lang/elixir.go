package lang

import (
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/outline"
	"sindexer/internal/parse/symbol"
)

var _ = register(&Language{
	Name: "elixir", extensions: "ex exs", interpreters: "elixir",
	Modules:   Modules{Scheme: Namespaces},
	patterns:  elixirPatterns,
	Separator: ".", features: ImplicitReceiver | BareCalls,
	forms: func() []lex.Form {
		return append(lex.Sigils(), lex.LineComment("#"), lex.RawQuote(`~S"""`, `"""`), lex.LongQuote(`"""`).Interpolating("#{"),
			lex.LongQuote(`'''`), lex.LongQuote(`"`).Interpolating("#{"), lex.Quote("'"), lex.Escaped("?"))
	},
})

func elixirPatterns() outline.Rules {
	const public, private = symbol.Exported, symbol.Private
	clause := func(pattern string, kind symbol.Kind, traits symbol.Traits) outline.Rule {
		return outline.Rule{Pattern: pattern, Kind: kind, Traits: traits, Place: outline.Anywhere, Clauses: true}
	}
	return outline.Rules{
		NameBytes: ".?!", Separator: ".",
		Closers: "end else rescue catch after", BodyStarts: "do", Joiners: "when :: |",
		Docs: "@doc @typedoc", InnerDocs: "@moduledoc",
		Decorators: "@spec @impl @deprecated @since @tag @dialyzer @decorate attr slot",
		Rules: []outline.Rule{
			{Pattern: "defmodule NAME", Kind: symbol.Module, Traits: public, Place: outline.Anywhere},
			{Pattern: "defprotocol NAME", Kind: symbol.Interface, Traits: public, Place: outline.Anywhere},
			{Pattern: "defimpl ATOM , for : [? NAME", Kind: symbol.Extension, Place: outline.Anywhere},
			{Pattern: "defimpl NAME", Kind: symbol.Extension, Place: outline.Anywhere},
			{Pattern: "def|defp|defmacro|defmacrop unquote", Kind: outline.Nothing, Place: outline.Anywhere},
			clause("def|defmacro left NAME right", symbol.Function, public), // and, or, in
			clause("def ATOM OPERATOR", symbol.Function, public),
			clause("defmacro ATOM OPERATOR", symbol.Macro, public),
			clause("def|defdelegate|defn (? NAME", symbol.Function, public),
			clause("defp|defnp (? NAME", symbol.Function, private),
			clause("defmacro|defguard (? NAME", symbol.Macro, public),
			clause("defmacrop|defguardp (? NAME", symbol.Macro, private),
			clause("@callback|@macrocallback NAME", symbol.Function, public|symbol.Abstract),
			{Pattern: "@type|@opaque NAME", Kind: symbol.Type, Traits: public},
			{Pattern: "@typep NAME", Kind: symbol.Type, Traits: private},
			{Pattern: "describe NAME ... do", Kind: symbol.Module, Traits: symbol.Test},
			{Pattern: "test|property NAME ... do", Kind: symbol.Function, Traits: symbol.Test, Place: outline.Anywhere},
			{Pattern: "@behaviour|@compile|@derive|@enforce_keys|@optional_callbacks|@moduletag", Kind: outline.Nothing},
			{Pattern: "@before_compile|@after_compile|@external_resource|@describetag", Kind: outline.Nothing},
			{Pattern: "@ NAME", Kind: symbol.Constant, Traits: private},
		},
	}
}
