package lang

import (
	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/grammars/scanners"
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/parse/syntax"
)

var _ = register(&Language{
	Name: "kotlin", extensions: "kt kts", interpreters: "kotlin",
	Modules: jvmPackages,
	rules:   kotlinRules, resolution: kotlinResolution, scanner: scanners.Kotlin, forms: templateForms,
	Family: "java", Separator: ".", features: ImplicitReceiver | FolderPackages | ImportsItems,
})

func kotlinRules() syntax.Rules {
	const (
		members = "class_body|enum_class_body"
		bound   = "variable_declaration/^*|multi_variable_declaration/variable_declaration/^*"
	)
	return syntax.Rules{
		Definitions: []syntax.Rule{
			{Nodes: "class_declaration", Kind: symbol.Interface, Body: members, Only: syntax.Condition{When: "'interface'"}},
			{
				Nodes: "class_declaration", Kind: symbol.Enum, Body: members,
				Only: syntax.Condition{When: "modifiers/class_modifier/'enum'"},
			},
			{Nodes: "class_declaration", Kind: symbol.Class, Body: members},
			{Nodes: "object_declaration", Kind: symbol.Class, Body: members, Flags: syntax.Static},
			{Nodes: "companion_object", Kind: symbol.Class, Name: ".name|'companion'", Body: members, Flags: syntax.Static},
			{Nodes: "type_alias", Kind: symbol.Type, Name: "^.type"},
			{Nodes: "function_declaration", Kind: symbol.Function, Body: "function_body", Refine: readReceiver},
			{Nodes: "secondary_constructor", Kind: symbol.Constructor, Name: "'constructor'", Body: "block"},
			{Nodes: "property_declaration", Kind: symbol.Property, Name: bound, In: syntax.Member, Refine: readReceiver},
			{Nodes: "property_declaration", Kind: symbol.Variable, Name: bound, In: syntax.TopLevel, Refine: readReceiver},
			{Nodes: "class_parameter", Kind: symbol.Property, Name: "^identifier", Only: syntax.Condition{When: "'val'|'var'"}},
			{Nodes: "annotated_expression", Name: ".", Only: syntax.Condition{Test: annotatesDeclaration}, Refine: noteMisread},
			{Nodes: "enum_entry", Kind: symbol.EnumMember, Name: "^identifier"},
		},
		References: []syntax.Use{
			{Nodes: "import", Relation: symbol.Import, Name: "qualified_identifier|^identifier"},
			{Nodes: "call_expression", Relation: symbol.Call, Name: "^*"},
			{Nodes: "delegation_specifier", Relation: symbol.Base, Name: "*/user_type|user_type"},
			{Nodes: "user_type", Relation: symbol.TypeUse},
		},
		// The grammar takes "!f()" for a call of "!f".
		Wrapped:    map[string]syntax.Path{"nullable_type": "user_type", "unary_expression": ".argument"},
		Facts:      kotlinFacts(),
		Qualified:  map[string]syntax.Path{"navigation_expression user_type": "identifier"},
		Names:      "identifier",
		Closures:   "lambda_literal anonymous_function anonymous_initializer getter setter",
		Decorators: "annotation",
		Generics:   "type_parameters",
		Modifiers: map[string]syntax.Flags{
			"private": syntax.Private, "protected": syntax.Restricted, "internal": syntax.Restricted, "abstract": syntax.Abstract,
			"override": syntax.Override, "suspend": syntax.Async, "const": syntax.Static | syntax.Constant, "val": syntax.Constant,
			"expect": syntax.Declaration | syntax.Partial, "actual": syntax.Partial,
		},
		Marks:  jvmMarks(),
		Mend:   blankAnnotations,
		Public: true,
		Closer: "}",
	}
}

// readReceiver makes the T of "fun T.f()" the owner.
func readReceiver(c *syntax.Collector, n, _ node, d *syntax.Candidate) bool {
	for child := range n.Children() {
		if child.EndByte() > d.Name.Start {
			break
		}
		if t := c.TypeOf(child); t == "user_type" || t == "nullable_type" {
			d.Owner, _ = c.Resolve(child)
		}
	}
	return true
}

// annotatesDeclaration catches a declaration that the grammar has taken for an annotated expression. It reads the
// "(1)" of "@A(1) class B" as a statement, and the words of "@A open class B" or "@A private fun f() { }" as an infix call.
func annotatesDeclaration(text []byte, n node) bool {
	const mostWords = 8
	i, end := n.StartByte(), chars.Size(text)
	for i < end && text[i] == '@' {
		i = lex.SkipTrivia(text, kotlinAnnotationEnd(text, i))
	}
	for range mostWords {
		word := chars.WordAt(text, i, end)
		i = chars.SkipSpace(text, word.End, end)
		switch string(word.Of(text)) {
		case "class", "interface", "typealias", "val", "var":
			return true
		case "fun", "object": // Without a name they are expressions.
			return i < end && text[i] != '(' && text[i] != ':' && text[i] != '{'
		}
		if chars.LineEnd(text, word.End, i) < i {
			break
		}
	}
	return false
}

func kotlinAnnotationEnd(text []byte, i uint32) uint32 {
	for i++; i < chars.Size(text) && (chars.IsWordByte(text[i]) || text[i] == '.' || text[i] == ':'); {
		i++
	}
	if chars.HasPrefix(text[i:], "(") {
		return lex.SkipGroup(text, i)
	}
	return i
}

// blankAnnotations blanks the annotations that start a line.
func blankAnnotations(text []byte, attributes []span) []span {
	for i := chars.SkipSpace(text, 0, chars.Size(text)); i < chars.Size(text); i = chars.SkipSpace(text, i, chars.Size(text)) {
		if text[i] != '@' {
			i = chars.LineEnd(text, i, chars.Size(text))
			continue
		}
		annotation := span{Start: i, End: kotlinAnnotationEnd(text, i)}
		i = annotation.End
		chars.Blank(annotation.Of(text))
		attributes = append(attributes, annotation)
	}
	return attributes
}
