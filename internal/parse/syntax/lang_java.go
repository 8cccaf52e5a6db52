package syntax

import "sindexer/internal/parse/symbol"

func javaRules() language {
	return language{
		definitions: []rule{
			{nodes: "class_declaration record_declaration", kind: symbol.Class},
			{nodes: "interface_declaration annotation_type_declaration", kind: symbol.Interface},
			{nodes: "enum_declaration", kind: symbol.Enum},
			{nodes: "module_declaration", kind: symbol.Module},
			{nodes: "method_declaration", kind: symbol.Method, only: condition{when: ".body"}},
			{nodes: "method_declaration annotation_type_element_declaration", kind: symbol.Method, flags: abstract},
			{nodes: "constructor_declaration compact_constructor_declaration", kind: symbol.Constructor},
			{nodes: "field_declaration", kind: symbol.Field, name: ".declarator", in: member},
			{nodes: "constant_declaration", kind: symbol.Constant, name: ".declarator"},
			{nodes: "formal_parameter", kind: symbol.Field, in: member, flags: exported}, // of a record
			{nodes: "enum_constant", kind: symbol.EnumMember},
		},
		references: []use{
			{nodes: "import_declaration", relation: symbol.Import, name: "scoped_identifier|identifier"},
			{nodes: "method_invocation method_reference", relation: symbol.Call},
			{nodes: "object_creation_expression", relation: symbol.Call, name: ".type"},
			{nodes: "superclass super_interfaces extends_interfaces", relation: symbol.Base, name: "type_list/*|*"},
			{nodes: "annotation marker_annotation", relation: symbol.TypeUse, name: ".name"},
			{nodes: "scoped_type_identifier type_identifier", relation: symbol.TypeUse, capitalized: true},
		},
		wrapped: map[string]path{"variable_declarator": ".name", "generic_type": "^*"},
		qualified: map[string]path{
			"method_invocation scoped_identifier": ".name", "scoped_type_identifier method_reference": "*",
		},
		builtins:   "var",
		closures:   "lambda_expression static_initializer catch_clause",
		decorators: "annotation marker_annotation",
		generics:   ".type_parameters",
		modifiers: map[string]flags{
			"public": exported, "private": private, "protected": restricted, "static": static, "abstract": abstract,
			"final": constant,
		},
		marks:    jvmMarks(),
		comments: slashComments,
		closer:   "}",
		blocks:   javaBlocks(),
	}
}

// jvmMarks returns the annotations that Java, Kotlin and Scala share.
func jvmMarks() map[string]flags {
	return map[string]flags{
		"Override": override, "Deprecated": deprecated, "deprecated": deprecated, "JvmStatic": static,
		"Test": test, "ParameterizedTest": test, "RepeatedTest": test, "TestFactory": test,
	}
}
