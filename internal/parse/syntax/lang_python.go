package syntax

import (
	"bytes"

	"sindexer/internal/parse/symbol"
)

func pythonRules() language {
	return language{
		definitions: []rule{
			{nodes: "function_definition", kind: symbol.Function, body: "':'", refine: readPythonHeader},
			{nodes: "class_definition", kind: symbol.Class, body: "':'", refine: readPythonHeader},
			{nodes: "type_alias_statement", kind: symbol.Type, name: ".left", only: condition{test: isTypeStatement}},
			{
				nodes: "assignment", kind: symbol.Function, name: ".left", body: "lambda/.body",
				only: condition{when: "lambda"},
			},
			{
				nodes: "assignment", kind: symbol.Variable, in: nonLocal, refine: classifyPythonValue,
				name: "pattern_list/identifier|tuple_pattern/identifier|.left",
			},
		},
		references: []use{
			{nodes: "import_statement", relation: symbol.Import, name: ".name"},
			{nodes: "import_from_statement", relation: symbol.Import, name: ".module_name"},
			{nodes: "call", relation: symbol.Call, name: ".function"},
			{nodes: "decorator", relation: symbol.Call, name: "identifier|attribute"},
			{nodes: "class_definition", relation: symbol.Base, name: ".superclasses/*"},
			{nodes: "type", relation: symbol.TypeUse, name: "binary_operator/*|^*"},
		},
		wrapped: map[string]path{
			"subscript": ".value", "type generic_type": "^*", "aliased_import": ".name",
		},
		qualified:  map[string]path{"attribute": ".attribute"},
		builtins:   "None bool bytes dict float int list object set str tuple",
		wrappers:   "decorated_definition",
		closures:   "lambda",
		decorators: "decorator",
		yields:     "yield",
		generics:   ".type_parameters",
		modifiers:  map[string]flags{"async": async},
		marks: map[string]flags{
			"staticmethod": static, "classmethod": static, "abstractmethod": abstract, "override": override,
			"deprecated": deprecated, "overload": declaration,
			"property": property, "cached_property": property, "setter": property, "deleter": property,
		},
		public:       true,
		constructors: "__init__ __new__",
		testPrefixes: "test",
		adjust:       adjustPython,
		comments:     hashComments,
		suites:       true,
	}
}

// readPythonHeader finds the docstring. It also catches a stray "@a" at the end of a body, which the grammar takes
// for a decorator of the next definition although that is indented less.
func readPythonHeader(c *collector, n, _ node, d *candidate) bool {
	if indentBefore(c.source, d.Span.Start) != indentBefore(c.source, n.StartByte()) {
		c.misread = append(c.misread, d.Span)
	}
	body := c.field(n, "body")
	if body.IsZero() {
		return true
	}
	for statement := range body.Children() {
		if c.typeOf(statement) != "string" {
			statement = c.child(statement, "string")
		}
		if !statement.IsZero() && statement.StartByte() == body.StartByte() {
			d.Doc = spanOf(statement)
		}
		break
	}
	return true
}

// isTypeStatement is false of "type(self).a = b", which the grammar also reads as one.
func isTypeStatement(text []byte, n node) bool { return !hasPrefix(text[n.StartByte():], "type(") }

func classifyPythonValue(c *collector, n, item node, d *candidate) bool {
	switch annotation := c.textOf(c.field(n, "type")); {
	case hasSuffix(annotation, "TypeAlias"):
		d.Kind = symbol.Type
	case isShouted(d.Name.Of(c.source)), hasPrefix(annotation, "Final"):
		d.Kind = symbol.Constant
	}
	return c.typeOf(item) == "identifier"
}

func adjustPython(text []byte, d, parent *symbol.Definition) {
	if name := d.Name.Of(text); name[0] == '_' && !hasSuffix(name, "__") {
		d.Traits = d.Traits&^symbol.Exported | symbol.Private
	}
	switch {
	case d.Kind == symbol.Class && isPythonEnum(text, d):
		d.Kind = symbol.Enum
	case parent != nil && parent.Kind == symbol.Enum && !hasBody(d.Kind) && d.Traits&symbol.Private == 0:
		d.Kind = symbol.EnumMember
	}
}

func isPythonEnum(text []byte, class *symbol.Definition) bool {
	bases := bytes.TrimSuffix(class.Signature.Of(text), []byte(")"))
	return len(bases) < len(class.Signature.Of(text)) && (hasSuffix(bases, "Enum") || hasSuffix(bases, "IntFlag") ||
		hasSuffix(bases, "enum.Flag"))
}
