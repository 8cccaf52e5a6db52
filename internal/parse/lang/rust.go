package lang

import (
	"bytes"

	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/grammars/scanners"
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/parse/syntax"
)

var _ = register(&Language{
	Name: "rust", label: "rust", labelled: "rs",
	Modules: Modules{Scheme: Cargo},
	rules:   rustRules, resolution: rustResolution, scanner: scanners.Rust,
	Separator: "::", indexFiles: "mod lib main", features: ImportsItems,
	testLine: `#\[(?:\w+::)?test\b`,
	forms: func() []lex.Form {
		return []lex.Form{
			lex.LineComment("//"), lex.NestedComment("/*", "*/"), lex.HashedRawString(), lex.LongQuote(`"`), lex.Character(),
		}
	},
})

func rustRules() syntax.Rules {
	return syntax.Rules{
		Definitions: []syntax.Rule{
			{Nodes: "function_item", Kind: symbol.Function},
			{Nodes: "function_signature_item", Kind: symbol.Function, In: syntax.Member, Flags: syntax.Abstract},
			{Nodes: "function_signature_item", Kind: symbol.Function, Flags: syntax.Declaration},
			{Nodes: "struct_item", Kind: symbol.Struct, Body: "field_declaration_list"},
			{Nodes: "union_item", Kind: symbol.Union},
			{Nodes: "enum_item", Kind: symbol.Enum},
			{Nodes: "trait_item", Kind: symbol.Trait},
			{Nodes: "type_item associated_type", Kind: symbol.Type},
			{Nodes: "impl_item", Kind: symbol.Extension, Name: ".type", Refine: readImpl},
			{Nodes: "mod_item", Kind: symbol.Module, Only: syntax.Condition{When: ".body"}},
			{Nodes: "mod_item", Kind: symbol.Module, Flags: syntax.Declaration},
			{Nodes: "const_item", Kind: symbol.Constant},
			{Nodes: "static_item", Kind: symbol.Variable},
			{Nodes: "field_declaration", Kind: symbol.Field},
			{Nodes: "enum_variant", Kind: symbol.EnumMember},
			{Nodes: "macro_definition", Kind: symbol.Macro},
			{Nodes: "macro_invocation", Name: "token_tree", In: syntax.NonLocal, Refine: noteQuotedItems},
		},
		References: []syntax.Use{
			{
				Nodes: "use_declaration", Relation: symbol.Import,
				Name: "scoped_use_list/.path|use_as_clause/.path|.argument",
			},
			{Nodes: "extern_crate_declaration", Relation: symbol.Import, Name: ".name"},
			{Nodes: "mod_item", Relation: symbol.Import, Name: ".name", Only: syntax.Condition{Unless: ".body"}},
			{Nodes: "call_expression", Relation: symbol.Call, Name: ".function"},
			{Nodes: "macro_invocation", Relation: symbol.Call, Name: ".macro"},
			{Nodes: "struct_expression", Relation: symbol.Call, Name: ".name"},
			{Nodes: "impl_item", Relation: symbol.Base, Name: ".trait"},
			{Nodes: "trait_item", Relation: symbol.Base, Name: ".bounds/*"},
			{Nodes: "scoped_identifier", Relation: symbol.TypeUse, Name: ".path", Capitalized: true},
			{Nodes: "scoped_type_identifier type_identifier", Relation: symbol.TypeUse},
		},
		Facts: rustFacts(),
		Wrapped: map[string]syntax.Path{
			"generic_type generic_type_with_turbofish reference_type pointer_type": ".type",
			"generic_function": ".function", "dynamic_type": ".trait", "array_type": ".element", "bounded_type": "^*",
		},
		Qualified:  map[string]syntax.Path{"scoped_identifier scoped_type_identifier": ".name", "field_expression": ".field"},
		Names:      "primitive_type",
		Builtins:   "Self",
		Closures:   "closure_expression",
		Decorators: "attribute_item",
		Generics:   ".type_parameters",
		Modifiers:  map[string]syntax.Flags{"pub": syntax.Exported, "async": syntax.Async, "unsafe": syntax.Unsafe},
		Marks: map[string]syntax.Flags{
			"test": syntax.Test, "bench": syntax.Test, "rstest": syntax.Test, "deprecated": syntax.Deprecated, "macro_export": syntax.Exported,
		},
		Adjust: adjustRust,
		Closer: "}",
		Blocks: rustBlocks(),
	}
}

// readImpl names a block after its type as written if that has no plain name, as (A, B) has not.
func readImpl(_ *syntax.Collector, _, item node, d *syntax.Candidate) bool {
	if d.Name.Empty() {
		d.Name = syntax.SpanOf(item)
	}
	return true
}

// noteQuotedItems asks for a parse of what a macro such as cfg_if! { ... } is given, if that seems to hold items.
func noteQuotedItems(c *syntax.Collector, _, tokens node, _ *syntax.Candidate) bool {
	for token := range tokens.Children() {
		switch c.TypeOf(token) {
		case "fn", "struct", "enum", "trait", "impl", "mod", "type", "const", "static", "union", "use", "if":
			if inside := syntax.SpanOf(tokens); inside.End-inside.Start > 2 {
				c.NoteQuoted(span{Start: inside.Start + 1, End: inside.End - 1})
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

func rustBlocks() *syntax.BlockRules {
	return &syntax.BlockRules{
		KindOf: func(header []byte) syntax.BlockKind {
			// Where a type's header has a "fn", that is among its parameters.
			if before, _, found := bytes.Cut(header, []byte(" fn ")); chars.HasPrefix(header, "fn ") || found && !bytes.ContainsAny(before, "<:") {
				return syntax.FunctionBody
			}
			return syntax.UnknownBlock
		},
		Defines: func(word []byte) bool {
			switch string(word) {
			case "fn", "pub", "struct", "enum", "union", "trait", "impl", "type", "mod", "const", "static", "extern", "macro_rules",
				"async":
				return true
			}
			return false
		},
		Mentions: []string{"unsafe fn ", "unsafe impl", "unsafe trait ", ")] "},
	}
}
