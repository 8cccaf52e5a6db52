package lang

import (
	"sindexer/internal/parse/grammars/scanners"
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/parse/syntax"
)

// CSharp is what Unity's scripts are written in.
var CSharp = register(&Language{
	Name: "csharp", label: "csharp", labelled: "cs", extensions: "csx", aliases: "c# dotnet",
	Modules: Modules{Scheme: Namespaces},
	rules:   csharpRules, resolution: csharpResolution, scanner: scanners.CSharp,
	Separator: ".", features: ImplicitReceiver | FolderPackages | ImportsItems | RootNamespace,
	generated: ".g.cs .designer.cs", testLine: `\[(?:Test|TestMethod|TestCase|Fact|Theory)\b`,
	forms: func() []lex.Form {
		return lex.Slashes(append(lex.Directives("#"), lex.RawQuote(`"""`, `"""`), lex.DoubledQuote(`@"`), lex.DoubledQuote(`@$"`),
			lex.Character())...)
	},
})

func csharpRules() syntax.Rules {
	const body = ".body|.accessors|.value"
	return syntax.Rules{
		Definitions: []syntax.Rule{
			{Nodes: "namespace_declaration", Kind: symbol.Module},
			{Nodes: "record_declaration", Kind: symbol.Struct, Only: syntax.Condition{When: "'struct'"}},
			{Nodes: "class_declaration record_declaration", Kind: symbol.Class},
			{Nodes: "struct_declaration", Kind: symbol.Struct},
			{Nodes: "interface_declaration", Kind: symbol.Interface},
			{Nodes: "enum_declaration", Kind: symbol.Enum},
			{Nodes: "delegate_declaration", Kind: symbol.Type},
			{Nodes: "method_declaration", Kind: symbol.Method},
			{Nodes: "local_function_statement", Kind: symbol.Function},
			{Nodes: "constructor_declaration", Kind: symbol.Constructor},
			{Nodes: "destructor_declaration", Kind: symbol.Method, Name: "'~'", Refine: nameThrough("name")},
			{Nodes: "operator_declaration", Kind: symbol.Method, Name: "'operator'", Refine: nameThrough("operator")},
			{
				Nodes: "conversion_operator_declaration", Kind: symbol.Method, Name: "'operator'",
				Refine: nameThrough("type"),
			},
			{Nodes: "property_declaration event_declaration", Kind: symbol.Property, Body: body},
			{Nodes: "indexer_declaration", Kind: symbol.Property, Name: "'this'", Body: body},
			{
				Nodes: "field_declaration event_field_declaration", Kind: symbol.Field,
				Name: "variable_declaration/variable_declarator",
			},
			{Nodes: "parameter", Kind: symbol.Property, In: syntax.Member, Flags: syntax.Exported, Refine: onlyInRecord},
			{Nodes: "enum_member_declaration", Kind: symbol.EnumMember},
		},
		References: []syntax.Use{
			{Nodes: "using_directive", Relation: symbol.Import, Name: "qualified_name|identifier"},
			{Nodes: "invocation_expression", Relation: symbol.Call, Name: ".function"},
			{Nodes: "object_creation_expression", Relation: symbol.Call, Name: ".type"},
			{Nodes: "base_list", Relation: symbol.Base, Name: "*"},
			{Nodes: "attribute", Relation: symbol.TypeUse, Name: ".name"},
			{Nodes: "type_argument_list", Relation: symbol.TypeUse, Name: "*"},
			{Nodes: "as_expression is_expression", Relation: symbol.TypeUse, Name: ".right"},
			{Nodes: "method_declaration", Relation: symbol.TypeUse, Name: ".returns"},
			{
				Nodes: "variable_declaration parameter property_declaration indexer_declaration event_declaration " +
					"delegate_declaration local_function_statement operator_declaration conversion_operator_declaration " +
					"cast_expression typeof_expression default_expression array_creation_expression catch_declaration " +
					"declaration_expression declaration_pattern recursive_pattern foreach_statement tuple_element type_parameter_constraint",
				Relation: symbol.TypeUse, Name: ".type",
			},
		},
		Wrapped: map[string]syntax.Path{
			"variable_declarator member_binding_expression": ".name", "generic_name": "^*",
			"nullable_type array_type pointer_type ref_type primary_constructor_base_type": ".type",
		},
		Facts: csharpFacts(),
		Names: "identifier", // One that is a keyword elsewhere, such as "property", holds that as a child.
		Qualified: map[string]syntax.Path{
			"member_access_expression qualified_name alias_qualified_name": ".name", "conditional_access_expression": "*",
		},
		Builtins: "var nameof bool byte char decimal double float int long object " +
			"sbyte short string uint ulong ushort void",
		Closures:   "lambda_expression anonymous_method_expression",
		Decorators: "attribute_list",
		Yields:     "yield_statement",
		Generics:   "type_parameter_list",
		Modifiers: map[string]syntax.Flags{
			"public": syntax.Exported, "private": syntax.Private, "protected": syntax.Restricted, "internal": syntax.Restricted, "static": syntax.Static,
			"abstract": syntax.Abstract, "async": syntax.Async, "override": syntax.Override, "unsafe": syntax.Unsafe, "partial": syntax.Partial,
			"const": syntax.Static | syntax.Constant, "readonly": syntax.Constant,
		},
		Marks: map[string]syntax.Flags{
			"Obsolete": syntax.Deprecated, "Test": syntax.Test, "TestCase": syntax.Test, "TestMethod": syntax.Test, "Fact": syntax.Test, "Theory": syntax.Test,
			"UnityTest": syntax.Test,
		},
		Closer:     "}",
		Directives: true,
	}
}

// nameThrough returns a hook that extends a name to the end of a field, as from "operator" to "operator +".
func nameThrough(field string) syntax.Hook {
	return func(c *syntax.Collector, n, _ node, d *syntax.Candidate) bool {
		if last := c.Field(n, field); !last.IsZero() {
			d.Name.End = max(d.Name.End, last.EndByte())
		}
		return true
	}
}

func onlyInRecord(c *syntax.Collector, n, _ node, _ *syntax.Candidate) bool {
	list := n.Parent()
	return !list.IsZero() && c.TypeOf(list.Parent()) == "record_declaration"
}
