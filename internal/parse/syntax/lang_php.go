package syntax

import "sindexer/internal/parse/symbol"

func phpRules() language {
	return language{
		definitions: []rule{
			{nodes: "namespace_definition", kind: symbol.Module, only: condition{when: ".body"}},
			{nodes: "class_declaration", kind: symbol.Class},
			{nodes: "interface_declaration", kind: symbol.Interface},
			{nodes: "trait_declaration", kind: symbol.Trait},
			{nodes: "enum_declaration", kind: symbol.Enum},
			{nodes: "enum_case", kind: symbol.EnumMember},
			{nodes: "function_definition", kind: symbol.Function},
			{nodes: "method_declaration", kind: symbol.Method, only: condition{when: ".body"}},
			{nodes: "method_declaration", kind: symbol.Method, flags: abstract},
			{nodes: "const_declaration", kind: symbol.Constant, name: "const_element"},
			{nodes: "property_declaration", kind: symbol.Property, name: "property_element"},
			{nodes: "property_promotion_parameter", kind: symbol.Property},
			{
				nodes: "assignment_expression", kind: symbol.Function, name: ".left", body: ".right/.body",
				only: condition{when: "anonymous_function|arrow_function"},
			},
			{
				nodes: "function_call_expression", kind: symbol.Constant, name: ".arguments/^*/string|.arguments/^*/encapsed_string",
				only: condition{when: ".function", is: "define"},
			},
		},
		references: []use{
			{nodes: "namespace_use_declaration", relation: symbol.Import, name: "namespace_use_clause/^*|namespace_name"},
			{
				nodes:    "require_expression require_once_expression include_expression include_once_expression",
				relation: symbol.Import, name: "string|encapsed_string|*/string|*/encapsed_string",
			},
			{nodes: "function_call_expression", relation: symbol.Call, name: ".function"},
			{
				nodes:    "member_call_expression nullsafe_member_call_expression scoped_call_expression",
				relation: symbol.Call,
			},
			{nodes: "object_creation_expression", relation: symbol.Call, name: "name|qualified_name"},
			{nodes: "base_clause class_interface_clause use_declaration", relation: symbol.Base, name: "*"},
			{nodes: "named_type attribute class_constant_access_expression", relation: symbol.TypeUse, name: "^*"},
		},
		wrapped: map[string]path{"const_element variable_name": "^*", "property_element": ".name"},
		qualified: map[string]path{
			"qualified_name": "name",
			"member_call_expression nullsafe_member_call_expression scoped_call_expression": ".name",
		},
		names:      "name string encapsed_string namespace_name",
		builtins:   "self static parent",
		closures:   "anonymous_function arrow_function",
		decorators: "attribute_list",
		yields:     "yield_expression",
		modifiers: map[string]flags{
			"public": exported, "private": private, "protected": restricted, "static": static, "abstract": abstract,
		},
		marks:        map[string]flags{"Test": test, "Override": override, "Deprecated": deprecated},
		public:       true,
		constructors: "__construct",
		testPrefixes: "test",
		comments:     slashComments,
		closer:       "}",
		prologue:     "<?php\n",
	}
}
