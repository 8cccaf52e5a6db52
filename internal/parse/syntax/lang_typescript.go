package syntax

import (
	"maps"

	"sindexer/internal/parse/symbol"
)

func typescriptRules() language {
	l := ecmaRules()
	l.definitions = append(l.definitions,
		rule{nodes: "abstract_class_declaration", kind: symbol.Class},
		rule{nodes: "interface_declaration", kind: symbol.Interface},
		rule{nodes: "type_alias_declaration", kind: symbol.Type},
		rule{nodes: "enum_declaration", kind: symbol.Enum},
		rule{nodes: "enum_body", kind: symbol.EnumMember, name: "*", list: true},
		rule{nodes: "internal_module module", kind: symbol.Module},
		rule{nodes: "function_signature", kind: symbol.Function, flags: declaration},
		rule{nodes: "abstract_method_signature", kind: symbol.Method},
		rule{nodes: "method_signature", kind: symbol.Method, in: member, refine: readMethodSignature},
		rule{nodes: "property_signature", kind: symbol.Property, in: member},
		rule{nodes: "public_field_definition", kind: symbol.Field, refine: readField},
		rule{
			nodes: "required_parameter optional_parameter", kind: symbol.Field, name: ".pattern",
			only: condition{when: "accessibility_modifier|'readonly'"},
		},
	)
	l.references = append(l.references,
		use{nodes: "import_require_clause", relation: symbol.Import, name: ".source"},
		use{nodes: "extends_clause", relation: symbol.Base, name: ".value"},
		use{nodes: "implements_clause extends_type_clause", relation: symbol.Base, name: "*"},
		use{nodes: "nested_type_identifier type_identifier", relation: symbol.TypeUse},
	)
	maps.Copy(l.wrapped, map[string]path{"generic_type enum_assignment": ".name", "non_null_expression": "^*"})
	maps.Copy(l.qualified, map[string]path{"nested_type_identifier": ".name", "nested_identifier": ".property"})
	maps.Copy(l.modifiers, map[string]flags{
		"abstract": abstract, "override": override, "private": private, "protected": restricted, "readonly": constant,
	})
	l.wrappers += " ambient_declaration"
	l.closures += " type_annotation type_arguments type_parameters" // the properties of an inline type define nothing
	l.mend = blankVariance
	l.generics = ".type_parameters"
	return l
}

func tsxRules() language {
	l := typescriptRules()
	l.references = append(l.references, jsxUse)
	return l
}

// readMethodSignature tells an overload in a class from a method of an interface.
func readMethodSignature(c *collector, n, item node, d *candidate) bool {
	if c.typeOf(n.Parent()) == "class_body" {
		d.flags |= declaration
	} else {
		d.flags |= abstract
	}
	return readMethod(c, n, item, d)
}

// blankVariance blanks the "in" and "out" of "interface A<in B, out C>".
func blankVariance(_ *mender, text []byte) {
	for i := uint32(0); i < size(text); i++ {
		if text[i] != '<' && text[i] != ',' {
			continue
		}
		for i = skipTrivia(text, i+1); ; i = skipSpace(text, i, size(text)) {
			modifier := text[i:skipWord(text, i, size(text))]
			rest := text[i+size(modifier):]
			isVariance := string(modifier) == "in" || string(modifier) == "out"
			if !isVariance || len(rest) < 2 || rest[0] != ' ' || !isWordByte(rest[1]) {
				break
			}
			blank(modifier)
		}
		i--
	}
}
