package syntax

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"sindexer/internal/parse/symbol"
)

func goRules() language {
	return language{
		definitions: []rule{
			{nodes: "function_declaration", kind: symbol.Function},
			{nodes: "method_declaration", kind: symbol.Method, owner: ".receiver/parameter_declaration/.type"},
			{
				nodes: "type_spec", kind: symbol.Struct, only: condition{when: "struct_type"},
				body: ".type/field_declaration_list",
			},
			{nodes: "type_spec", kind: symbol.Interface, only: condition{when: "interface_type"}, body: ".type/'{'"},
			{nodes: "type_spec type_alias", kind: symbol.Type},
			{nodes: "method_elem", kind: symbol.Method, in: member, flags: abstract},
			{nodes: "field_declaration", kind: symbol.Field, name: "field_identifier", in: member, refine: unlessBlank},
			{nodes: "const_spec", kind: symbol.Constant, name: "identifier", in: topLevel, refine: unlessBlank},
			{nodes: "var_spec", kind: symbol.Variable, name: "identifier", in: topLevel, refine: unlessBlank},
		},
		references: []use{
			{nodes: "import_spec", relation: symbol.Import, name: ".path"},
			{nodes: "call_expression", relation: symbol.Call, name: ".function"},
			{nodes: "composite_literal", relation: symbol.Call, name: ".type"},
			{nodes: "field_declaration", relation: symbol.Base, name: ".type", only: condition{unless: ".name"}},
			{nodes: "interface_type", relation: symbol.Base, name: "type_elem/^*"},
			{nodes: "qualified_type type_identifier", relation: symbol.TypeUse},
		},
		wrapped: map[string]path{
			"pointer_type parenthesized_type": "*", "generic_type": ".type", "index_expression": ".operand",
		},
		qualified: map[string]path{"selector_expression": ".field", "qualified_type": ".name"},
		builtins: "any bool byte comparable complex64 complex128 error float32 float64 int int8 int16 int32 int64 rune " +
			"string uint uint8 uint16 uint32 uint64 uintptr",
		wrappers: "type_declaration const_declaration var_declaration",
		closures: "func_literal",
		generics: ".type_parameters",
		adjust:   adjustGo,
		comments: slashComments,
		closer:   "}",
		blocks:   goBlocks(),
	}
}

func unlessBlank(c *collector, _, item node, _ *candidate) bool { return string(c.textOf(item)) != "_" }

func adjustGo(text []byte, d, parent *symbol.Definition) {
	first, _ := utf8.DecodeRune(d.Name.Of(text))
	d.Traits &^= symbol.Exported
	if unicode.IsUpper(first) && (parent == nil || !parent.Kind.IsCallable()) {
		d.Traits |= symbol.Exported
	}
	if d.Kind != symbol.Function {
		return
	}
	switch name, signature := d.Name.Of(text), d.Signature.Of(text); {
	case hasWordPrefix(name, "Test"), hasWordPrefix(name, "Benchmark"), hasWordPrefix(name, "Fuzz"):
		if bytes.Contains(signature, []byte("*testing.")) {
			d.Traits |= symbol.Test
		}
	case hasWordPrefix(name, "Example") && hasSuffix(signature, "()"):
		d.Traits |= symbol.Test
	}
}
