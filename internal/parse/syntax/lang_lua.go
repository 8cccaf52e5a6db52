package syntax

import (
	"bytes"

	"sindexer/internal/parse/symbol"
)

func luaRules() language {
	declaresClass := condition{when: ".name", is: "class Class"}
	return language{
		definitions: []rule{
			{nodes: "function_declaration", kind: symbol.Function, refine: readLuaFunction},
			{
				nodes: "assignment_statement", kind: symbol.Variable, name: "variable_list/.name",
				refine: readLuaAssignment,
			},
			{nodes: "field", kind: symbol.Function, only: condition{when: "function_definition"}, refine: readLuaField},
			{
				nodes: "function_call", kind: symbol.Class, name: ".arguments/^string", only: declaresClass,
				refine: readClassCall,
			},
			{
				nodes: "comment", kind: symbol.Class, name: ".", only: condition{test: isAnnotation},
				refine: readAnnotation,
			},
		},
		references: []use{
			{
				nodes: "function_call", relation: symbol.Import, name: ".arguments/string",
				only: condition{when: ".name", is: "require dofile"},
			},
			{
				nodes: "function_call", relation: symbol.Base,
				name: ".arguments/identifier|.arguments/dot_index_expression", only: declaresClass,
			},
			{nodes: "function_call", relation: symbol.Call, name: ".name"},
		},
		qualified: map[string]path{
			"dot_index_expression": ".field", "method_index_expression": ".method", "bracket_index_expression": "string",
		},
		names:     "string",
		wrappers:  "variable_declaration",
		closures:  "function_definition",
		modifiers: map[string]flags{"local": private, "private": private},
		public:    true,
		adjust:    adjustLua,
		comments:  commentStyle{line: "--", open: "--[[", close: "]]"},
		closer:    "end",
	}
}

func readLuaFunction(c *collector, n, item node, d *candidate) bool {
	if c.typeOf(item) == "method_index_expression" {
		d.Kind = symbol.Method
	}
	if parameters := c.field(n, "parameters"); !parameters.IsZero() {
		d.Signature.End = parameters.EndByte()
	}
	return true
}

func readLuaField(c *collector, n, item node, d *candidate) bool {
	isComputed := c.source[n.StartByte()] == '[' && c.typeOf(item) != "string"
	return !isComputed && readLuaFunction(c, c.field(n, "value"), item, d)
}

// readLuaAssignment accepts functions and classes anywhere, and other values outside functions unless they are imports.
func readLuaAssignment(c *collector, n, item node, d *candidate) bool {
	value := c.valueFor(n, item)
	text := c.textOf(value)
	switch {
	case c.typeOf(value) == "function_definition":
		d.Kind = symbol.Function
		return readLuaFunction(c, value, item, d)
	case c.typeOf(value) == "function_call" && (hasPrefix(text, "class(") || hasPrefix(text, "Class(")):
		d.Kind = symbol.Class
		if name := firstNamedChild(c.field(value, "arguments")); c.typeOf(name) == "string" {
			d.Name, d.Owner = unquote(c.source, spanOf(name)), span{}
		}
		return true
	case isShouted(d.Name.Of(c.source)):
		d.Kind = symbol.Constant
	case !d.Owner.Empty():
		d.Kind = symbol.Field
	}
	return d.place != local && !hasPrefix(text, "require")
}

// maxAssigned bounds the search for the value of a name in "a, b = 1, 2".
const maxAssigned = 8

// valueFor returns the value that the assignment n gives to the variable item, or the zero node.
func (c *collector) valueFor(n, item node) node {
	position := 0
	for variable := range item.Parent().Children() {
		if variable == item || position > 2*maxAssigned {
			break
		}
		if c.typeOf(variable) != "attribute" {
			position++
		}
	}
	if values := c.child(n, "expression_list"); !values.IsZero() && position <= 2*maxAssigned {
		for value := range values.Children() {
			if position--; position < 0 {
				return value
			}
		}
	}
	return node{}
}

// adjustLua makes a module of the variable that the file returns.
func adjustLua(text []byte, d, parent *symbol.Definition) {
	if d.Kind != symbol.Variable || parent != nil {
		return
	}
	tail := bytes.TrimSpace(text[size(text)-min(size(text), maxLead):])
	if before, ok := bytes.CutSuffix(tail, d.Name.Of(text)); ok && hasSuffix(before, "return ") {
		d.Kind, d.Traits = symbol.Module, d.Traits&^symbol.Private|symbol.Exported
	}
}

// readClassCall accepts class("Name", Base) unless an assignment has already claimed the name.
func readClassCall(c *collector, _, _ node, d *candidate) bool {
	return len(c.candidates) == c.firstOfPass || c.candidates[len(c.candidates)-1].Name != d.Name
}
