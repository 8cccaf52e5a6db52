package lang

import (
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/outline"
	"sindexer/internal/parse/sqlscript"
)

var _ = register(&Language{
	Name: "sql", extensions: "sql psql ddl",
	reader: outline.Own(sqlscript.Read), features: GlobalNames | IgnoresCase,
	Modules: Modules{Beside: true},
	forms: func() []lex.Form {
		return []lex.Form{
			lex.LineComment("--"), lex.BlockComment("/*", "*/"), lex.RawQuote("'", "'"),
			lex.Quote(`"`).As(lex.Code), lex.Quote("`").As(lex.Code), lex.DollarQuote(),
		}
	},
})
