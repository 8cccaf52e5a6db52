package lang

import (
	"sindexer/internal/parse/grammars/scanners"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/parse/syntax"
)

var _ = register(&Language{
	Name: "swift", extensions: "swift", interpreters: "swift",
	Modules: Modules{Scheme: SwiftTargets},
	rules:   swiftRules, resolution: swiftResolution, scanner: scanners.Swift, forms: textBlockForms,
	Separator: ".", features: ImplicitReceiver | FolderPackages | ImportsItems | GlobalNames,
	testLine: `(?:public )?func test[A-Z_]\w*\(\)`,
})

func swiftRules() syntax.Rules {
	declaring := func(keyword string) syntax.Condition { return syntax.Condition{When: ".declaration_kind", Is: keyword} }
	return syntax.Rules{
		Definitions: []syntax.Rule{
			{Nodes: "class_declaration", Kind: symbol.Struct, Only: declaring("struct")},
			{Nodes: "class_declaration", Kind: symbol.Enum, Only: declaring("enum")},
			{Nodes: "class_declaration", Kind: symbol.Extension, Only: declaring("extension")},
			{Nodes: "class_declaration", Kind: symbol.Class},
			{Nodes: "protocol_declaration", Kind: symbol.Interface},
			{Nodes: "typealias_declaration associatedtype_declaration", Kind: symbol.Type},
			{Nodes: "function_declaration", Kind: symbol.Function},
			{Nodes: "protocol_function_declaration", Kind: symbol.Method, Flags: syntax.Abstract},
			{Nodes: "init_declaration", Kind: symbol.Constructor, Name: "'init'"},
			{Nodes: "deinit_declaration", Kind: symbol.Method, Name: "'deinit'"},
			{Nodes: "subscript_declaration", Kind: symbol.Method, Name: "'subscript'", Body: "computed_property"},
			{Nodes: "macro_declaration", Kind: symbol.Macro, Name: "^simple_identifier"},
			{
				Nodes: "property_declaration protocol_property_declaration", Kind: symbol.Property, Name: ".name",
				In: syntax.Member, Body: ".computed_value",
			},
			{Nodes: "property_declaration", Kind: symbol.Variable, Name: ".name", In: syntax.TopLevel, Body: ".computed_value"},
			{Nodes: "enum_entry", Kind: symbol.EnumMember, Name: ".name"},
		},
		References: []syntax.Use{
			{Nodes: "import_declaration", Relation: symbol.Import, Name: "identifier"},
			{Nodes: "call_expression macro_invocation", Relation: symbol.Call, Name: "^*"},
			{Nodes: "constructor_expression", Relation: symbol.Call, Name: ".constructed_type"},
			{Nodes: "inheritance_specifier", Relation: symbol.Base, Name: ".inherits_from"},
			{Nodes: "user_type", Relation: symbol.TypeUse},
		},
		Wrapped: map[string]syntax.Path{
			"pattern": ".bound_identifier", "navigation_suffix": ".suffix", "prefix_expression": ".target",
		},
		Facts:      swiftFacts(),
		Qualified:  map[string]syntax.Path{"navigation_expression": ".suffix", "user_type": "type_identifier"},
		Names:      "simple_identifier type_identifier custom_operator",
		Builtins:   "Self",
		Closures:   "lambda_literal computed_property willset_didset_block statements",
		Decorators: "attribute",
		Generics:   "type_parameters",
		Modifiers: map[string]syntax.Flags{
			"public": syntax.Exported, "open": syntax.Exported, "private": syntax.Private, "fileprivate": syntax.Private, "internal": syntax.Restricted,
			"static": syntax.Static, "override": syntax.Override, "async": syntax.Async, "let": syntax.Constant,
		},
		Marks:        map[string]syntax.Flags{"Test": syntax.Test},
		TestPrefixes: "test",
		Adjust:       adjustSwift,
		Closer:       "}",
	}
}

// adjustSwift gives the members of a public extension its visibility.
func adjustSwift(_ []byte, d, parent *symbol.Definition) {
	if parent != nil && parent.Kind == symbol.Extension && d.Traits&symbol.Private == 0 {
		d.Traits |= parent.Traits & symbol.Exported
	}
}
