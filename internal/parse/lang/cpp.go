package lang

import (
	"bytes"
	"maps"

	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/grammars/scanners"
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/parse/syntax"
)

var _ = register(&Language{
	Name: "cpp", label: "cpp", labelled: "cpp cc cxx hpp",
	Modules:    includedHeaders,
	extensions: "hh hxx c++ h++ ipp tpp inl ixx cppm cu cuh ino", aliases: "c++ cplusplus",
	rules: cppRules, resolution: cppResolution, scanner: scanners.CPP,
	Family: "c", features: GlobalNames | ImplicitReceiver,
	testPrefixed: "cc cpp cxx", generated: ".pb.cc .pb.h", testLine: `TEST(?:_[FP]|_CASE)?\(`,
	forms: cForms,
})

func cppRules() syntax.Rules {
	l := cRules()
	l.Definitions = append(l.Definitions,
		tagRule("class_specifier", symbol.Class),
		syntax.Rule{Nodes: "namespace_definition", Kind: symbol.Module},
		syntax.Rule{Nodes: "alias_declaration concept_definition", Kind: symbol.Type},
	)
	l.References = append(l.References,
		syntax.Use{Nodes: "new_expression", Relation: symbol.Call, Name: ".type"},
		syntax.Use{Nodes: "base_class_clause", Relation: symbol.Base, Name: "*"},
		syntax.Use{
			Nodes: "qualified_identifier", Relation: symbol.TypeUse,
			Only: syntax.Condition{When: "type_identifier|template_type"},
		},
	)
	maps.Copy(l.Wrapped, map[string]syntax.Path{
		"reference_declarator":                            "*",
		"template_type template_function template_method": ".name",
		"dependent_name":                                  "*",
	})
	maps.Copy(l.Qualified, map[string]syntax.Path{"qualified_identifier": ".name", "nested_namespace_specifier": "*"})
	maps.Copy(l.Modifiers, map[string]syntax.Flags{"template": syntax.Generic, "override": syntax.Override, "friend": syntax.Exported})
	l.Names = "operator_name destructor_name operator_cast"
	l.Wrappers = "template_declaration friend_declaration"
	l.Decorators = "attribute_declaration"
	l.Marks = map[string]syntax.Flags{"deprecated": syntax.Deprecated}
	l.Yields = "co_yield_statement"
	l.Transparent += " namespace_definition"
	l.Facts = cppFacts()
	l.Adjust, l.AccessLabel = adjustCPP, lastAccessLabel
	return l
}

// lastAccessLabel finds "private:" and its like, and Qt's "public slots:".
func lastAccessLabel(text []byte) (visibility syntax.Flags, found bool) {
	for i, end := lex.SkipTrivia(text, 0), chars.Size(text); i < end; i = lex.SkipToken(text, i) {
		switch word := chars.WordAt(text, i, end); string(word.Of(text)) {
		case "public", "protected", "private":
			rest := text[lex.SkipTrivia(text, chars.WordAt(text, word.End, end).End):]
			if chars.HasPrefix(rest, ":") && !chars.HasPrefix(rest, "::") {
				visibility, found = accessOf(word.Of(text)), true
			}
		}
	}
	return visibility, found
}

// nameOperatorCast cuts the parameters from a name such as "operator bool() const".
// The grammar may also take the "A::operator" of "A::operator bool()" for a return type.
func nameOperatorCast(c *syntax.Collector, n node, d *syntax.Candidate) {
	const misread = "::operator "
	if chars.HasSuffix(c.Source[:d.Name.Start], misread) {
		if returned := c.Field(n, "type"); !returned.IsZero() && returned.EndByte()+1 == d.Name.Start {
			owner := span{Start: returned.StartByte(), End: d.Name.Start - uint32(len(misread))}
			d.Owner = syntax.WithoutTypeArguments(c.Source, owner)
			d.Name.Start -= uint32(len("operator "))
		}
	}
	if name := d.Name.Of(c.Source); chars.HasPrefix(name, "operator ") {
		if i := bytes.IndexByte(name, '('); i > len("operator ") {
			d.Name.End = chars.TrimSpace(c.Source, d.Name.Start, d.Name.Start+uint32(i))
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
