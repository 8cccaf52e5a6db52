package lang

import (
	"slices"

	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/outline"
	"sindexer/internal/parse/symbol"
)

var _ = register(&Language{
	Name: "sql", extensions: "sql psql ddl",
	patterns: sqlPatterns, features: GlobalNames,
	forms: func() []lex.Form {
		return []lex.Form{
			lex.LineComment("--"), lex.BlockComment("/*", "*/"), lex.RawQuote("'", "'"),
			lex.Quote(`"`).As(lex.Code), lex.Quote("`").As(lex.Code), lex.DollarQuote(),
		}
	},
})

func sqlPatterns() outline.Rules {
	create := func(objects string, kind symbol.Kind) []outline.Rule {
		const (
			options = "create or? replace|alter? definer? global|local? temp|temporary|unlogged|virtual|foreign? " +
				"unique|materialized|recursive|constraint? clustered|nonclustered? "
			guards = " concurrently? if? not? exists? "
		)
		var rules []outline.Rule
		for _, name := range []string{"ATOM . [? NAME", "[? NAME"} {
			rules = append(rules, outline.Rule{Pattern: options + objects + guards + name, Kind: kind, Extent: outline.Statement})
		}
		return rules
	}
	return outline.Rules{
		NameBytes: "#", IgnoreCase: true, FreeForm: true,
		Closers: "begin end declare exception language", BodyStarts: "as ; begin", Joiners: "returns on",
		Rules: slices.Concat(
			[]outline.Rule{{Pattern: "create unique? index concurrently? on", Kind: outline.Nothing}},
			create("table|view", symbol.Struct), create("function|procedure|proc|trigger|aggregate", symbol.Function),
			create("type|domain", symbol.Type), create("index|sequence|policy", symbol.Variable),
			create("schema|database", symbol.Key),
		),
	}
}
