package syntax

import "sindexer/internal/parse/symbol"

func scalaRules() language {
	const bound = "identifiers/identifier|tuple_pattern/identifier|.pattern"
	return language{
		definitions: []rule{
			{nodes: "class_definition object_definition", kind: symbol.Class},
			{nodes: "package_object", kind: symbol.Module},
			{nodes: "package_clause", kind: symbol.Module, only: condition{when: ".body"}},
			{nodes: "trait_definition", kind: symbol.Trait},
			{nodes: "enum_definition", kind: symbol.Enum},
			{nodes: "simple_enum_case full_enum_case", kind: symbol.EnumMember},
			{nodes: "type_definition", kind: symbol.Type},
			{nodes: "function_definition", kind: symbol.Function},
			{nodes: "function_declaration", kind: symbol.Function, flags: abstract},
			{nodes: "given_definition", kind: symbol.Variable, in: nonLocal},
			{nodes: "val_definition var_definition", kind: symbol.Variable, name: bound, in: nonLocal},
			{nodes: "val_declaration var_declaration", kind: symbol.Field, flags: abstract},
			{nodes: "class_parameter", kind: symbol.Field, refine: onlyIfKept},
		},
		references: []use{
			{nodes: "import_declaration", relation: symbol.Import, name: ".path", joined: true},
			{nodes: "call_expression", relation: symbol.Call, name: ".function"},
			{nodes: "instance_expression", relation: symbol.Call, name: "^*"},
			{nodes: "extends_clause", relation: symbol.Base, name: "*"},
			{nodes: "stable_type_identifier type_identifier", relation: symbol.TypeUse},
		},
		wrapped:    map[string]path{"generic_type": ".type", "generic_function": ".function"},
		qualified:  map[string]path{"field_expression": ".field", "stable_type_identifier": "type_identifier"},
		names:      "package_identifier identifier operator_identifier",
		closures:   "block indented_block lambda_expression case_clause",
		decorators: "annotation",
		generics:   ".type_parameters",
		modifiers: map[string]flags{
			"private": private, "protected": restricted, "abstract": abstract, "override": override, "val": constant,
			"object": static,
		},
		marks:        jvmMarks(),
		public:       true,
		constructors: "this",
		comments:     slashComments,
		closer:       "}",
	}
}

// onlyIfKept accepts the parameters that become fields: those of a case class, and those marked val or var.
func onlyIfKept(c *collector, n, _ node, _ *candidate) bool {
	if !c.child(n, "val").IsZero() || !c.child(n, "var").IsZero() {
		return true
	}
	list := n.Parent()
	return !list.IsZero() && !c.child(list.Parent(), "case").IsZero()
}
