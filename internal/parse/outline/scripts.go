package outline

import "sindexer/internal/parse/symbol"

// hashDelimiters returns # comments and one-line strings, after a language's own delimiters.
func hashDelimiters(own ...delimiter) []delimiter {
	return append(own, lineComment("#"), quote(`"`), quote("'"))
}

func scriptLanguages() []language {
	return []language{
		perl(), rLanguage(), julia(), vim(), pythonic(), nim(), crystal(), fortran(),
		{
			names: "zsh", nameBytes: "-:.+@", delimiters: hashDelimiters(heredoc(), escaped("$"), escaped(`\`)),
			bodyStarts: "{",
			rules: []rule{
				{pattern: "function NAME", kind: symbol.Function, place: anywhere},
				{pattern: "NAME ( )", kind: symbol.Function, place: anywhere},
			},
		}, {
			names: "fish", nameBytes: "-.:", delimiters: hashDelimiters(), closers: "end",
			rules: []rule{{pattern: "function NAME", kind: symbol.Function, place: anywhere}},
		}, {
			names: "powershell", nameBytes: "-", ignoreCase: true, bodyStarts: "{", modifiers: "static hidden",
			delimiters: hashDelimiters(blockComment("<#", "#>"), rawQuote(`@"`, "\n\"@"), rawQuote("@'", "\n'@")),
			rules: []rule{
				{pattern: "function|filter global|script|private? :? NAME", kind: symbol.Function, place: anywhere},
				{pattern: "class NAME", kind: symbol.Class},
				{pattern: "enum NAME", kind: symbol.Enum},
				{pattern: "[]? NAME ()", kind: symbol.Function, place: inType},
			},
		}, {
			names: "awk", delimiters: hashDelimiters(), bodyStarts: "{",
			rules: []rule{{pattern: "function|func NAME", kind: symbol.Function, place: anywhere}},
		}, {
			names: "tcl", nameBytes: ":-.", separator: "::", delimiters: []delimiter{leadingComment("#"), quote(`"`)},
			rules: []rule{
				{pattern: "proc|method NAME", kind: symbol.Function, place: anywhere},
				{pattern: "namespace eval NAME", kind: symbol.Module},
				{pattern: "oo::class create NAME", kind: symbol.Class},
			},
		},
	}
}

