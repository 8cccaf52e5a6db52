package outline

import "sindexer/internal/parse/symbol"

func functionalLanguages() []language {
	return []language{elixir(), erlang(), haskell(), ocaml(), fsharp()}
}

func elixir() language {
	const public, private = symbol.Exported, symbol.Private
	clause := func(pattern string, kind symbol.Kind, traits symbol.Traits) rule {
		return rule{pattern: pattern, kind: kind, traits: traits, place: anywhere, clauses: true}
	}
	return language{
		names: "elixir", nameBytes: ".?!", separator: ".",
		delimiters: []delimiter{
			lineComment("#"), rawQuote(`~S"""`, `"""`), longQuote(`"""`), longQuote(`'''`),
			longQuote(`"`).interpolating("#{"), quote("'"), sigil(), escaped("?"),
		},
		closers: "end else rescue catch after", bodyStarts: "do", joiners: "when :: |",
		docs: "@doc @typedoc", innerDocs: "@moduledoc",
		decorators: "@spec @impl @deprecated @since @tag @dialyzer @decorate attr slot",
		rules: []rule{
			{pattern: "defmodule NAME", kind: symbol.Module, traits: public, place: anywhere},
			{pattern: "defprotocol NAME", kind: symbol.Interface, traits: public, place: anywhere},
			{pattern: "defimpl ATOM , for : [? NAME", kind: symbol.Extension, place: anywhere},
			{pattern: "defimpl NAME", kind: symbol.Extension, place: anywhere},
			{pattern: "def|defp|defmacro|defmacrop unquote", kind: nothing, place: anywhere},
			clause("def|defmacro left NAME right", symbol.Function, public), // and, or, in
			clause("def ATOM OPERATOR", symbol.Function, public),
			clause("defmacro ATOM OPERATOR", symbol.Macro, public),
			clause("def|defdelegate|defn (? NAME", symbol.Function, public),
			clause("defp|defnp (? NAME", symbol.Function, private),
			clause("defmacro|defguard (? NAME", symbol.Macro, public),
			clause("defmacrop|defguardp (? NAME", symbol.Macro, private),
			clause("@callback|@macrocallback NAME", symbol.Function, public|symbol.Abstract),
			{pattern: "@type|@opaque NAME", kind: symbol.Type, traits: public},
			{pattern: "@typep NAME", kind: symbol.Type, traits: private},
			{pattern: "describe NAME ... do", kind: symbol.Module, traits: symbol.Test},
			{pattern: "test|property NAME ... do", kind: symbol.Function, traits: symbol.Test, place: anywhere},
			{pattern: "@behaviour|@compile|@derive|@enforce_keys|@optional_callbacks|@moduletag", kind: nothing},
			{pattern: "@before_compile|@after_compile|@external_resource|@describetag", kind: nothing},
			{pattern: "@ NAME", kind: symbol.Constant, traits: private},
		},
	}
}

func erlang() language {
	return language{
		names: "erlang", nameBytes: "@",
		delimiters: []delimiter{lineComment("%"), rawQuote(`"""`, `"""`), longQuote(`"`), quote("'"), escaped("$")},
		bodyStarts: "->", joiners: "when ::", docs: "-doc", decorators: "-spec",
		rules: []rule{
			{pattern: "- module ( NAME", kind: symbol.Module, extent: leaf},
			{pattern: "- record ( NAME", kind: symbol.Struct},
			{pattern: "- define ( NAME", kind: symbol.Macro},
			{pattern: "- type|opaque|nominal (? NAME", kind: symbol.Type},
			{pattern: "- callback NAME", kind: symbol.Function, traits: symbol.Abstract},
			{pattern: "NAME () ... ->", kind: symbol.Function, clauses: true},
		},
	}
}

