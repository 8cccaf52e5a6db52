package syntax

import (
	"bytes"

	"sindexer/internal/parse/symbol"
)

// ecmaRules holds what JavaScript and TypeScript share.
func ecmaRules() language {
	return language{
		definitions: []rule{
			{nodes: "function_declaration", kind: symbol.Function},
			{nodes: "generator_function_declaration", kind: symbol.Function, flags: generator},
			{nodes: "function_expression generator_function", kind: symbol.Function, refine: unlessJustNamed},
			{nodes: "class_declaration", kind: symbol.Class},
			{nodes: "class", kind: symbol.Class, refine: unlessJustNamed},
			{nodes: "method_definition", kind: symbol.Method, refine: readMethod},
			{
				nodes: "lexical_declaration variable_declaration", kind: symbol.Variable, name: "variable_declarator",
				refine: readVariable,
			},
			{nodes: "assignment_expression", kind: symbol.Variable, name: ".left", refine: readAssignment},
			{nodes: "pair", kind: symbol.Method, name: ".key", refine: readPair},
			{nodes: "export_statement", kind: symbol.Function, name: "'default'", refine: readDefaultExport},
			{nodes: "export_specifier", refine: noteExport},
		},
		references: []use{
			{nodes: "import_statement export_statement", relation: symbol.Import, name: ".source"},
			{
				nodes: "call_expression", relation: symbol.Import, name: ".arguments/string",
				only: condition{when: ".function", is: "require import"},
			},
			{nodes: "call_expression", relation: symbol.Call, name: ".function"},
			{nodes: "new_expression", relation: symbol.Call, name: ".constructor"},
			{nodes: "decorator", relation: symbol.Call, name: "identifier|member_expression"},
		},
		wrapped:      map[string]path{"variable_declarator": ".name"},
		qualified:    map[string]path{"member_expression": ".property", "subscript_expression": "string"},
		names:        "string computed_property_name",
		wrappers:     "export_statement",
		closures:     "arrow_function function_expression generator_function class_static_block for_statement",
		decorators:   "decorator",
		yields:       "yield_expression",
		modifiers:    map[string]flags{"export": exported, "async": async, "static": static, "const": constant},
		constructors: "constructor",
		adjust:       adjustECMA,
		comments:     slashComments,
		closer:       "}",
		blocks:       ecmaBlocks(),
	}
}

// jsxUse makes <Button/> a call, but not <div/>.
var jsxUse = use{
	nodes: "jsx_opening_element jsx_self_closing_element", relation: symbol.Call, name: ".name", capitalized: true,
}

func javascriptRules() language {
	l := ecmaRules()
	l.definitions = append(l.definitions,
		rule{nodes: "field_definition", kind: symbol.Field, name: ".property", refine: readField})
	l.references = append(l.references, jsxUse, use{nodes: "class_heritage", relation: symbol.Base, name: "^*"})
	return l
}

// adjustECMA makes the members of a class as visible as the class.
func adjustECMA(text []byte, d, parent *symbol.Definition) {
	switch {
	case text[d.Name.Start] == '#':
		d.Traits |= symbol.Private
	case parent == nil || parent.Kind.IsCallable() || parent.Kind == symbol.Module || d.Traits&symbol.Private != 0:
	case !bytes.HasPrefix(d.Signature.Of(text), []byte("protected")):
		d.Traits |= parent.Traits & symbol.Exported
	}
}

// takeValue makes d a function or a class if value is one, and reports whether it is.
func (c *collector) takeValue(value node, d *candidate) bool {
	for depth := 0; !value.IsZero() && depth < maxNameDepth; depth++ {
		switch c.typeOf(value) {
		case "generator_function":
			d.flags |= generator
			fallthrough
		case "arrow_function", "function_expression":
			d.Kind = symbol.Function
		case "class":
			d.Kind = symbol.Class
		case "assignment_expression":
			value = c.field(value, "right")
			continue
		case "parenthesized_expression", "as_expression", "satisfies_expression":
			value = firstNamedChild(value)
			continue
		case "call_expression":
			if !c.wrapsFunction(value) {
				return false
			}
			value = firstNamedChild(c.field(value, "arguments"))
			continue
		default:
			return false
		}
		if body := c.field(value, "body"); !body.IsZero() {
			d.Signature.End = body.StartByte()
		}
		if !c.child(value, "type_parameters").IsZero() {
			d.flags |= generic
		}
		return true
	}
	return false
}

