package lang

import (
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/outline"
	"sindexer/internal/parse/symbol"
)

var _ = register(&Language{
	Name: "terraform", extensions: "tf hcl tfvars", patterns: terraformPatterns,
	Modules:  Modules{Scheme: Folders},
	features: GlobalNames,
	forms: func() []lex.Form {
		return lex.CStyle(lex.LineComment("#"), lex.Heredoc(), lex.Quote(`"`).Interpolating("${"))
	},
})

func terraformPatterns() outline.Rules {
	return outline.Rules{
		NameBytes: "-", BodyStarts: "{",
		Rules: []outline.Rule{
			{Pattern: "resource|data ATOM NAME {", Kind: symbol.Struct},
			{Pattern: "variable|output NAME {", Kind: symbol.Variable},
			{Pattern: "module|provider NAME {", Kind: symbol.Module},
			{Pattern: "LAST {", Kind: symbol.Key},
		},
	}
}
