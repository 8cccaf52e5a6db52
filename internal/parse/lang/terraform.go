package lang

import (
	"sindexer/internal/parse/outline"
	"sindexer/internal/parse/symbol"
)

var _ = register(&Language{
	Name: "terraform", extensions: "tf hcl tfvars", patterns: terraformPatterns, lexicon: hashLexicon,
	features: GlobalNames,
})

func terraformPatterns() outline.Rules {
	return outline.Rules{
		NameBytes: "-", BodyStarts: "{",
		Delimiters: cDelimiters(outline.LineComment("#"), outline.Heredoc(), outline.Quote(`"`).Interpolating("${")),
		Rules: []outline.Rule{
			{Pattern: "resource|data ATOM NAME {", Kind: symbol.Struct},
			{Pattern: "variable|output NAME {", Kind: symbol.Variable},
			{Pattern: "module|provider NAME {", Kind: symbol.Module},
			{Pattern: "LAST {", Kind: symbol.Key},
		},
	}
}
