package outline

import (
	"bytes"
	"slices"

	"sindexer/internal/parse/symbol"
)

// dataLanguages are schemas, style sheets and settings.
func dataLanguages() []language {
	return []language{sql(), styleSheets(), {
		names: "protobuf", nameBytes: ".", delimiters: cDelimiters(), generics: true, bodyStarts: "{ ;", joiners: "returns",
		rules: []rule{
			{pattern: "message NAME {", kind: symbol.Struct, place: anywhere},
			{pattern: "enum NAME {", kind: symbol.Enum, place: anywhere},
			{pattern: "service NAME {", kind: symbol.Interface},
			{pattern: "extend NAME {", kind: symbol.Extension},
			{pattern: "oneof NAME {", kind: symbol.Union},
			{pattern: "rpc NAME", kind: symbol.Function},
			{pattern: "option|reserved|extensions", kind: nothing},
			{pattern: "NAME =", kind: symbol.EnumMember, place: inEnum},
			{pattern: "LAST =", kind: symbol.Field, place: inType},
		},
	}, {
		names: "thrift", nameBytes: ".", delimiters: cDelimiters(lineComment("#")), generics: true, bodyStarts: "{ ; =",
		rules: []rule{
			{pattern: "struct|exception NAME", kind: symbol.Struct},
			{pattern: "union NAME", kind: symbol.Union},
			{pattern: "enum NAME", kind: symbol.Enum},
			{pattern: "service NAME", kind: symbol.Interface},
			{pattern: "typedef LAST $", kind: symbol.Type},
			{pattern: "const LAST =", kind: symbol.Constant},
			{pattern: "NAME", kind: symbol.EnumMember, place: inEnum},
			{pattern: "ATOM : LAST =|;|,|(", kind: symbol.Field, place: inType},
			{pattern: "ATOM : LAST $", kind: symbol.Field, place: inType},
			{pattern: "LAST ()", kind: symbol.Function, place: inType},
		},
	}, {
		names: "graphql", delimiters: []delimiter{lineComment("#"), longQuote(`"""`), quote(`"`)},
		bodyStarts: "{", docs: `"`,
		rules: []rule{
			{pattern: "NAME (", kind: symbol.Function, place: inType},
			{pattern: "NAME :", kind: symbol.Field, place: inType},
			{pattern: "NAME", kind: symbol.EnumMember, place: inEnum},
			{pattern: "extend ATOM NAME", kind: symbol.Extension},
			{pattern: "type|input NAME", kind: symbol.Struct},
			{pattern: "interface NAME", kind: symbol.Interface},
			{pattern: "enum NAME", kind: symbol.Enum},
			{pattern: "union NAME", kind: symbol.Union},
			{pattern: "scalar NAME", kind: symbol.Type},
			{pattern: "query|mutation|subscription|fragment|directive @? NAME", kind: symbol.Function},
		},
	}, {
		names: "ini", nameBytes: "-.", bodyStarts: "=", delimiters: []delimiter{leadingComment("#"), leadingComment(";")},
		rules: []rule{
			{pattern: "[ [? PHRASE ]", kind: symbol.Key, extent: flat},
			{pattern: "NAME =", kind: symbol.Key, place: topLevel},
		},
	}}
}

func sql() language {
	delimiters := []delimiter{
		lineComment("--"), blockComment("/*", "*/"), rawQuote("'", "'"), quote(`"`), quote("`"), dollarQuote(),
	}
	create := func(objects string, kind symbol.Kind) []rule {
		const (
			options = "create or? replace|alter? definer? global|local? temp|temporary|unlogged|virtual|foreign? " +
				"unique|materialized|recursive|constraint? clustered|nonclustered? "
			guards = " concurrently? if? not? exists? "
		)
		var rules []rule
		for _, name := range []string{"ATOM . [? NAME", "[? NAME"} {
			rules = append(rules, rule{pattern: options + objects + guards + name, kind: kind, extent: statement})
		}
		return rules
	}
	return language{
		names: "sql", nameBytes: "#", ignoreCase: true, freeForm: true, delimiters: delimiters,
		closers: "begin end declare exception language", bodyStarts: "as ; begin", joiners: "returns on",
		rules: slices.Concat(
			[]rule{{pattern: "create unique? index concurrently? on", kind: nothing}},
			create("table|view", symbol.Struct), create("function|procedure|proc|trigger|aggregate", symbol.Function),
			create("type|domain", symbol.Type), create("index|sequence|policy", symbol.Variable),
			create("schema|database", symbol.Key),
		),
	}
}

// dollarQuote is PostgreSQL's $tag$ ... $tag$.
func dollarQuote() delimiter {
	return delimiter{open: "$", measure: func(text []byte) int {
		n := 1
		for n < len(text) && (isLetter(text[n]) || text[n] == '_') {
			n++
		}
		if n == len(text) || text[n] != '$' {
			return 0
		}
		if body := bytes.Index(text[n+1:], text[:n+1]); body >= 0 {
			return body + 2*(n+1)
		}
		return unclosed
	}}
}

func styleSheets() language {
	return language{
		names: "css scss sass less", nameBytes: "-", bodyStarts: "{ ;", joiners: ",",
		delimiters: []delimiter{blockComment("/*", "*/"), leadingComment("//"), quote(`"`), quote("'")},
		rules: []rule{
			{pattern: "@mixin|= NAME", kind: symbol.Macro},
			{pattern: "@function NAME", kind: symbol.Function},
			{pattern: "@keyframes NAME", kind: symbol.Key},
			{pattern: "@import|@use|@forward|@include|@charset|@if|@else|@each|@for", kind: nothing},
			{pattern: "$|@ NAME :", kind: symbol.Variable},
			{pattern: ".|#|% NAME", kind: symbol.Key, clauses: true},
			{pattern: "PHRASE {|,", kind: symbol.Key},
		},
	}
}