func perl() language {
	delimiters := hashDelimiters(heredoc(), escaped("$"), escaped(`\`))
	for _, command := range []string{"=pod", "=head", "=item", "=over", "=begin", "=for", "=encoding"} {
		pod := blockComment(command, "\n=cut")
		pod.leading = true
		delimiters = append(delimiters, pod)
	}
	rest := delimiter{open: "__END__", role: directive, leading: true, measure: func(text []byte) int { return len(text) }}
	return language{
		names: "perl", nameBytes: ":", separator: "::", delimiters: append(delimiters, rest), bodyStarts: "{ ;",
		rules: []rule{
			{pattern: "package NAME ATOM? ;", kind: symbol.Module, extent: flat},
			{pattern: "package NAME", kind: symbol.Module, place: anywhere},
			{pattern: "sub NAME ()? ;", kind: symbol.Function, traits: symbol.Declaration, place: anywhere},
			{pattern: "my? sub NAME", kind: symbol.Function, place: anywhere},
			{pattern: "use constant NAME", kind: symbol.Constant},
		},
	}
}

func rLanguage() language {
	return language{
		names: "r", nameBytes: ".", bodyStarts: "{",
		delimiters: []delimiter{lineComment("#"), longQuote(`"`), longQuote("'"), quote("`")},
		rules: []rule{
			{pattern: `NAME <-|<<-|= function|\ (`, kind: symbol.Function, place: anywhere},
			{pattern: "NAME <-|= R6Class|R6|setRefClass|setClass|ggproto", kind: symbol.Class},
			{pattern: "setClass ( NAME", kind: symbol.Class},
			{pattern: "setGeneric|setMethod ( NAME", kind: symbol.Function},
			{pattern: "test_that ( NAME", kind: symbol.Function, traits: symbol.Test},
			{pattern: "NAME <-", kind: symbol.Variable},
		},
	}
}

func julia() language {
	return language{
		names: "julia", nameBytes: "!.", separator: ".",
		delimiters: []delimiter{nestedComment("#=", "=#"), lineComment("#"), longQuote(`"""`), quote(`"`), character()},
		modifiers:  "@inline @noinline @generated @kwdef Base.@kwdef @propagate_inbounds Base.@propagate_inbounds",
		closers:    "end", bodyStarts: "=", docs: `" @doc`,
		rules: []rule{
			{pattern: "module|baremodule NAME", kind: symbol.Module},
			{pattern: "function NAME", kind: symbol.Function, place: anywhere},
			{pattern: "macro NAME", kind: symbol.Macro},
			{pattern: "mutable? struct NAME", kind: symbol.Struct, place: anywhere},
			{pattern: "abstract|primitive type NAME", kind: symbol.Type},
			{pattern: "@enum NAME", kind: symbol.Enum},
			{pattern: "@testset NAME", kind: symbol.Function, traits: symbol.Test},
			{pattern: "const NAME", kind: symbol.Constant},
			{pattern: "if|for|let|while|function", kind: nothing},
			{pattern: "NAME {}? () ... =", kind: symbol.Function, clauses: true},
		},
	}
}

func vim() language {
	const end = "endfunction endfunc endfun endfu endf enddef"
	return language{
		names: "vim", nameBytes: "#.", separator: "#", modifiers: "export",
		delimiters: []delimiter{leadingComment(`"`), leadingComment("# ")}, closers: `\`,
		rules: []rule{
			{
				pattern: "function|func|fun|fu|def !? s:|g:|<SID>|<sid>? NAME (", kind: symbol.Function, place: anywhere,
				extent: flat, until: end,
			},
			{pattern: "augroup END|end", kind: nothing},
			{pattern: "augroup NAME", kind: symbol.Module, extent: flat, until: "augroup"},
			{pattern: "let g:|s: NAME", kind: symbol.Variable},
		},
	}
}

// pythonic is the languages that look like Python.
func pythonic() language {
	return language{
		names: "starlark cython gdscript", delimiters: hashDelimiters(longQuote(`"""`), longQuote(`'''`)),
		modifiers: "static async", bodyStarts: ": =", innerDocs: `"""`, decorators: "@",
		rules: []rule{
			{pattern: "def|func NAME", kind: symbol.Function, place: anywhere},
			{pattern: "cdef? class|cppclass|class_name NAME", kind: symbol.Class},
			{pattern: "cdef|ctypedef struct|union NAME", kind: symbol.Struct},
			{pattern: "cdef|cpdef? enum NAME", kind: symbol.Enum},
			{pattern: "cdef|cpdef LAST ()", kind: symbol.Function},
			{pattern: "const NAME", kind: symbol.Constant},
			{pattern: "var|signal NAME", kind: symbol.Variable},
			{pattern: "NAME = rule|provider|aspect|repository_rule (", kind: symbol.Function},
			{pattern: "NAME =", kind: symbol.Variable},
		},
	}
}

func nim() language {
	return language{
		names: "nim",
		delimiters: []delimiter{
			nestedComment("#[", "]#"), lineComment("#"), rawQuote(`"""`, `"""`), quote(`"`), character(),
		},
		bodyStarts: "=",
		rules: []rule{
			{pattern: "type $", kind: nothing, place: anywhere},
			{pattern: "proc|func|method|iterator|converter NAME", kind: symbol.Function, place: anywhere},
			{pattern: "template|macro NAME", kind: symbol.Macro, place: anywhere},
			{pattern: "type? NAME *? []? {}? = ref|ptr? object|tuple", kind: symbol.Struct, place: anywhere},
			{pattern: "type? NAME *? []? {}? = enum", kind: symbol.Enum, place: anywhere},
			{pattern: "type? NAME *? []? {}? = distinct|concept", kind: symbol.Type, place: anywhere},
		},
	}
}

func crystal() language {
	return language{
		names: "crystal", nameBytes: "?!", delimiters: hashDelimiters(heredoc()),
		modifiers: "private protected abstract", closers: "end rescue ensure else", decorators: "@[",
		rules: []rule{
			{pattern: "def self . NAME", kind: symbol.Function, traits: symbol.Static},
			{pattern: "def|fun NAME", kind: symbol.Function},
			{pattern: "macro NAME", kind: symbol.Macro},
			{pattern: "class|struct LAST <|(", kind: symbol.Class},
			{pattern: "class|struct LAST $", kind: symbol.Class},
			{pattern: "module|lib LAST $", kind: symbol.Module},
			{pattern: "enum NAME", kind: symbol.Enum},
		},
	}
}

func fortran() language {
	return language{
		names: "fortran", ignoreCase: true, delimiters: append(directives("#"), lineComment("!"), quote(`"`), quote("'")),
		modifiers: "pure impure elemental recursive", closers: "end contains",
		rules: []rule{
			{pattern: "end", kind: nothing, place: anywhere},
			{pattern: "module procedure", kind: nothing},
			{pattern: "module? subroutine|function NAME", kind: symbol.Function, place: anywhere},
			{pattern: "module|program NAME", kind: symbol.Module},
			{pattern: "ATOM ()? function NAME", kind: symbol.Function, place: anywhere},
			{pattern: "type , ... :: NAME", kind: symbol.Struct},
			{pattern: "type ::? NAME $", kind: symbol.Struct},
		},
	}
}
