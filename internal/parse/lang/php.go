package lang

import (
	"sindexer/internal/parse/grammars/scanners"
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/parse/syntax"
)

var _ = register(&Language{
	Name: "php", extensions: "php phtml", interpreters: "php",
	Modules: Modules{Scheme: Composer, Beside: true},
	rules:   phpRules, resolution: phpResolution, scanner: scanners.PHP,
	Separator: `\`, features: GlobalNames | RootNamespace,
	testLine: `(?:public )?function test[A-Z_]\w*\(\)`,
	forms: func() []lex.Form {
		return []lex.Form{
			lex.LineComment("//"), lex.BlockComment("/*", "*/"), lex.Verbatim("#["), lex.LineComment("#"),
			lex.LongQuote(`"`), lex.LongQuote("'"),
		}
	},
})

func phpRules() syntax.Rules {
	return syntax.Rules{
		Definitions: []syntax.Rule{
			{Nodes: "namespace_definition", Kind: symbol.Module, Only: syntax.Condition{When: ".body"}},
			{Nodes: "class_declaration", Kind: symbol.Class},
			{Nodes: "interface_declaration", Kind: symbol.Interface},
			{Nodes: "trait_declaration", Kind: symbol.Trait},
			{Nodes: "enum_declaration", Kind: symbol.Enum},
			{Nodes: "enum_case", Kind: symbol.EnumMember},
			{Nodes: "function_definition", Kind: symbol.Function},
			{Nodes: "method_declaration", Kind: symbol.Method, Only: syntax.Condition{When: ".body"}},
			{Nodes: "method_declaration", Kind: symbol.Method, Flags: syntax.Abstract},
			{Nodes: "const_declaration", Kind: symbol.Constant, Name: "const_element"},
			{Nodes: "property_declaration", Kind: symbol.Property, Name: "property_element"},
			{Nodes: "property_promotion_parameter", Kind: symbol.Property},
			{
				Nodes: "assignment_expression", Kind: symbol.Function, Name: ".left", Body: ".right/.body",
				Only: syntax.Condition{When: "anonymous_function|arrow_function"},
			},
			{
				Nodes: "function_call_expression", Kind: symbol.Constant, Name: ".arguments/^*/string|.arguments/^*/encapsed_string",
				Only: syntax.Condition{When: ".function", Is: "define"},
			},
		},
		References: []syntax.Use{
			{Nodes: "namespace_use_declaration", Relation: symbol.Import, Name: "namespace_use_clause/^*|namespace_name"},
			{
				Nodes:    "require_expression require_once_expression include_expression include_once_expression",
				Relation: symbol.Import, Name: "string|encapsed_string|*/string|*/encapsed_string",
			},
			{Nodes: "function_call_expression", Relation: symbol.Call, Name: ".function"},
			{
				Nodes:    "member_call_expression nullsafe_member_call_expression scoped_call_expression",
				Relation: symbol.Call,
			},
			{Nodes: "object_creation_expression", Relation: symbol.Call, Name: "name|qualified_name"},
			{Nodes: "base_clause class_interface_clause use_declaration", Relation: symbol.Base, Name: "*"},
			{Nodes: "named_type attribute class_constant_access_expression", Relation: symbol.TypeUse, Name: "^*"},
		},
		Wrapped: map[string]syntax.Path{"const_element variable_name": "^*", "property_element": ".name"},
		Facts:   phpFacts(),
		Qualified: map[string]syntax.Path{
			"qualified_name": "name",
			"member_call_expression nullsafe_member_call_expression scoped_call_expression": ".name",
		},
		Names:      "name string encapsed_string namespace_name",
		Builtins:   "self static parent",
		Closures:   "anonymous_function arrow_function",
		Decorators: "attribute_list",
		Yields:     "yield_expression",
		Modifiers: map[string]syntax.Flags{
			"public": syntax.Exported, "private": syntax.Private, "protected": syntax.Restricted, "static": syntax.Static, "abstract": syntax.Abstract,
		},
		Marks:        map[string]syntax.Flags{"Test": syntax.Test, "Override": syntax.Override, "Deprecated": syntax.Deprecated},
		Public:       true,
		Constructors: "__construct",
		TestPrefixes: "test",
		Closer:       "}",
		Prologue:     "<?php\n",
	}
}
