package syntax

import "sindexer/internal/parse/symbol"

func swiftRules() language {
	declaring := func(keyword string) condition { return condition{when: ".declaration_kind", is: keyword} }
	return language{
		definitions: []rule{
			{nodes: "class_declaration", kind: symbol.Struct, only: declaring("struct")},
			{nodes: "class_declaration", kind: symbol.Enum, only: declaring("enum")},
			{nodes: "class_declaration", kind: symbol.Extension, only: declaring("extension")},
			{nodes: "class_declaration", kind: symbol.Class},
			{nodes: "protocol_declaration", kind: symbol.Interface},
			{nodes: "typealias_declaration associatedtype_declaration", kind: symbol.Type},
			{nodes: "function_declaration", kind: symbol.Function},
			{nodes: "protocol_function_declaration", kind: symbol.Method, flags: abstract},
			{nodes: "init_declaration", kind: symbol.Constructor, name: "'init'"},
			{nodes: "deinit_declaration", kind: symbol.Method, name: "'deinit'"},
			{nodes: "subscript_declaration", kind: symbol.Method, name: "'subscript'", body: "computed_property"},
			{nodes: "macro_declaration", kind: symbol.Macro, name: "^simple_identifier"},
			{
				nodes: "property_declaration protocol_property_declaration", kind: symbol.Property, name: ".name",
				in: member, body: ".computed_value",
			},
			{nodes: "property_declaration", kind: symbol.Variable, name: ".name", in: topLevel, body: ".computed_value"},
			{nodes: "enum_entry", kind: symbol.EnumMember, name: ".name"},
		},
		references: []use{
			{nodes: "import_declaration", relation: symbol.Import, name: "identifier"},
			{nodes: "call_expression macro_invocation", relation: symbol.Call, name: "^*"},
			{nodes: "constructor_expression", relation: symbol.Call, name: ".constructed_type"},
			{nodes: "inheritance_specifier", relation: symbol.Base, name: ".inherits_from"},
			{nodes: "user_type", relation: symbol.TypeUse},
		},
		wrapped: map[string]path{
			"pattern": ".bound_identifier", "navigation_suffix": ".suffix", "prefix_expression": ".target",
		},
		qualified:  map[string]path{"navigation_expression": ".suffix", "user_type": "type_identifier"},
		names:      "simple_identifier type_identifier custom_operator",
		builtins:   "Self",
		closures:   "lambda_literal computed_property willset_didset_block statements",
		decorators: "attribute",
		generics:   "type_parameters",
		modifiers: map[string]flags{
			"public": exported, "open": exported, "private": private, "fileprivate": private, "internal": restricted,
			"static": static, "override": override, "async": async, "let": constant,
		},
		marks:        map[string]flags{"Test": test},
		testPrefixes: "test",
		adjust:       adjustSwift,
		comments:     slashComments,
		closer:       "}",
	}
}

// adjustSwift gives the members of a public extension its visibility.
func adjustSwift(_ []byte, d, parent *symbol.Definition) {
	if parent != nil && parent.Kind == symbol.Extension && d.Traits&symbol.Private == 0 {
		d.Traits |= parent.Traits & symbol.Exported
	}
}
