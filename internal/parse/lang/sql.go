package lang

import (
	"bytes"
	"slices"

	"sindexer/internal/parse/outline"
	"sindexer/internal/parse/symbol"
)

var _ = register(&Language{
	Name: "sql", extensions: "sql psql ddl",
	patterns: sqlPatterns, lexicon: &lexicon{line: "--", block: "/* */", quotes: "'"}, features: GlobalNames,
})

func sqlPatterns() outline.Rules {
	delimiters := []outline.Delimiter{
		outline.LineComment("--"), outline.BlockComment("/*", "*/"), outline.RawQuote("'", "'"), outline.Quote(`"`), outline.Quote("`"), dollarQuote(),
	}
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
		NameBytes: "#", IgnoreCase: true, FreeForm: true, Delimiters: delimiters,
		Closers: "begin end declare exception language", BodyStarts: "as ; begin", Joiners: "returns on",
		Rules: slices.Concat(
			[]outline.Rule{{Pattern: "create unique? index concurrently? on", Kind: outline.Nothing}},
			create("table|view", symbol.Struct), create("function|procedure|proc|trigger|aggregate", symbol.Function),
			create("type|domain", symbol.Type), create("index|sequence|policy", symbol.Variable),
			create("schema|database", symbol.Key),
		),
	}
}

// dollarQuote is PostgreSQL's $tag$ ... $tag$.
func dollarQuote() outline.Delimiter {
	return outline.Delimiter{Open: "$", Measure: func(text []byte) int {
		n := 1
		for n < len(text) && (outline.IsLetter(text[n]) || text[n] == '_') {
			n++
		}
		if n == len(text) || text[n] != '$' {
			return 0
		}
		if body := bytes.Index(text[n+1:], text[:n+1]); body >= 0 {
			return body + 2*(n+1)
		}
		return outline.Unclosed
	}}
}
