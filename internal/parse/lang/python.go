package lang

import (
	"bytes"

	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/grammars/scanners"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/parse/syntax"
)

var _ = register(&Language{
	Name: "python", label: "python", labelled: "py", extensions: "pyi pyw", files: "sconstruct sconscript",
	Modules:      Modules{Scheme: PythonPath},
	interpreters: "python pypy uv", aliases: "python3",
	rules: pythonRules, resolution: pythonResolution, scanner: scanners.Python, forms: pythonForms,
	Separator: ".", indexFiles: "__init__",
	testPrefixed: "py", testFiles: "conftest", generated: "_pb2.py", testLine: `(?:async )?def test_`,
	encoding: codingLine,
})

func pythonRules() syntax.Rules {
	return syntax.Rules{
		Definitions: []syntax.Rule{
			{Nodes: "function_definition", Kind: symbol.Function, Body: "':'", Refine: readPythonHeader},
			{Nodes: "class_definition", Kind: symbol.Class, Body: "':'", Refine: readPythonHeader},
			{Nodes: "type_alias_statement", Kind: symbol.Type, Name: ".left", Only: syntax.Condition{Test: isTypeStatement}},
			{
				Nodes: "assignment", Kind: symbol.Function, Name: ".left", Body: "lambda/.body",
				Only: syntax.Condition{When: "lambda"},
			},
			{
				Nodes: "assignment", Kind: symbol.Variable, In: syntax.NonLocal, Refine: classifyPythonValue,
				Name: "pattern_list/identifier|tuple_pattern/identifier|.left",
			},
		},
		References: []syntax.Use{
			{Nodes: "import_statement", Relation: symbol.Import, Name: ".name"},
			{Nodes: "import_from_statement", Relation: symbol.Import, Name: ".module_name"},
			{Nodes: "call", Relation: symbol.Call, Name: ".function", EvenBuiltins: true},
			{Nodes: "decorator", Relation: symbol.Call, Name: "identifier|attribute"},
			{Nodes: "class_definition", Relation: symbol.Base, Name: ".superclasses/*"},
			{Nodes: "type", Relation: symbol.TypeUse, Name: "binary_operator/*|^*"},
		},
		Facts: pythonFacts(),
		Wrapped: map[string]syntax.Path{
			"subscript": ".value", "type generic_type": "^*", "aliased_import": ".name",
		},
		Qualified:  map[string]syntax.Path{"attribute": ".attribute"},
		Builtins:   "None bool bytes dict float int list object set str tuple",
		Wrappers:   "decorated_definition",
		Closures:   "lambda",
		Decorators: "decorator",
		Yields:     "yield",
		Generics:   ".type_parameters",
		Modifiers:  map[string]syntax.Flags{"async": syntax.Async},
		Marks: map[string]syntax.Flags{
			"staticmethod": syntax.Static, "classmethod": syntax.Static, "abstractmethod": syntax.Abstract, "override": syntax.Override,
			"deprecated": syntax.Deprecated, "overload": syntax.Declaration,
			"property": syntax.Property, "cached_property": syntax.Property, "setter": syntax.Property, "deleter": syntax.Property,
		},
		Public:         true,
		Constructors:   "__init__ __new__",
		TestPrefixes:   "test",
		Adjust:         adjustPython,
		IndentedBodies: true,
	}
}

// readPythonHeader finds the docstring. It also catches a stray "@a" at the end of a body, which the grammar takes
// for a decorator of the next definition although that is indented less.
func readPythonHeader(c *syntax.Collector, n, _ node, d *syntax.Candidate) bool {
	if chars.IndentBefore(c.Source, d.Span.Start) != chars.IndentBefore(c.Source, n.StartByte()) {
		c.NoteMisread(d.Span)
	}
	body := c.Field(n, "body")
	if body.IsZero() {
		return true
	}
	for statement := range body.Children() {
		if c.TypeOf(statement) != "string" {
			statement = c.Child(statement, "string")
		}
		if !statement.IsZero() && statement.StartByte() == body.StartByte() {
			d.Doc = syntax.SpanOf(statement)
		}
		break
	}
	return true
}

// isTypeStatement is false of "type(self).a = b", which the grammar also reads as one.
func isTypeStatement(text []byte, n node) bool {
	return !chars.HasPrefix(text[n.StartByte():], "type(")
}

func classifyPythonValue(c *syntax.Collector, n, item node, d *syntax.Candidate) bool {
	switch annotation := c.TextOf(c.Field(n, "type")); {
	case chars.HasSuffix(annotation, "TypeAlias"):
		d.Kind = symbol.Type
	case chars.IsShouted(d.Name.Of(c.Source)), chars.HasPrefix(annotation, "Final"):
		d.Kind = symbol.Constant
	}
	return c.TypeOf(item) == "identifier"
}

func adjustPython(text []byte, d, parent *symbol.Definition) {
	if name := d.Name.Of(text); name[0] == '_' && !chars.HasSuffix(name, "__") {
		d.Traits = d.Traits&^symbol.Exported | symbol.Private
	}
	switch {
	case d.Kind == symbol.Class && isPythonEnum(text, d):
		d.Kind = symbol.Enum
	case parent != nil && parent.Kind == symbol.Enum && !syntax.HasBody(d.Kind) && d.Traits&symbol.Private == 0:
		d.Kind = symbol.EnumMember
	}
}

func isPythonEnum(text []byte, class *symbol.Definition) bool {
	bases := bytes.TrimSuffix(class.Signature.Of(text), []byte(")"))
	return len(bases) < len(class.Signature.Of(text)) && (chars.HasSuffix(bases, "Enum") || chars.HasSuffix(bases, "IntFlag") ||
		chars.HasSuffix(bases, "enum.Flag"))
}
