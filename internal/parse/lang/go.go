package lang

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/parse/syntax"
)

var _ = register(&Language{
	Name: "go", extensions: "go", aliases: "golang",
	Modules: Modules{Scheme: GoModules},
	rules:   goRules, resolution: goResolution,
	features:  FolderPackages | ImplicitInterfaces,
	generated: "go.sum .pb.go", testLine: `func Test[A-Z_]`,
	forms: func() []lex.Form { return lex.Slashes(lex.RawQuote("`", "`"), lex.Character()) },
})

func goRules() syntax.Rules {
	return syntax.Rules{
		Definitions: []syntax.Rule{
			{Nodes: "function_declaration", Kind: symbol.Function},
			{Nodes: "method_declaration", Kind: symbol.Method, Owner: ".receiver/parameter_declaration/.type"},
			{
				Nodes: "type_spec", Kind: symbol.Struct, Only: syntax.Condition{When: "struct_type"},
				Body: ".type/field_declaration_list",
			},
			{Nodes: "type_spec", Kind: symbol.Interface, Only: syntax.Condition{When: "interface_type"}, Body: ".type/'{'"},
			{Nodes: "type_spec type_alias", Kind: symbol.Type},
			{Nodes: "method_elem", Kind: symbol.Method, In: syntax.Member, Flags: syntax.Abstract},
			{Nodes: "field_declaration", Kind: symbol.Field, Name: "field_identifier", In: syntax.Member, Refine: unlessBlank},
			{Nodes: "const_spec", Kind: symbol.Constant, Name: "identifier", In: syntax.TopLevel, Refine: unlessBlank},
			{Nodes: "var_spec", Kind: symbol.Variable, Name: "identifier", In: syntax.TopLevel, Refine: unlessBlank},
		},
		References: []syntax.Use{
			{Nodes: "import_spec", Relation: symbol.Import, Name: ".path"},
			{Nodes: "call_expression", Relation: symbol.Call, Name: ".function"},
			{Nodes: "type_conversion_expression", Relation: symbol.Call, Name: "^generic_type"}, // or the call f[T](x)
			{Nodes: "composite_literal", Relation: symbol.Call, Name: ".type"},
			{Nodes: "field_declaration", Relation: symbol.Base, Name: ".type", Only: syntax.Condition{Unless: ".name"}},
			{Nodes: "interface_type", Relation: symbol.Base, Name: "type_elem/^*"},
			{Nodes: "qualified_type type_identifier", Relation: symbol.TypeUse},
		},
		Facts: goFacts(),
		Wrapped: map[string]syntax.Path{
			"pointer_type parenthesized_type": "*", "generic_type": ".type", "index_expression": ".operand",
		},
		Qualified: map[string]syntax.Path{"selector_expression": ".field", "qualified_type": ".name"},
		Builtins: "any bool byte comparable complex64 complex128 error float32 float64 int int8 int16 int32 int64 rune " +
			"string uint uint8 uint16 uint32 uint64 uintptr",
		Wrappers: "type_declaration const_declaration var_declaration",
		Closures: "func_literal",
		Generics: ".type_parameters",
		Adjust:   adjustGo,
		Closer:   "}",
		Blocks:   goBlocks(),
	}
}

func unlessBlank(c *syntax.Collector, _, item node, _ *syntax.Candidate) bool {
	return string(c.TextOf(item)) != "_"
}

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
	case chars.HasWordPrefix(name, "Test"), chars.HasWordPrefix(name, "Benchmark"), chars.HasWordPrefix(name, "Fuzz"):
		if bytes.Contains(signature, []byte("*testing.")) {
			d.Traits |= symbol.Test
		}
	case chars.HasWordPrefix(name, "Example") && chars.HasSuffix(signature, "()"):
		d.Traits |= symbol.Test
	}
}

func goBlocks() *syntax.BlockRules {
	return &syntax.BlockRules{
		KindOf: func(header []byte) syntax.BlockKind {
			if chars.HasSuffix(header, "struct") || chars.HasSuffix(header, "interface") {
				return syntax.UnknownBlock
			}
			return syntax.Statements
		},
		Defines: func(word []byte) bool { return string(word) == "type" },
	}
}
