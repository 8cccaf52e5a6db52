package syntax

import "sindexer/internal/parse/symbol"

func csharpRules() language {
	const body = ".body|.accessors|.value"
	return language{
		definitions: []rule{
			{nodes: "namespace_declaration", kind: symbol.Module},
			{nodes: "record_declaration", kind: symbol.Struct, only: condition{when: "'struct'"}},
			{nodes: "class_declaration record_declaration", kind: symbol.Class},
			{nodes: "struct_declaration", kind: symbol.Struct},
			{nodes: "interface_declaration", kind: symbol.Interface},
			{nodes: "enum_declaration", kind: symbol.Enum},
			{nodes: "delegate_declaration", kind: symbol.Type},
			{nodes: "method_declaration", kind: symbol.Method},
			{nodes: "local_function_statement", kind: symbol.Function},
			{nodes: "constructor_declaration", kind: symbol.Constructor},
			{nodes: "destructor_declaration", kind: symbol.Method, name: "'~'", refine: nameThrough("name")},
			{nodes: "operator_declaration", kind: symbol.Method, name: "'operator'", refine: nameThrough("operator")},
			{
				nodes: "conversion_operator_declaration", kind: symbol.Method, name: "'operator'",
				refine: nameThrough("type"),
			},
			{nodes: "property_declaration event_declaration", kind: symbol.Property, body: body},
			{nodes: "indexer_declaration", kind: symbol.Property, name: "'this'", body: body},
			{
				nodes: "field_declaration event_field_declaration", kind: symbol.Field,
				name: "variable_declaration/variable_declarator",
			},
			{nodes: "parameter", kind: symbol.Property, in: member, flags: exported, refine: onlyInRecord},
			{nodes: "enum_member_declaration", kind: symbol.EnumMember},
		},
		references: []use{
			{nodes: "using_directive", relation: symbol.Import, name: "qualified_name|identifier"},
			{nodes: "invocation_expression", relation: symbol.Call, name: ".function"},
			{nodes: "object_creation_expression", relation: symbol.Call, name: ".type"},
			{nodes: "base_list", relation: symbol.Base, name: "*"},
			{nodes: "attribute", relation: symbol.TypeUse, name: ".name"},
			{nodes: "type_argument_list", relation: symbol.TypeUse, name: "*"},
			{nodes: "as_expression is_expression", relation: symbol.TypeUse, name: ".right"},
			{nodes: "method_declaration", relation: symbol.TypeUse, name: ".returns"},
			{
				nodes: "variable_declaration parameter property_declaration indexer_declaration event_declaration " +
					"delegate_declaration local_function_statement operator_declaration conversion_operator_declaration " +
					"cast_expression typeof_expression default_expression array_creation_expression catch_declaration " +
					"declaration_expression declaration_pattern foreach_statement tuple_element type_parameter_constraint",
				relation: symbol.TypeUse, name: ".type",
			},
		},
		wrapped: map[string]path{
			"variable_declarator member_binding_expression": ".name", "generic_name": "^*",
			"nullable_type array_type pointer_type ref_type primary_constructor_base_type": ".type",
		},
		qualified: map[string]path{
			"member_access_expression qualified_name alias_qualified_name": ".name", "conditional_access_expression": "*",
		},
		builtins: "var nameof bool byte char decimal double float int long object " +
			"sbyte short string uint ulong ushort void",
		closures:   "lambda_expression anonymous_method_expression",
		decorators: "attribute_list",
		yields:     "yield_statement",
		generics:   "type_parameter_list",
		modifiers: map[string]flags{
			"public": exported, "private": private, "protected": restricted, "internal": restricted, "static": static,
			"abstract": abstract, "async": async, "override": override, "unsafe": unsafe, "partial": partial,
			"const": static | constant, "readonly": constant,
		},
		marks: map[string]flags{
			"Obsolete": deprecated, "Test": test, "TestCase": test, "TestMethod": test, "Fact": test, "Theory": test,
			"UnityTest": test,
		},
		comments:   slashComments,
		closer:     "}",
		directives: true,
	}
}

// nameThrough returns a hook that extends a name to the end of a field, as from "operator" to "operator +".
func nameThrough(field string) hook {
	return func(c *collector, n, _ node, d *candidate) bool {
		if last := c.field(n, field); !last.IsZero() {
			d.Name.End = max(d.Name.End, last.EndByte())
		}
		return true
	}
}

func onlyInRecord(c *collector, n, _ node, _ *candidate) bool {
	list := n.Parent()
	return !list.IsZero() && c.typeOf(list.Parent()) == "record_declaration"
}