// wrapsFunction reports whether a call gives back the function that it is passed, as React's wrappers do.
func (c *collector) wrapsFunction(call node) bool {
	callee, _ := c.resolve(c.field(call, "function"))
	return wrapsFunctions(callee.Of(c.source))
}

func wrapsFunctions(callee []byte) bool {
	switch string(callee) {
	case "memo", "forwardRef", "observer", "useCallback", "debounce", "throttle", "memoize", "once":
		return true
	}
	return false
}

func firstNamedChild(n node) node {
	if !n.IsZero() {
		for child := range n.Children() {
			if child.IsNamed() {
				return child
			}
		}
	}
	return node{}
}

// unlessJustNamed drops the second f of "const f = function f() {}".
func unlessJustNamed(c *collector, _, _ node, d *candidate) bool {
	if len(c.candidates) <= c.firstOfPass {
		return true
	}
	outer := &c.candidates[len(c.candidates)-1]
	return outer.Span.End < d.Span.End || !sameText(c.source, outer.Name, d.Name)
}

func readMethod(c *collector, n, item node, d *candidate) bool {
	for child := range n.Children() {
		if child == item {
			break
		}
		switch c.typeOf(child) {
		case "get", "set":
			d.flags |= property
		case "*":
			d.flags |= generator
		}
	}
	return true
}

func readField(c *collector, n, _ node, d *candidate) bool {
	c.takeValue(c.field(n, "value"), d)
	return true
}

func readPair(c *collector, n, _ node, d *candidate) bool {
	if !c.takeValue(c.field(n, "value"), d) {
		return false
	}
	if d.Kind == symbol.Function {
		d.Kind = symbol.Method
	}
	return true
}

// readVariable accepts functions and classes anywhere, and other values outside functions unless they are imports.
func readVariable(c *collector, _, item node, d *candidate) bool {
	value := c.field(item, "value")
	if c.takeValue(value, d) {
		return true
	}
	text := c.textOf(value)
	return d.place != local && !hasPrefix(text, "require(") && !hasPrefix(text, "await import(")
}

// readAssignment accepts "a.b = function () {}", "A.prototype.b = ..." and "exports.a = ...".
func readAssignment(c *collector, n, item node, d *candidate) bool {
	value, owner := c.field(n, "right"), d.Owner.Of(c.source)
	isDefinition := c.takeValue(value, d)
	switch {
	case string(c.textOf(item)) == "module.exports":
		c.readModuleExports(value, d)
		return isDefinition
	case string(owner) == "exports" || string(owner) == "module.exports":
		d.Owner = span{}
		d.flags |= exported
		if c.typeOf(value) == "identifier" {
			c.exports = append(c.exports, spanOf(value))
		}
		return true
	case hasSuffix(owner, ".prototype"):
		d.Owner.End -= uint32(len(".prototype"))
		if !isDefinition {
			d.Kind = symbol.Field
			return string(d.Name.Of(c.source)) != "constructor"
		}
	case string(d.Name.Of(c.source)) == "prototype" && c.typeOf(value) == "object":
		d.Name, d.Owner = c.resolve(c.field(item, "object"))
		d.Kind, d.Signature.End = symbol.Extension, value.StartByte()
		return true
	case string(owner) == "this":
		d.Owner = span{}
	}
	if d.Kind == symbol.Function && len(owner) > 0 {
		d.Kind = symbol.Method
	}
	return isDefinition
}

// readModuleExports notes the names that "module.exports = value" exports, and names d after value if it can.
func (c *collector) readModuleExports(value node, d *candidate) {
	d.Owner = span{}
	d.flags |= exported
	if name := c.field(value, "name"); !name.IsZero() {
		d.Name = spanOf(name)
	}
	switch c.typeOf(value) {
	case "identifier":
		c.exports = append(c.exports, spanOf(value))
	case "object":
		for entry := range value.Children() {
			if c.typeOf(entry) == "pair" {
				entry = c.field(entry, "value")
			}
			if !entry.IsZero() && entry.IsNamed() && isLeaf(entry) {
				c.exports = append(c.exports, spanOf(entry))
			}
		}
	}
}

// readDefaultExport calls an anonymous function or class "default".
func readDefaultExport(c *collector, n, _ node, d *candidate) bool {
	value := c.field(n, "value")
	if c.typeOf(value) == "identifier" {
		c.exports = append(c.exports, spanOf(value))
	}
	return c.field(value, "name").IsZero() && c.takeValue(value, d)
}

func noteExport(c *collector, _, item node, _ *candidate) bool {
	c.exports = append(c.exports, spanOf(item))
	return false
}
