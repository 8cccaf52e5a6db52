package lang

import (
	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/parse/syntax"
)

var _ = register(&Language{
	Name: "java", extensions: "java",
	Modules: jvmPackages,
	rules:   javaRules, resolution: javaResolution, forms: textBlockForms,
	Separator: ".", features: ImplicitReceiver | FolderPackages | ImportsItems,
	testLine: `@(?:Parameterized)?Test\b`,
})

func javaRules() syntax.Rules {
	return syntax.Rules{
		Definitions: []syntax.Rule{
			{Nodes: "class_declaration record_declaration", Kind: symbol.Class},
			{Nodes: "interface_declaration annotation_type_declaration", Kind: symbol.Interface},
			{Nodes: "enum_declaration", Kind: symbol.Enum},
			{Nodes: "module_declaration", Kind: symbol.Module},
			{Nodes: "method_declaration", Kind: symbol.Method, Only: syntax.Condition{When: ".body"}},
			{Nodes: "method_declaration annotation_type_element_declaration", Kind: symbol.Method, Flags: syntax.Abstract},
			{Nodes: "constructor_declaration compact_constructor_declaration", Kind: symbol.Constructor},
			{Nodes: "field_declaration", Kind: symbol.Field, Name: ".declarator", In: syntax.Member},
			{Nodes: "constant_declaration", Kind: symbol.Constant, Name: ".declarator"},
			{Nodes: "formal_parameter", Kind: symbol.Field, In: syntax.Member, Flags: syntax.Exported}, // of a record
			{Nodes: "enum_constant", Kind: symbol.EnumMember},
		},
		References: []syntax.Use{
			{Nodes: "import_declaration", Relation: symbol.Import, Name: "scoped_identifier|identifier"},
			{Nodes: "method_invocation method_reference", Relation: symbol.Call},
			{Nodes: "object_creation_expression", Relation: symbol.Call, Name: ".type"},
			{Nodes: "superclass super_interfaces extends_interfaces", Relation: symbol.Base, Name: "type_list/*|*"},
			{Nodes: "annotation marker_annotation", Relation: symbol.TypeUse, Name: ".name"},
			{Nodes: "scoped_type_identifier type_identifier", Relation: symbol.TypeUse, Capitalized: true},
		},
		Facts:   javaFacts(),
		Wrapped: map[string]syntax.Path{"variable_declarator": ".name", "generic_type": "^*"},
		Qualified: map[string]syntax.Path{
			"method_invocation scoped_identifier": ".name", "scoped_type_identifier method_reference": "*",
		},
		Builtins:   "var",
		Closures:   "lambda_expression static_initializer catch_clause",
		Decorators: "annotation marker_annotation",
		Generics:   ".type_parameters",
		Modifiers: map[string]syntax.Flags{
			"public": syntax.Exported, "private": syntax.Private, "protected": syntax.Restricted, "static": syntax.Static, "abstract": syntax.Abstract,
			"final": syntax.Constant,
		},
		Marks:  jvmMarks(),
		Closer: "}",
		Blocks: javaBlocks(),
	}
}

// jvmMarks returns the annotations that Java, Kotlin and Scala share.
func jvmMarks() map[string]syntax.Flags {
	return map[string]syntax.Flags{
		"Override": syntax.Override, "Deprecated": syntax.Deprecated, "deprecated": syntax.Deprecated, "JvmStatic": syntax.Static,
		"Test": syntax.Test, "ParameterizedTest": syntax.Test, "RepeatedTest": syntax.Test, "TestFactory": syntax.Test,
	}
}

func javaBlocks() *syntax.BlockRules {
	isTypeWord := func(word []byte) bool {
		switch string(word) {
		case "class", "interface", "enum", "record", "module", "new":
			return true
		}
		return false
	}
	return &syntax.BlockRules{
		KindOf: func(header []byte) syntax.BlockKind {
			if chars.HasPrefix(header, "throws ") {
				return syntax.FunctionBody
			}
			return kindByPunctuation(header, isTypeWord)
		},
		Defines: func(word []byte) bool {
			switch string(word) {
			case "class", "interface", "enum", "abstract", "private", "public":
				return true
			}
			return false
		},
	}
}
