package lang

import (
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/outline"
	"sindexer/internal/parse/symbol"
)

var _ = register(&Language{
	Name: "perl", extensions: "pl pm", interpreters: "perl", patterns: perlPatterns, forms: perlForms,
	Modules:   Modules{Suffixes: ".pm"},
	Separator: "::", features: BareCalls | GlobalNames, testPrefixed: "pl",
})

func perlForms() []lex.Form {
	forms := lex.HashStyle(lex.Heredoc(), lex.Escaped("$"), lex.Escaped(`\`), lex.RestOfFile("__END__"))
	for _, command := range []string{"=pod", "=head", "=item", "=over", "=begin", "=for", "=encoding"} {
		forms = append(forms, lex.BlockComment(command, "\n=cut").AtLineStart())
	}
	return forms
}

func perlPatterns() outline.Rules {
	return outline.Rules{
		NameBytes: ":", Separator: "::", BodyStarts: "{ ;",
		Rules: []outline.Rule{
			{Pattern: "package NAME ATOM? ;", Kind: symbol.Module, Extent: outline.Flat},
			{Pattern: "package NAME", Kind: symbol.Module, Nesting: outline.Anywhere},
			{Pattern: "sub NAME ()? ;", Kind: symbol.Function, Traits: symbol.Declaration, Nesting: outline.Anywhere},
			{Pattern: "my? sub NAME", Kind: symbol.Function, Nesting: outline.Anywhere},
			{Pattern: "use constant NAME", Kind: symbol.Constant},
		},
	}
}

var _ = register(&Language{
	Name: "julia", extensions: "jl", interpreters: "julia", patterns: juliaPatterns,
	Modules:  Modules{Beside: true},
	features: GlobalNames,
	forms: func() []lex.Form {
		return []lex.Form{
			lex.NestedComment("#=", "=#"), lex.LineComment("#"), lex.LongQuote(`"""`), lex.Quote(`"`), lex.Character(),
		}
	},
})

func juliaPatterns() outline.Rules {
	return outline.Rules{
		NameBytes: "!.", Separator: ".",
		Modifiers: "@inline @noinline @generated @kwdef Base.@kwdef @propagate_inbounds Base.@propagate_inbounds",
		Closers:   "end", BodyStarts: "=", Docs: `" @doc`,
		Rules: []outline.Rule{
			{Pattern: "module|baremodule NAME", Kind: symbol.Module},
			{Pattern: "function NAME", Kind: symbol.Function, Nesting: outline.Anywhere},
			{Pattern: "macro NAME", Kind: symbol.Macro},
			{Pattern: "mutable? struct NAME", Kind: symbol.Struct, Nesting: outline.Anywhere},
			{Pattern: "abstract|primitive type NAME", Kind: symbol.Type},
			{Pattern: "@enum NAME", Kind: symbol.Enum},
			{Pattern: "@testset NAME", Kind: symbol.Function, Traits: symbol.Test},
			{Pattern: "const NAME", Kind: symbol.Constant},
			{Pattern: "if|for|let|while|function", Kind: outline.Nothing},
			{Pattern: "NAME {}? () ... =", Kind: symbol.Function, Clauses: true},
		},
	}
}

var _ = register(&Language{
	Name: "cython", extensions: "pyx pxd", patterns: pythonLikePatterns, forms: pythonForms, features: GlobalNames,
	Modules:  Modules{Scheme: PythonPath},
	encoding: codingLine,
})

var _ = register(&Language{
	Name: "nim", extensions: "nim nims nimble", patterns: nimPatterns,
	features: BareCalls | GlobalNames,
	forms: func() []lex.Form {
		return []lex.Form{
			lex.NestedComment("#[", "]#"), lex.LineComment("#"), lex.RawQuote(`"""`, `"""`), lex.Quote(`"`), lex.Character(),
		}
	},
})

func nimPatterns() outline.Rules {
	return outline.Rules{
		BodyStarts: "=",
		Rules: []outline.Rule{
			{Pattern: "type $", Kind: outline.Nothing, Nesting: outline.Anywhere},
			{Pattern: "proc|func|method|iterator|converter NAME", Kind: symbol.Function, Nesting: outline.Anywhere},
			{Pattern: "template|macro NAME", Kind: symbol.Macro, Nesting: outline.Anywhere},
			{Pattern: "type? NAME *? []? {}? = ref|ptr? object|tuple", Kind: symbol.Struct, Nesting: outline.Anywhere},
			{Pattern: "type? NAME *? []? {}? = enum", Kind: symbol.Enum, Nesting: outline.Anywhere},
			{Pattern: "type? NAME *? []? {}? = distinct|concept", Kind: symbol.Type, Nesting: outline.Anywhere},
		},
	}
}

var _ = register(&Language{
	Name: "crystal", extensions: "cr", interpreters: "crystal", patterns: crystalPatterns,
	features: BareCalls | GlobalNames,
	forms:    func() []lex.Form { return lex.HashStyle(lex.Heredoc()) },
})

func crystalPatterns() outline.Rules {
	return outline.Rules{
		NameBytes: "?!",
		Modifiers: "private protected abstract", Closers: "end rescue ensure else", Decorators: "@[",
		Rules: []outline.Rule{
			{Pattern: "def self . NAME", Kind: symbol.Function, Traits: symbol.Static},
			{Pattern: "def|fun NAME", Kind: symbol.Function},
			{Pattern: "macro NAME", Kind: symbol.Macro},
			{Pattern: "class|struct LAST <|(", Kind: symbol.Class},
			{Pattern: "class|struct LAST $", Kind: symbol.Class},
			{Pattern: "module|lib LAST $", Kind: symbol.Module},
			{Pattern: "enum NAME", Kind: symbol.Enum},
		},
	}
}

var _ = register(&Language{
	Name: "fortran", extensions: "f90 f95 f03 f08", patterns: fortranPatterns, features: GlobalNames,
	testPrefixed: "f90",
	forms: func() []lex.Form {
		return append(lex.Directives("#"), lex.LineComment("!"), lex.Quote(`"`), lex.Quote("'"))
	},
})

func fortranPatterns() outline.Rules {
	return outline.Rules{
		IgnoreCase: true,
		Modifiers:  "pure impure elemental recursive", Closers: "end contains",
		Rules: []outline.Rule{
			{Pattern: "end", Kind: outline.Nothing, Nesting: outline.Anywhere},
			{Pattern: "module procedure", Kind: outline.Nothing},
			{Pattern: "module? subroutine|function NAME", Kind: symbol.Function, Nesting: outline.Anywhere},
			{Pattern: "module|program NAME", Kind: symbol.Module},
			{Pattern: "ATOM ()? function NAME", Kind: symbol.Function, Nesting: outline.Anywhere},
			{Pattern: "type , ... :: NAME", Kind: symbol.Struct},
			{Pattern: "type ::? NAME $", Kind: symbol.Struct},
		},
	}
}
