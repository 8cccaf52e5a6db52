package lang

import (
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/outline"
	"sindexer/internal/parse/symbol"
)

var _ = register(&Language{
	Name: "r", extensions: "r", files: ".rprofile", interpreters: "Rscript",
	patterns: rPatterns, features: GlobalNames, testPrefixed: "r",
	forms: func() []lex.Form {
		return []lex.Form{lex.LineComment("#"), lex.LongQuote(`"`), lex.LongQuote("'"), lex.Quote("`").As(lex.Code)}
	},
})

func rPatterns() outline.Rules {
	return outline.Rules{
		NameBytes: ".", BodyStarts: "{",
		Rules: []outline.Rule{
			{Pattern: `NAME <-|<<-|= function|\ (`, Kind: symbol.Function, Place: outline.Anywhere},
			{Pattern: "NAME <-|= R6Class|R6|setRefClass|setClass|ggproto", Kind: symbol.Class},
			{Pattern: "setClass ( NAME", Kind: symbol.Class},
			{Pattern: "setGeneric|setMethod ( NAME", Kind: symbol.Function},
			{Pattern: "test_that ( NAME", Kind: symbol.Function, Traits: symbol.Test},
			{Pattern: "NAME <-", Kind: symbol.Variable},
		},
	}
}
