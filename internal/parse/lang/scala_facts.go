package lang

import (
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/facts/draft"
	"sindexer/internal/parse/syntax"
)

func scalaResolution() Resolution {
	rules := javaResolution()
	rules.Lookup = ThroughReceiver | InNamespace | InOuterNamespaces | CallsByName | AnyArguments
	rules.Predeclared += " List Map Set Seq Vector Option Some None Left Right println"
	rules.Yields += " head getOrElse"
	return rules
}

func scalaFacts() syntax.FactRules {
	return syntax.FactRules{
		Blocks: "block indented_block case_clause for_expression",
		Functions: []syntax.Function{
			{Nodes: "function_definition function_declaration", Parameters: ".parameters/*", Result: ".return_type", Body: ".body", AnyArguments: true},
			{Nodes: "lambda_expression", Parameters: ".parameters/binding|.parameters"},
		},
		Parameters: []syntax.Parameter{{Nodes: "parameter binding", Names: ".name", Type: ".type"}},
		Bindings: []syntax.Binding{
			{Nodes: "val_definition var_definition", Names: ".pattern", Type: ".type", Value: ".value"},
			{Nodes: "val_declaration var_declaration class_parameter", Names: ".name", Type: ".type"},
			{Nodes: "case_clause", Names: ".pattern"},
			{Nodes: "enumerator", Names: "^*"},
			{Nodes: "type_definition", Names: ".name", Type: ".type", Kind: syntax.Describes},
			{Nodes: "type_parameters", Names: ".name", Kind: syntax.TypeParameters},
		},
		Patterns: []syntax.Pattern{
			{Nodes: "typed_pattern", Inner: ".pattern", Op: syntax.Same, Type: ".type"},
			{Nodes: "tuple_pattern identifiers", Inner: "*", Op: facts.Unknown},
			{Nodes: "case_class_pattern", Inner: ".pattern", Op: facts.Unknown},
			{Nodes: "identifier", Only: syntax.Condition{Test: isCapitalized, When: "../'case'"}, Op: facts.Unknown},
		},
		Values: []syntax.Value{
			{Nodes: "call_expression", Op: facts.Call, Of: ".function"},
			{Nodes: "instance_expression", Op: facts.Instance, Of: "^*"},
			{Nodes: "generic_type", Op: facts.Instance, Of: ".type", With: ".type_arguments/*"},
			{Nodes: "parenthesized_expression", Op: syntax.Same, Of: "^*"},
			{Nodes: "string", Op: facts.Builtin, Word: "String"},
		},
		Identifiers: "identifier", TypeIdentifiers: "type_identifier",
		Reads: "identifier field_expression",
		Statements: map[string]func(*syntax.Recorder, node){
			"import_declaration": importScala, "instance_expression": bindScalaInstance,
			"package_clause": func(r *syntax.Recorder, n node) {
				if r.Field(n, "body").IsZero() {
					declarePackage(r, n)
				}
			},
			"infix_expression": func(r *syntax.Recorder, n node) {
				method := r.Field(n, "operator")
				r.Mention(method, r.Draft.Member(r.Value(r.Field(n, "left")), r.NameOf(method)), facts.Calls)
			},
		},
		Words:      map[string]facts.Op{"this": facts.Self, "super": facts.Super},
		Namespaces: true, VisibleMembers: true,
	}
}

// importScala reads "import a.b, c.{d => e, _}". A path starts from what its first name means where it stands.
func importScala(r *syntax.Recorder, n node) {
	var path span
	var last node
	flush := func(selectors []node) {
		if path.Empty() {
			return
		}
		r.Draft.Import(path.Start, facts.Import{Path: string(path.Of(r.Source))})
		from := r.Draft.Path(0, path, draft.AsValue)
		if path = (span{}); len(selectors) == 0 {
			r.Mention(last, from, facts.Imports)
			r.ImportAs(last, from, false)
		}
		for _, selector := range selectors {
			if name := orElse(r.Field(selector, "name"), selector); r.TypeOf(selector) == "namespace_wildcard" {
				r.ImportAll(n, from, false)
			} else {
				r.ImportAs(orElse(r.Field(selector, "alias"), name), r.Item(from, name), false)
			}
		}
	}
	for part := range n.Children() {
		switch r.TypeOf(part) {
		case "identifier", "operator_identifier":
			if last = part; path.Empty() {
				path.Start = part.StartByte()
			}
			path.End = part.EndByte()
		case "namespace_selectors":
			flush(namedChildren(part))
		case "namespace_wildcard", "as_renamed_identifier":
			flush([]node{part})
		case ",":
			flush(nil)
		}
	}
	flush(nil)
	r.TakeAll(n)
}

// bindScalaInstance reads "new A with B { }".
func bindScalaInstance(r *syntax.Recorder, n node) {
	body, bases := r.Child(n, "template_body"), []node{firstNamedChild(n)}
	if r.TypeOf(bases[0]) == "compound_type" {
		bases = namedChildren(bases[0])
	} else if body.IsZero() {
		return
	}
	r.AnonymousClass(n, body, bases...)
	r.EnterBlock(n)
}
