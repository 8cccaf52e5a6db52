package syntax

import (
	"bytes"
	"maps"

	"sindexer/internal/parse/symbol"
)

func cppRules() language {
	l := cRules()
	l.definitions = append(l.definitions,
		tagRule("class_specifier", symbol.Class),
		rule{nodes: "namespace_definition", kind: symbol.Module},
		rule{nodes: "alias_declaration concept_definition", kind: symbol.Type},
		rule{nodes: "access_specifier", name: ".", in: member, refine: readAccessLabel},
	)
	l.references = append(l.references,
		use{nodes: "new_expression", relation: symbol.Call, name: ".type"},
		use{nodes: "base_class_clause", relation: symbol.Base, name: "*"},
		use{
			nodes: "qualified_identifier", relation: symbol.TypeUse,
			only: condition{when: "type_identifier|template_type"},
		},
	)
	maps.Copy(l.wrapped, map[string]path{
		"reference_declarator":                            "*",
		"template_type template_function template_method": ".name",
		"dependent_name":                                  "*",
	})
	maps.Copy(l.qualified, map[string]path{"qualified_identifier": ".name", "nested_namespace_specifier": "*"})
	maps.Copy(l.modifiers, map[string]flags{"template": generic, "override": override, "friend": exported})
	l.names = "operator_name destructor_name operator_cast"
	l.wrappers = "template_declaration friend_declaration"
	l.decorators = "attribute_declaration"
	l.marks = map[string]flags{"deprecated": deprecated}
	l.yields = "co_yield_statement"
	l.transparent += " namespace_definition"
	l.adjust = adjustCPP
	return l
}

// readAccessLabel applies "private:" and its like to the members that follow. It defines nothing.
func readAccessLabel(c *collector, n, _ node, _ *candidate) bool {
	if c.typeOf(n.Parent()) != "base_class_clause" {
		c.scope().access = accessOf(c.textOf(n))
	}
	return false
}

func accessOf(word []byte) flags {
	switch string(word) {
	case "private", "private_class_method":
		return private
	case "protected":
		return restricted
	}
	return 0
}

// nameOperatorCast cuts the parameters from a name such as "operator bool() const".
// The grammar may also take the "A::operator" of "A::operator bool()" for a return type.
func nameOperatorCast(c *collector, n node, d *candidate) {
	const misread = "::operator "
	if hasSuffix(c.source[:d.Name.Start], misread) {
		if returned := c.field(n, "type"); !returned.IsZero() && returned.EndByte()+1 == d.Name.Start {
			owner := span{Start: returned.StartByte(), End: d.Name.Start - uint32(len(misread))}
			d.Owner = withoutTypeArguments(c.source, owner)
			d.Name.Start -= uint32(len("operator "))
		}
	}
	if name := d.Name.Of(c.source); hasPrefix(name, "operator ") {
		if i := bytes.IndexByte(name, '('); i > len("operator ") {
			d.Name.End = trimSpace(c.source, d.Name.Start, d.Name.Start+uint32(i))
		}
	}
}

func adjustCPP(text []byte, d, parent *symbol.Definition) {
	adjustC(text, d, parent)
	if !d.Kind.IsCallable() || d.Traits&symbol.Test != 0 {
		return
	}
	name, owner := d.Name.Of(text), d.Owner.Of(text)
	if len(owner) > 0 {
		d.Kind = symbol.Method
		owner = owner[bytes.LastIndexByte(owner, ':')+1:]
	} else if d.Kind == symbol.Method {
		owner = parent.Name.Of(text)
	}
	if bytes.Equal(name, owner) {
		d.Kind = symbol.Constructor
	}
}