func haskell() language {
	equation := func(pattern string) rule { return rule{pattern: pattern, kind: symbol.Function, clauses: true} }
	return language{
		names: "haskell elm purescript", nameBytes: "'.#", separator: ".",
		delimiters: append(directives("#if #el #endif #include #define #undef"),
			delimiter{open: "-- ^", role: remark}, lineComment("--"), nestedComment("{-", "-}"),
			rawQuote(`"""`, `"""`), quote(`"`), character(), quasiQuote()),
		closers: "where", bodyStarts: "= where | deriving", joiners: ":: -> => . :",
		rules: []rule{
			{pattern: "port? module NAME", kind: symbol.Module, extent: leaf},
			{pattern: "import|infix|infixl|infixr|deriving|derive|default|where|let|in", kind: nothing},
			{pattern: "data|type|newtype instance|role", kind: nothing},
			{pattern: "type|data family|alias NAME", kind: symbol.Type},
			{pattern: "data|newtype ... => NAME", kind: symbol.Struct},
			{pattern: "data|newtype NAME", kind: symbol.Struct},
			{pattern: "type NAME", kind: symbol.Type, clauses: true},
			{pattern: "data|newtype|type ( OPERATOR", kind: symbol.Type},
			{pattern: "class ... =>|<= NAME", kind: symbol.Interface},
			{pattern: "class NAME", kind: symbol.Interface},
			{pattern: "instance ... => ATOM (|[? NAME", kind: symbol.Extension},
			{pattern: "instance ... => NAME", kind: symbol.Extension},
			{pattern: "instance ATOM (|[? NAME", kind: symbol.Extension},
			{pattern: "instance NAME", kind: symbol.Extension},
			{pattern: "foreign import LAST ::", kind: symbol.Function},
			{pattern: "pattern NAME", kind: symbol.Constructor, clauses: true},
			{pattern: "{|, NAME ::", kind: symbol.Field, place: anywhere},
			{pattern: "{|, NAME ::", kind: symbol.Field, place: inHeader},
			{pattern: "{|,? NAME ::|,|:", kind: symbol.Field, place: inStruct},
			{pattern: "=|BAR forall", kind: nothing, place: inHeader},
			{pattern: "=|BAR NAME", kind: symbol.EnumMember, place: inHeader},
			{pattern: "=|BAR forall ... . NAME", kind: symbol.EnumMember, place: inStruct},
			{pattern: "=|BAR NAME", kind: symbol.EnumMember, place: inStruct},
			equation("NAME ::|,|:"),
			equation("( OPERATOR )"),
			equation("ATOM OPERATOR ... =|BAR"),
			{pattern: "ATOM ` PHRASE ` ... =|BAR", kind: symbol.Function, clauses: true},
			equation("NAME ... =|BAR"),
		},
	}
}

// quasiQuote is Haskell's [name| ... |]. A list comprehension without spaces looks alike, but has a one-letter head.
func quasiQuote() delimiter {
	return delimiter{open: "[", measure: func(text []byte) int {
		n := 1
		for n < len(text) && isLetter(text[n]) {
			n++
		}
		if n == 1 || n == len(text) || text[n] != '|' || n == 2 && text[1] != 'r' && text[1] != 'i' {
			return 0
		}
		body := rawQuote("[", "|]")
		return body.length(text)
	}}
}

func ocaml() language {
	return language{
		names: "ocaml", nameBytes: "'",
		delimiters: []delimiter{nestedComment("(*", "*)"), longQuote(`"`), rawQuote("{|", "|}"), character()},
		closers:    "end in ;; | struct sig object", bodyStarts: "=", joiners: "-> :",
		rules: []rule{
			{pattern: "let open|module|exception|_", kind: nothing},
			{pattern: "let|and rec? NAME = fun|function", kind: symbol.Function},
			{pattern: "let NAME =|:", kind: symbol.Variable},
			{pattern: "let|and rec? ( OPERATOR )", kind: symbol.Function},
			{pattern: "and NAME = {|BAR", kind: symbol.Type},
			{pattern: "let|and []? rec? NAME", kind: symbol.Function},
			{pattern: "val mutable? NAME", kind: symbol.Function, traits: symbol.Declaration},
			{pattern: "external NAME", kind: symbol.Function},
			{pattern: "method !? private? virtual? NAME", kind: symbol.Function},
			{pattern: "type LAST =|+=", kind: symbol.Type},
			{pattern: "type LAST $", kind: symbol.Type},
			{pattern: "exception NAME", kind: symbol.Type},
			{pattern: "module type NAME", kind: symbol.Interface},
			{pattern: "module rec? NAME", kind: symbol.Module},
			{pattern: "class type? virtual? []? NAME", kind: symbol.Class},
		},
	}
}

func fsharp() language {
	const access = "rec? inline? mutable? private|internal|public? inline? "
	return language{
		names: "fsharp", nameBytes: "'.", separator: ".", generics: true,
		delimiters: append(directives("#if #else #endif"), lineComment("//"), verbatim("(*)"),
			nestedComment("(*", "*)"), rawQuote(`"""`, `"""`), rawQuote(`@"`, `"`), longQuote(`"`), character()),
		modifiers: "static", closers: "| with end", bodyStarts: "=", decorators: "[<",
		rules: []rule{
			{pattern: "let " + access + "NAME =|:", kind: symbol.Variable},
			{pattern: "let|val " + access + "( OPERATOR )", kind: symbol.Function},
			{pattern: "let|val " + access + "NAME", kind: symbol.Function},
			{pattern: "abstract member? NAME", kind: symbol.Function, traits: symbol.Abstract},
			{pattern: "member|override|default val? " + access + "NAME", kind: symbol.Function, place: anywhere},
			{pattern: "type|exception []? " + access + "NAME", kind: symbol.Type},
			{pattern: "and []? " + access + "NAME", kind: symbol.Function},
			{pattern: "module|namespace " + access + "NAME", kind: symbol.Module},
		},
	}
}
