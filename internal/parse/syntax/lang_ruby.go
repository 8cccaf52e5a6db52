package syntax

import "sindexer/internal/parse/symbol"

func rubyRules() language {
	calling := func(methods string) condition { return condition{when: ".method", is: methods, unless: ".receiver"} }
	const firstArgument = ".arguments/^*"
	return language{
		definitions: []rule{
			{nodes: "class", kind: symbol.Class, refine: endHeaderWithLine},
			{nodes: "module", kind: symbol.Module, refine: endHeaderWithLine},
			{nodes: "singleton_class", name: "'class'", refine: enterSingletonClass},
			{nodes: "method", kind: symbol.Function, refine: readRubyMethod},
			{nodes: "singleton_method", kind: symbol.Method, owner: ".object", flags: static, refine: readRubyMethod},
			{nodes: "alias", kind: symbol.Function},
			{nodes: "assignment", kind: symbol.Constant, name: ".left", in: nonLocal, refine: readRubyConstant},
			{
				nodes: "call", kind: symbol.Property, name: ".arguments/simple_symbol", in: nonLocal,
				only: calling("attr attr_reader attr_writer attr_accessor cattr_accessor mattr_accessor class_attribute"),
			},
			{
				nodes: "call", kind: symbol.Method, name: firstArgument, body: ".block",
				only: calling("define_method define_singleton_method alias_method scope"), refine: onlyLiteralName,
			},
			{nodes: "identifier", name: ".", in: nonLocal, only: condition{test: isBareKeyword}, refine: readBareKeyword},
		},
		references: []use{
			{
				nodes: "call", relation: symbol.Import, name: ".arguments/string",
				only: calling("require require_relative load autoload"),
			},
			{nodes: "call", relation: symbol.Base, name: ".arguments/*", only: calling("include extend prepend")},
			{nodes: "call", relation: symbol.Call, name: ".receiver", only: condition{when: ".method", is: "new"}},
			{nodes: "call", relation: symbol.Call},
			{nodes: "superclass", relation: symbol.Base, name: "^*"},
			{nodes: "scope_resolution constant", relation: symbol.TypeUse},
		},
		qualified:    map[string]path{"scope_resolution": ".name", "call": ".method"},
		names:        "setter operator string",
		builtins:     "self",
		closures:     "lambda",
		yields:       "yield",
		public:       true,
		constructors: "initialize",
		testPrefixes: "test",
		adjust:       adjustRuby,
		comments:     commentStyle{line: "#", open: "=begin", close: "=end"},
		closer:       "end",
	}
}

// endHeaderWithLine ends a signature with the line of the name, or with the parameters if they take more lines.
func endHeaderWithLine(c *collector, n, item node, d *candidate) bool {
	if parameters := c.field(n, "parameters"); !parameters.IsZero() {
		item = parameters
	}
	limit := min(d.Signature.End, item.EndByte()+maxSignature)
	d.Signature.End = lineEnd(c.source, min(item.EndByte(), limit), limit)
	return true
}

func readRubyMethod(c *collector, n, item node, d *candidate) bool {
	if string(d.Owner.Of(c.source)) == "self" {
		d.Owner = span{}
	}
	if d.Kind == symbol.Method { // a "private" section does not apply to "def self.f"
		d.flags &^= visibility
	}
	if !startsLine(c.source, n.StartByte()) && c.typeOf(n.Parent()) == "argument_list" { // as in "private def f"
		call := n.Parent().Parent()
		d.apply(accessOf(c.textOf(c.field(call, "method"))))
		d.Span.Start = call.StartByte()
	}
	return endHeaderWithLine(c, n, item, d)
}

// enterSingletonClass makes the methods in "class << self" static. It defines nothing.
func enterSingletonClass(c *collector, n, _ node, _ *candidate) bool {
	c.scopes = append(c.scopes, scope{end: n.EndByte(), place: member, definition: symbol.NoParent, access: static})
	return false
}

func isBareKeyword(text []byte, n node) bool {
	switch string(spanOf(n).Of(text)) {
	case "private", "protected", "public", "end":
		return true
	}
	return false
}

// readBareKeyword applies a bare "private" to the methods that follow. It also catches a surplus "end", which the
// grammar takes for a variable.
func readBareKeyword(c *collector, n, _ node, _ *candidate) bool {
	if string(c.textOf(n)) == "end" {
		if startsLine(c.source, n.StartByte()) {
			c.misread = append(c.misread, spanOf(n))
		}
	} else if here := c.scope(); c.typeOf(n.Parent()) == "body_statement" {
		here.access = here.access&^visibility | accessOf(c.textOf(n))
	}
	return false
}

func readRubyConstant(c *collector, n, item node, d *candidate) bool {
	d.flags &^= visibility
	value := c.field(n, "right")
	if c.typeOf(value) == "call" {
		switch text := c.textOf(value); {
		case hasPrefix(text, "Struct.new"), hasPrefix(text, "Class.new"), hasPrefix(text, "Data.define"):
			d.Kind = symbol.Class
		case hasPrefix(text, "Module.new"):
			d.Kind = symbol.Module
		}
		endHeaderWithLine(c, n, item, d)
	}
	return c.typeOf(item) == "constant" || c.typeOf(item) == "scope_resolution"
}

func onlyLiteralName(c *collector, _, item node, _ *candidate) bool {
	return c.typeOf(item) == "simple_symbol" || c.typeOf(item) == "string" && c.child(item, "interpolation").IsZero()
}

// adjustRuby makes the functions of a module methods, since it is mixed into classes.
func adjustRuby(_ []byte, d, parent *symbol.Definition) {
	if d.Kind == symbol.Function && parent != nil && parent.Kind == symbol.Module {
		d.Kind = symbol.Method
	}
}
