package lang

import (
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/outline"
	"sindexer/internal/parse/symbol"
)

var _ = register(&Language{
	Name: "make", label: "makefile", extensions: "mk mak am", files: "makefile. gnumakefile kbuild.",
	interpreters: "make", aliases: "makefile", patterns: makePatterns,
	features: BareCalls | GlobalNames | Auxiliary,
	forms: func() []lex.Form {
		return append(lex.Directives("ifeq ifneq ifdef ifndef else endif"),
			lex.LineComment("#"), lex.Escaped("\\"), lex.Continuation())
	},
})

func makePatterns() outline.Rules {
	return outline.Rules{
		NameBytes: "-./%+", BodyStarts: "= := ?= += ::=", Modifiers: "export override",
		Rules: []outline.Rule{
			{Pattern: "define NAME", Kind: symbol.Macro, Nesting: outline.Anywhere, Extent: outline.Flat, Until: "endef"},
			{Pattern: ".PHONY|.SUFFIXES|.PRECIOUS|.SECONDARY|.DELETE_ON_ERROR|.NOTPARALLEL", Kind: outline.Nothing},
			{Pattern: "include|-include", Kind: outline.Nothing},
			{Pattern: "NAME =|:=|?=|::=|!=", Kind: symbol.Variable},
			{Pattern: "PHRASE :|::", Kind: symbol.Function, Clauses: true},
		},
	}
}

var _ = register(&Language{
	Name: "just", label: "justfile", extensions: "just", files: "justfile .justfile", interpreters: "just",
	aliases: "justfile", patterns: justPatterns, forms: hashForms, features: BareCalls | GlobalNames | Auxiliary,
})

func justPatterns() outline.Rules {
	return outline.Rules{
		NameBytes: "-", Modifiers: "export",
		Rules: []outline.Rule{
			{Pattern: "set|alias|import|mod", Kind: outline.Nothing},
			{Pattern: "NAME :=", Kind: symbol.Variable},
			{Pattern: "@? NAME ... :", Kind: symbol.Function},
		},
	}
}

var _ = register(&Language{
	Name: "cmake", extensions: "cmake", files: "cmakelists.txt", patterns: cmakePatterns,
	features: BareCalls | GlobalNames | Auxiliary,
	forms: func() []lex.Form {
		return []lex.Form{
			lex.BlockComment("#[[", "]]"), lex.BlockComment("#[=", "=]"), lex.LineComment("#"), lex.LongQuote(`"`), lex.Escaped(`\`),
		}
	},
})

func cmakePatterns() outline.Rules {
	return outline.Rules{
		NameBytes: "-.", IgnoreCase: true,
		Rules: []outline.Rule{
			{Pattern: "function ( NAME", Kind: symbol.Function, Nesting: outline.Anywhere, Extent: outline.Flat, Until: "endfunction"},
			{Pattern: "macro ( NAME", Kind: symbol.Macro, Nesting: outline.Anywhere, Extent: outline.Flat, Until: "endmacro"},
			{Pattern: "option|set ( NAME", Kind: symbol.Variable},
			{Pattern: "add_library|add_executable|add_custom_target ( NAME", Kind: symbol.Key},
		},
	}
}

var _ = register(&Language{
	Name: "starlark", extensions: "bzl bazel star", aliases: "bazel",
	patterns: pythonLikePatterns, forms: pythonForms, features: BareCalls | GlobalNames | Auxiliary,
})

var _ = register(&Language{
	Name: "kconfig", label: "kconfig", files: "kconfig.", patterns: kconfigPatterns,
	features: BareCalls | GlobalNames | Auxiliary,
	forms:    func() []lex.Form { return []lex.Form{lex.LeadingComment("#"), lex.Quote(`"`)} },
})

func kconfigPatterns() outline.Rules {
	return outline.Rules{
		Rules: []outline.Rule{{Pattern: "config|menuconfig NAME $", Kind: symbol.Key, Nesting: outline.Anywhere}},
	}
}

var _ = register(&Language{
	Name: "dockerfile", extensions: "dockerfile", files: "dockerfile. containerfile.", aliases: "docker",
	patterns: dockerfilePatterns, features: BareCalls | GlobalNames | Auxiliary,
	forms: func() []lex.Form {
		return []lex.Form{lex.LeadingComment("#"), lex.Heredoc(), lex.Continuation(), lex.Quote(`"`)}
	},
})

func dockerfilePatterns() outline.Rules {
	return outline.Rules{
		NameBytes: "-.", IgnoreCase: true,
		Rules: []outline.Rule{{Pattern: "from ... as NAME", Kind: symbol.Section, Extent: outline.Flat}},
	}
}
