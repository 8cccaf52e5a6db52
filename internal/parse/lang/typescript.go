package lang

import (
	"maps"

	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/grammars/scanners"
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/parse/syntax"
)

var _ = register(&Language{
	Name: "typescript", label: "typescript", labelled: "ts", extensions: "mts cts", interpreters: "deno ts-node tsx",
	Modules: nodeModules,
	rules:   typescriptRules, resolution: typescriptResolution, scanner: scanners.TypeScript, forms: scriptForms,
	Family: "javascript", indexFiles: "index",
})

var _ = register(&Language{
	Name: "tsx", extensions: "tsx", partOf: "typescript",
	Modules: nodeModules,
	rules:   tsxRules, resolution: typescriptResolution, scanner: scanners.TypeScript, forms: scriptForms,
	Family: "javascript", indexFiles: "index",
})

func typescriptRules() syntax.Rules {
	l := ecmaRules()
	l.Facts = typescriptFacts()
	l.Definitions = append(l.Definitions,
		syntax.Rule{Nodes: "abstract_class_declaration", Kind: symbol.Class},
		syntax.Rule{Nodes: "interface_declaration", Kind: symbol.Interface},
		syntax.Rule{Nodes: "type_alias_declaration", Kind: symbol.Type},
		syntax.Rule{Nodes: "enum_declaration", Kind: symbol.Enum},
		syntax.Rule{Nodes: "enum_body", Kind: symbol.EnumMember, Name: "*", List: true},
		syntax.Rule{Nodes: "internal_module module", Kind: symbol.Module},
		syntax.Rule{Nodes: "function_signature", Kind: symbol.Function, Flags: syntax.Declaration},
		syntax.Rule{Nodes: "abstract_method_signature", Kind: symbol.Method},
		syntax.Rule{Nodes: "method_signature", Kind: symbol.Method, In: syntax.Member, Refine: readMethodSignature},
		syntax.Rule{Nodes: "property_signature", Kind: symbol.Property, In: syntax.Member},
		syntax.Rule{Nodes: "public_field_definition", Kind: symbol.Field, Refine: readField},
		syntax.Rule{
			Nodes: "required_parameter optional_parameter", Kind: symbol.Field, Name: ".pattern",
			Only: syntax.Condition{When: "accessibility_modifier|'readonly'"},
		},
	)
	l.References = append(l.References,
		syntax.Use{Nodes: "import_require_clause", Relation: symbol.Import, Name: ".source"},
		syntax.Use{Nodes: "extends_clause", Relation: symbol.Base, Name: ".value"},
		syntax.Use{Nodes: "implements_clause extends_type_clause", Relation: symbol.Base, Name: "*"},
		syntax.Use{Nodes: "nested_type_identifier type_identifier", Relation: symbol.TypeUse},
	)
	maps.Copy(l.Wrapped, map[string]syntax.Path{"generic_type enum_assignment": ".name", "non_null_expression": "^*"})
	maps.Copy(l.Qualified, map[string]syntax.Path{"nested_type_identifier": ".name", "nested_identifier": ".property"})
	maps.Copy(l.Modifiers, map[string]syntax.Flags{
		"abstract": syntax.Abstract, "override": syntax.Override, "private": syntax.Private, "protected": syntax.Restricted, "readonly": syntax.Constant,
	})
	l.Wrappers += " ambient_declaration"
	l.Closures += " type_annotation type_arguments type_parameters" // the properties of an inline type define nothing
	l.Mend = blankVariance
	l.Generics = ".type_parameters"
	return l
}

func tsxRules() syntax.Rules {
	l := typescriptRules()
	l.References = append(l.References, jsxUse)
	return l
}

// readMethodSignature tells an overload in a class from a method of an interface.
func readMethodSignature(c *syntax.Collector, n, item node, d *syntax.Candidate) bool {
	if c.TypeOf(n.Parent()) == "class_body" {
		d.Flags |= syntax.Declaration
	} else {
		d.Flags |= syntax.Abstract
	}
	return readMethod(c, n, item, d)
}

// blankVariance blanks the "in" and "out" of "interface A<in B, out C>".
func blankVariance(text []byte, attributes []span) []span {
	for i := uint32(0); i < chars.Size(text); i++ {
		if text[i] != '<' && text[i] != ',' {
			continue
		}
		for i = lex.SkipTrivia(text, i+1); ; i = chars.SkipSpace(text, i, chars.Size(text)) {
			modifier := text[i:chars.SkipWord(text, i, chars.Size(text))]
			rest := text[i+chars.Size(modifier):]
			isVariance := string(modifier) == "in" || string(modifier) == "out"
			if !isVariance || len(rest) < 2 || rest[0] != ' ' || !chars.IsWordByte(rest[1]) {
				break
			}
			chars.Blank(modifier)
		}
		i--
	}
	return attributes
}
