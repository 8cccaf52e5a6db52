package lang

import (
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/outline"
	"sindexer/internal/parse/symbol"
)

var _ = register(&Language{
	Name: "zsh", extensions: "zsh zsh-theme", files: ".zshrc .zshenv .zprofile .zlogin zshrc", interpreters: "zsh",
	Modules: Modules{Roots: "lib", Beside: true},
	partOf:  "shell", patterns: zshPatterns, features: BareCalls | GlobalNames,
	forms: func() []lex.Form {
		return lex.HashStyle(lex.Heredoc(), lex.Verbatim("${#"), lex.Escaped("$"), lex.Escaped(`\`))
	},
})

func zshPatterns() outline.Rules {
	return outline.Rules{
		NameBytes:  "-:.+@",
		BodyStarts: "{",
		Rules: []outline.Rule{
			{Pattern: "function NAME", Kind: symbol.Function, Nesting: outline.Anywhere},
			{Pattern: "NAME ( )", Kind: symbol.Function, Nesting: outline.Anywhere},
		},
	}
}

var _ = register(&Language{
	Name: "fish", extensions: "fish", interpreters: "fish", patterns: fishPatterns, forms: hashForms,
	features: BareCalls | GlobalNames,
})

func fishPatterns() outline.Rules {
	return outline.Rules{
		NameBytes: "-.:", Closers: "end",
		Rules: []outline.Rule{{Pattern: "function NAME", Kind: symbol.Function, Nesting: outline.Anywhere}},
	}
}

var _ = register(&Language{
	Name: "awk", extensions: "awk", interpreters: "awk gawk mawk", patterns: awkPatterns, forms: hashForms,
	features: GlobalNames,
})

func awkPatterns() outline.Rules {
	return outline.Rules{
		BodyStarts: "{",
		Rules:      []outline.Rule{{Pattern: "function|func NAME", Kind: symbol.Function, Nesting: outline.Anywhere}},
	}
}

var _ = register(&Language{
	Name: "tcl", extensions: "tcl", interpreters: "tclsh wish expect", patterns: tclPatterns,
	features: BareCalls | GlobalNames,
	forms:    func() []lex.Form { return []lex.Form{lex.LeadingComment("#"), lex.Quote(`"`)} },
})

func tclPatterns() outline.Rules {
	return outline.Rules{
		NameBytes: ":-.", Separator: "::",
		Rules: []outline.Rule{
			{Pattern: "proc|method NAME", Kind: symbol.Function, Nesting: outline.Anywhere},
			{Pattern: "namespace eval NAME", Kind: symbol.Module},
			{Pattern: "oo::class create NAME", Kind: symbol.Class},
		},
	}
}

var _ = register(&Language{
	Name: "vim", extensions: "vim", files: ".vimrc _vimrc vimrc .gvimrc", aliases: "vimscript viml",
	patterns: vimPatterns, features: GlobalNames, testPrefixed: "vim",
	forms: func() []lex.Form { return []lex.Form{lex.LeadingComment(`"`), lex.LeadingComment("# ")} },
})

func vimPatterns() outline.Rules {
	const end = "endfunction endfunc endfun endfu endf enddef"
	return outline.Rules{
		NameBytes: "#.", Separator: "#", Modifiers: "export",
		Closers: `\`,
		Rules: []outline.Rule{
			{
				Pattern: "function|func|fun|fu|def !? s:|g:|<SID>|<sid>? NAME (", Kind: symbol.Function, Nesting: outline.Anywhere,
				Extent: outline.Flat, Until: end,
			},
			{Pattern: "augroup END|end", Kind: outline.Nothing},
			{Pattern: "augroup NAME", Kind: symbol.Module, Extent: outline.Flat, Until: "augroup"},
			{Pattern: "let g:|s: NAME", Kind: symbol.Variable},
		},
	}
}
