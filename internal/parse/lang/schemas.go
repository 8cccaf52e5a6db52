package lang

import (
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/outline"
	"sindexer/internal/parse/symbol"
)

var _ = register(&Language{
	Name: "protobuf", extensions: "proto", patterns: protobufPatterns,
	Modules:  Modules{Roots: "proto protos api", Beside: true},
	features: ImplicitReceiver,
	forms:    func() []lex.Form { return lex.CStyle() },
})

func protobufPatterns() outline.Rules {
	return outline.Rules{
		NameBytes: ".", Generics: true, BodyStarts: "{ ;", Joiners: "returns",
		Rules: []outline.Rule{
			{Pattern: "message NAME {", Kind: symbol.Struct, Nesting: outline.Anywhere},
			{Pattern: "enum NAME {", Kind: symbol.Enum, Nesting: outline.Anywhere},
			{Pattern: "service NAME {", Kind: symbol.Interface},
			{Pattern: "extend NAME {", Kind: symbol.Extension},
			{Pattern: "oneof NAME {", Kind: symbol.Union},
			{Pattern: "rpc NAME", Kind: symbol.Function},
			{Pattern: "option|reserved|extensions", Kind: outline.Nothing},
			{Pattern: "NAME =", Kind: symbol.EnumMember, Nesting: outline.InEnum},
			{Pattern: "LAST =", Kind: symbol.Field, Nesting: outline.InType},
		},
	}
}

var _ = register(&Language{
	Name: "thrift", extensions: "thrift", patterns: thriftPatterns,
	Modules:  Modules{Beside: true},
	features: ImplicitReceiver,
	forms:    func() []lex.Form { return lex.CStyle(lex.LineComment("#")) },
})

func thriftPatterns() outline.Rules {
	return outline.Rules{
		NameBytes: ".", Generics: true, BodyStarts: "{ ; =",
		Rules: []outline.Rule{
			{Pattern: "struct|exception NAME", Kind: symbol.Struct},
			{Pattern: "union NAME", Kind: symbol.Union},
			{Pattern: "enum NAME", Kind: symbol.Enum},
			{Pattern: "service NAME", Kind: symbol.Interface},
			{Pattern: "typedef LAST $", Kind: symbol.Type},
			{Pattern: "const LAST =", Kind: symbol.Constant},
			{Pattern: "NAME", Kind: symbol.EnumMember, Nesting: outline.InEnum},
			{Pattern: "ATOM : LAST =|;|,|(", Kind: symbol.Field, Nesting: outline.InType},
			{Pattern: "ATOM : LAST $", Kind: symbol.Field, Nesting: outline.InType},
			{Pattern: "LAST ()", Kind: symbol.Function, Nesting: outline.InType},
		},
	}
}

var _ = register(&Language{
	Name: "graphql", extensions: "graphql gql graphqls", patterns: graphqlPatterns,
	features: GlobalNames,
	forms:    func() []lex.Form { return []lex.Form{lex.LineComment("#"), lex.LongQuote(`"""`), lex.Quote(`"`)} },
})

func graphqlPatterns() outline.Rules {
	return outline.Rules{
		BodyStarts: "{", Docs: `"`,
		Rules: []outline.Rule{
			{Pattern: "NAME (", Kind: symbol.Function, Nesting: outline.InType},
			{Pattern: "NAME :", Kind: symbol.Field, Nesting: outline.InType},
			{Pattern: "NAME", Kind: symbol.EnumMember, Nesting: outline.InEnum},
			{Pattern: "extend ATOM NAME", Kind: symbol.Extension},
			{Pattern: "type|input NAME", Kind: symbol.Struct},
			{Pattern: "interface NAME", Kind: symbol.Interface},
			{Pattern: "enum NAME", Kind: symbol.Enum},
			{Pattern: "union NAME", Kind: symbol.Union},
			{Pattern: "scalar NAME", Kind: symbol.Type},
			{Pattern: "query|mutation|subscription|fragment|directive @? NAME", Kind: symbol.Function},
		},
	}
}
