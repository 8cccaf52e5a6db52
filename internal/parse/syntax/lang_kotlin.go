package syntax

import "sindexer/internal/parse/symbol"

func kotlinRules() language {
	const (
		members = "class_body|enum_class_body"
		bound   = "variable_declaration/^*|multi_variable_declaration/variable_declaration/^*"
	)
	return language{
		definitions: []rule{
			{nodes: "class_declaration", kind: symbol.Interface, body: members, only: condition{when: "'interface'"}},
			{
				nodes: "class_declaration", kind: symbol.Enum, body: members,
				only: condition{when: "modifiers/class_modifier/'enum'"},
			},
			{nodes: "class_declaration", kind: symbol.Class, body: members},
			{nodes: "object_declaration", kind: symbol.Class, body: members, flags: static},
			{nodes: "companion_object", kind: symbol.Class, name: ".name|'companion'", body: members, flags: static},
			{nodes: "type_alias", kind: symbol.Type, name: "^.type"},
			{nodes: "function_declaration", kind: symbol.Function, body: "function_body", refine: readReceiver},
			{nodes: "secondary_constructor", kind: symbol.Constructor, name: "'constructor'", body: "block"},
			{nodes: "property_declaration", kind: symbol.Property, name: bound, in: member, refine: readReceiver},
			{nodes: "property_declaration", kind: symbol.Variable, name: bound, in: topLevel, refine: readReceiver},
			{nodes: "class_parameter", kind: symbol.Property, name: "^identifier", only: condition{when: "'val'|'var'"}},
			{nodes: "infix_expression", name: "identifier", refine: noteMisreadClass},
			{nodes: "enum_entry", kind: symbol.EnumMember, name: "^identifier"},
		},
		references: []use{
			{nodes: "import", relation: symbol.Import, name: "qualified_identifier|^identifier"},
			{nodes: "call_expression", relation: symbol.Call, name: "^*"},
			{nodes: "delegation_specifier", relation: symbol.Base, name: "*/user_type|user_type"},
			{nodes: "user_type", relation: symbol.TypeUse},
		},
		wrapped:    map[string]path{"nullable_type": "user_type"},
		qualified:  map[string]path{"navigation_expression user_type": "identifier"},
		names:      "identifier",
		closures:   "lambda_literal anonymous_function anonymous_initializer getter setter",
		decorators: "annotation",
		generics:   "type_parameters",
		modifiers: map[string]flags{
			"private": private, "protected": restricted, "internal": restricted, "abstract": abstract,
			"override": override, "suspend": async, "const": static | constant, "val": constant, "expect": declaration,
		},
		marks:    jvmMarks(),
		mend:     blankAnnotations,
		public:   true,
		comments: slashComments,
		closer:   "}",
	}
}

// readReceiver makes the T of "fun T.f()" the owner.
func readReceiver(c *collector, n, _ node, d *candidate) bool {
	for child := range n.Children() {
		if child.EndByte() > d.Name.Start {
			break
		}
		if t := c.typeOf(child); t == "user_type" || t == "nullable_type" {
			d.Owner, _ = c.resolve(child)
		}
	}
	return true
}

// noteMisreadClass catches "@A open class B", which the grammar may take for an annotated infix call.
func noteMisreadClass(c *collector, n, item node, _ *candidate) bool {
	switch string(c.textOf(item)) {
	case "class", "interface", "object":
		c.misread = append(c.misread, spanOf(n))
	}
	return false
}

// blankAnnotations blanks the annotations that start a line.
func blankAnnotations(m *mender, text []byte) {
	for i := skipSpace(text, 0, size(text)); i < size(text); i = skipSpace(text, i, size(text)) {
		if text[i] != '@' {
			i = lineEnd(text, i, size(text))
			continue
		}
		annotation := span{Start: i}
		for i++; i < size(text) && (isWordByte(text[i]) || text[i] == '.' || text[i] == ':'); {
			i++
		}
		if hasPrefix(text[i:], "(") {
			i = skipGroup(text, i)
		}
		annotation.End = i
		blank(annotation.Of(text))
		m.attributes = append(m.attributes, annotation)
	}
}
