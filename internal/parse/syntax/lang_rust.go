package syntax

import (
	"bytes"

	"sindexer/internal/parse/symbol"
)

func rustRules() language {
	return language{
		definitions: []rule{
			{nodes: "function_item", kind: symbol.Function},
			{nodes: "function_signature_item", kind: symbol.Function, in: member, flags: abstract},
			{nodes: "function_signature_item", kind: symbol.Function, flags: declaration},
			{nodes: "struct_item", kind: symbol.Struct, body: "field_declaration_list"},
			{nodes: "union_item", kind: symbol.Union},
			{nodes: "enum_item", kind: symbol.Enum},
			{nodes: "trait_item", kind: symbol.Trait},
			{nodes: "type_item associated_type", kind: symbol.Type},
			{nodes: "impl_item", kind: symbol.Extension, name: ".type", refine: readImpl},
			{nodes: "mod_item", kind: symbol.Module, only: condition{when: ".body"}},
			{nodes: "mod_item", kind: symbol.Module, flags: declaration},
			{nodes: "const_item", kind: symbol.Constant},
			{nodes: "static_item", kind: symbol.Variable},
			{nodes: "field_declaration", kind: symbol.Field},
			{nodes: "enum_variant", kind: symbol.EnumMember},
			{nodes: "macro_definition", kind: symbol.Macro},
			{nodes: "macro_invocation", name: "token_tree", in: nonLocal, refine: noteQuotedItems},
		},
		references: []use{
			{
				nodes: "use_declaration", relation: symbol.Import,
				name: "scoped_use_list/.path|use_as_clause/.path|.argument",
			},
			{nodes: "extern_crate_declaration", relation: symbol.Import, name: ".name"},
			{nodes: "mod_item", relation: symbol.Import, name: ".name", only: condition{unless: ".body"}},
			{nodes: "call_expression", relation: symbol.Call, name: ".function"},
			{nodes: "macro_invocation", relation: symbol.Call, name: ".macro"},
			{nodes: "struct_expression", relation: symbol.Call, name: ".name"},
			{nodes: "impl_item", relation: symbol.Base, name: ".trait"},
			{nodes: "trait_item", relation: symbol.Base, name: ".bounds/*"},
			{nodes: "scoped_identifier", relation: symbol.TypeUse, name: ".path", capitalized: true},
			{nodes: "scoped_type_identifier type_identifier", relation: symbol.TypeUse},
		},
		wrapped: map[string]path{
			"generic_type generic_type_with_turbofish reference_type pointer_type": ".type",
			"generic_function": ".function", "dynamic_type": ".trait", "array_type": ".element",
		},
		qualified:  map[string]path{"scoped_identifier scoped_type_identifier": ".name", "field_expression": ".field"},
		names:      "primitive_type",
		builtins:   "Self",
		closures:   "closure_expression",
		decorators: "attribute_item",
		generics:   ".type_parameters",
		modifiers:  map[string]flags{"pub": exported, "async": async, "unsafe": unsafe},
		marks: map[string]flags{
			"test": test, "bench": test, "rstest": test, "deprecated": deprecated, "macro_export": exported,
		},
		adjust:   adjustRust,
		comments: slashComments,
		closer:   "}",
		blocks:   rustBlocks(),
	}
}

// readImpl names a block after its type as written if that has no plain name, as (A, B) has not.
func readImpl(_ *collector, _, item node, d *candidate) bool {
	if d.Name.Empty() {
		d.Name = spanOf(item)
	}
	return true
}

// noteQuotedItems asks for a parse of what a macro such as cfg_if! { ... } is given, if that seems to hold items.
func noteQuotedItems(c *collector, _, tokens node, _ *candidate) bool {
	for token := range tokens.Children() {
		switch c.typeOf(token) {
		case "fn", "struct", "enum", "trait", "impl", "mod", "type", "const", "static", "union", "use", "if":
			if inside := spanOf(tokens); inside.End-inside.Start > 2 {
				c.quoted = append(c.quoted, span{Start: inside.Start + 1, End: inside.End - 1})
			}
			return false
		}
	}
	return false
}

func adjustRust(text []byte, d, parent *symbol.Definition) {
	if d.Kind == symbol.Module && bytes.Contains(d.Decorators.Of(text), []byte("cfg(test)")) {
		d.Traits |= symbol.Test
	}
	if d.Kind != symbol.Method {
		return
	}
	if !bytes.Contains(text[d.Name.End:max(d.Name.End, d.Signature.End)], []byte("self")) {
		d.Traits |= symbol.Static
	}
	if parent.Kind == symbol.Extension && bytes.Contains(parent.Signature.Of(text), []byte(" for ")) {
		d.Traits |= symbol.Override | symbol.Exported
	}
}
