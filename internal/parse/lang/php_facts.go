package lang

import (
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/facts/draft"
	"sindexer/internal/parse/syntax"
)

func phpResolution() Resolution { return Resolution{Lookup: InNamespace | AnyArguments} }

func phpFacts() syntax.FactRules {
	const arguments = ".arguments/*"
	return syntax.FactRules{
		Branches: "compound_statement",
		Functions: []syntax.Function{{
			Nodes: "function_definition method_declaration anonymous_function arrow_function", Parameters: ".parameters/*",
			Result: ".return_type", AnyArguments: true,
		}},
		Parameters: []syntax.Parameter{
			{Nodes: "simple_parameter property_promotion_parameter", Names: ".name", Type: ".type"},
			{Nodes: "variadic_parameter", Names: ".name", Type: ".type", Kind: syntax.Rest},
		},
		Bindings: []syntax.Binding{
			{Nodes: "assignment_expression", Names: ".left", Value: ".right", Kind: syntax.InFunction},
			{Nodes: "catch_clause", Names: ".name", Type: ".type/*", Within: ".body"},
			{Nodes: "property_declaration", Names: "property_element", Type: ".type", Kind: syntax.Describes},
			{Nodes: "property_promotion_parameter", Names: ".name", Type: ".type", Kind: syntax.Describes},
		},
		Patterns: []syntax.Pattern{{Nodes: "variable_name", Inner: "^*", Op: syntax.Same}},
		Values: []syntax.Value{
			{Nodes: "function_call_expression", Op: facts.Call, Of: ".function", Arguments: arguments},
			{Nodes: "member_call_expression nullsafe_member_call_expression", Op: facts.Call, Of: ".object", Name: ".name", Arguments: arguments},
			{Nodes: "scoped_call_expression", Op: facts.Call, Of: ".scope", Name: ".name", Arguments: arguments, Static: true},
			{Nodes: "member_access_expression nullsafe_member_access_expression", Op: facts.Member, Of: ".object", Name: ".name"},
			{Nodes: "object_creation_expression", Op: facts.Instance, Of: "name|qualified_name"},
			{Nodes: "variable_name", Op: syntax.Evaluated, Of: "^*"},
			{Nodes: "qualified_name", Read: readPHPName},
			{Nodes: "named_type optional_type parenthesized_expression", Op: syntax.Same, Of: "^*"},
			{Nodes: "union_type intersection_type", Op: facts.Either, Of: "*"},
			{Nodes: "null", Op: facts.Nothing},
		},
		Identifiers: "name relative_scope",
		Returns:     map[string]syntax.Path{"return_statement": "^*"},
		Statements: map[string]func(*syntax.Recorder, node){
			"namespace_use_declaration": usePHPNames,
			"anonymous_class": func(r *syntax.Recorder, n node) {
				bases := append(namedChildren(r.Child(n, "base_clause")), namedChildren(r.Child(n, "class_interface_clause"))...)
				r.AnonymousClass(n, r.Field(n, "body"), bases...)
			},
			"namespace_definition": func(r *syntax.Recorder, n node) {
				if r.Field(n, "body").IsZero() {
					r.Draft.SetPackage(r.Draft.Namespaces(0, syntax.SpanOf(r.Field(n, "name"))))
				}
			},
		},
		Words:      map[string]facts.Op{"this self static": facts.Self, "parent": facts.Super},
		Namespaces: true, SeparateCalls: true,
	}
}

// readPHPName reads A\B, which starts from the outermost namespace if a backslash leads it.
func readPHPName(r *syntax.Recorder, n node) draft.Expr {
	var from draft.Expr
	if r.Source[n.StartByte()] == '\\' {
		from = r.Draft.Root()
	}
	name := r.Draft.Path(from, syntax.SpanOf(n), draft.AsType)
	if kind := r.TypeOf(n.Parent()); kind == "function_call_expression" {
		return name
	}
	return r.Draft.Apply(facts.Instance, name)
}

func usePHPNames(r *syntax.Recorder, n node) {
	from, clauses := r.Draft.Root(), n
	prefix := r.Child(n, "namespace_name")
	if !prefix.IsZero() {
		from, clauses = r.Draft.Path(from, syntax.SpanOf(prefix), draft.AsType), r.Field(n, "body")
	}
	for _, clause := range namedChildren(clauses) {
		path := firstNamedChild(clause)
		if r.TypeOf(clause) != "namespace_use_clause" || path.IsZero() {
			continue
		}
		if prefix.IsZero() {
			r.Module(path)
		} else {
			r.Draft.Import(path.StartByte(), facts.Import{Path: string(r.TextOf(prefix)) + `\` + string(r.TextOf(path))})
		}
		value := r.Draft.Path(from, syntax.SpanOf(path), draft.AsType)
		r.Mention(path, value, facts.Imports)
		r.ImportAs(orElse(r.Field(clause, "alias"), orElse(lastNamedChild(path), path)), value, false)
	}
}
