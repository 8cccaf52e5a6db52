package lang

import (
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/facts/draft"
	"sindexer/internal/parse/syntax"
)

func typescriptResolution() Resolution {
	rules := ecmaResolution()
	rules.Lookup &^= AnyArguments
	return rules
}

func typescriptFacts() syntax.FactRules {
	const parameters = "required_parameter optional_parameter"
	rules := ecmaFacts(".type", ".return_type")
	rules.Functions = append(rules.Functions,
		syntax.Function{
			Nodes:      "function_signature method_signature abstract_method_signature call_signature function_type",
			Parameters: ".parameters/*", Result: ".return_type",
		},
		syntax.Function{Nodes: "construct_signature constructor_type", Parameters: ".parameters/*", Result: ".type"},
	)
	rules.Parameters = []syntax.Parameter{
		{Nodes: parameters, Only: syntax.Condition{When: "this"}, Names: ".pattern", Type: ".type", Kind: syntax.Receiver},
		{Nodes: parameters, Only: syntax.Condition{When: "rest_pattern"}, Names: ".pattern", Type: ".type", Kind: syntax.RestList},
		{Nodes: parameters, Names: ".pattern", Type: ".type", Default: ".value|'?'"},
	}
	rules.Bindings = append(rules.Bindings,
		syntax.Binding{Nodes: "public_field_definition", Names: ".name", Type: ".type", Value: ".value", Kind: syntax.Describes},
		syntax.Binding{Nodes: "property_signature", Names: ".name", Type: ".type", Kind: syntax.Describes},
		syntax.Binding{Nodes: parameters, Names: ".pattern", Type: ".type", Value: ".value", Kind: syntax.Describes, Only: syntax.Condition{When: "accessibility_modifier|'readonly'"}},
		syntax.Binding{Nodes: "type_alias_declaration", Names: ".name", Type: ".value", Kind: syntax.Describes},
		syntax.Binding{Nodes: "type_parameter", Names: ".name", Type: ".constraint/*|.value/*", Kind: syntax.TypeParameters},
	)
	rules.Values = append([]syntax.Value{
		{Nodes: "new_expression", Op: facts.Instance, Of: ".constructor", With: ".type_arguments/*", Arguments: ".arguments/*"},
		{Nodes: "as_expression", Only: syntax.Condition{When: "'const'"}, Op: syntax.Same, Of: "^*"},
		{Nodes: "as_expression", Op: facts.Instance, Of: "*"},
		{Nodes: "satisfies_expression non_null_expression instantiation_expression", Op: syntax.Same, Of: "^*"},
		{Nodes: "type_annotation parenthesized_type readonly_type optional_type literal_type", Op: syntax.Same, Of: "^*"},
		{Nodes: "generic_type", Only: syntax.Condition{When: ".name", Is: "ReturnType InstanceType Awaited"}, Read: readDerivedType},
		{Nodes: "generic_type", Op: facts.Instance, Of: ".name", With: ".type_arguments/*"},
		{Nodes: "nested_type_identifier", Op: facts.Member, Of: ".module", Name: ".name"},
		{Nodes: "union_type intersection_type", Op: facts.Either, Of: "*"},
		{Nodes: "conditional_type", Read: func(r *syntax.Recorder, n node) draft.Expr {
			return r.Draft.Either(r.Type(r.Field(n, "consequence")), r.Type(r.Field(n, "alternative")))
		}},
		{Nodes: "array_type", Op: facts.Sequence, Of: "^*"},
		{Nodes: "tuple_type", Op: facts.Tuple, Of: "*"},
		{Nodes: "type_query", Op: syntax.Evaluated, Of: "^*"},
		{Nodes: "lookup_type", Read: readLookupType},
		{Nodes: "object_type", Read: readObjectType},
		{Nodes: "this_type", Read: func(r *syntax.Recorder, n node) draft.Expr {
			return r.Draft.At(n.StartByte(), facts.Expr{Op: facts.Self})
		}},
		{Nodes: "predefined_type", Only: syntax.Condition{When: ".", Is: "any unknown object"}, Op: facts.Unknown},
		{Nodes: "predefined_type", Only: syntax.Condition{When: ".", Is: "void never"}, Op: facts.Nothing},
		{Nodes: "predefined_type type_predicate_annotation", Op: facts.Builtin, Word: "String"},
	}, rules.Values...)
	rules.TypeIdentifiers = "type_identifier"
	rules.Statements["interface_declaration"] = describeCallSignature
	rules.Statements["object"] = implementByObject
	return rules
}

// implementByObject makes an object that has functions an implementer of the type that is written for it.
func implementByObject(r *syntax.Recorder, n node) {
	base := writtenTypeOf(r, n)
	if base.IsZero() {
		return
	}
	hasFunctions := false
	for member := range n.Children() {
		if lists("method_definition arrow_function function_expression", r.TypeOf(orElse(r.Field(member, "value"), member))) {
			hasFunctions = true
			r.LetOverride(orElse(r.Field(member, "name"), r.Field(member, "key")), base)
		}
	}
	if hasFunctions {
		r.InheritAnonymously(n.StartByte(), base)
	}
}

// writtenTypeOf returns the named type in the annotation, assertion or function's result that applies to a value.
func writtenTypeOf(r *syntax.Recorder, value node) (written node) {
	holder := value.Parent()
	if r.TypeOf(holder) == "parenthesized_expression" {
		holder = holder.Parent()
	}
	switch r.TypeOf(holder) {
	case "satisfies_expression", "as_expression":
		written = lastNamedChild(holder)
	case "variable_declarator", "public_field_definition":
		written = firstNamedChild(r.Field(holder, "type"))
	case "return_statement", "arrow_function":
		function := climbTo(holder, func(n node) bool { return !orElse(r.Field(n, "parameters"), r.Field(n, "parameter")).IsZero() })
		written = firstNamedChild(r.Field(function, "return_type"))
	}
	if string(r.TextOf(r.Field(written, "name"))) == "Promise" {
		written = firstNamedChild(r.Field(written, "type_arguments"))
	}
	if !lists("type_identifier nested_type_identifier generic_type", r.TypeOf(written)) {
		return node{}
	}
	return written
}

// readDerivedType reads ReturnType<F>, InstanceType<C> and Awaited<P>.
func readDerivedType(r *syntax.Recorder, n node) draft.Expr {
	argument := r.Type(firstNamedChild(r.Child(n, "type_arguments")))
	if string(r.TextOf(r.Field(n, "name"))) == "Awaited" {
		return r.Draft.Apply(facts.Await, argument)
	}
	return r.Draft.Add(facts.Expr{Op: facts.Call, A: argument, N: facts.AnyCount})
}

// readLookupType reads A["b"] and A[number].
func readLookupType(r *syntax.Recorder, n node) draft.Expr {
	of := r.Type(firstNamedChild(n))
	if key := r.Child(lastNamedChild(n), "string"); !key.IsZero() {
		return r.Draft.Member(of, r.NameOf(key))
	}
	return r.Draft.Apply(facts.Element, of)
}

func readObjectType(r *syntax.Recorder, n node) draft.Expr {
	var fields []draft.Expr
	for member := range n.Children() {
		switch name := r.Field(member, "name"); r.TypeOf(member) {
		case "property_signature":
			fields = append(fields, r.Draft.Field(r.NameOf(name), r.Defined(name, r.Type(r.Field(member, "type")))))
		case "method_signature":
			fields = append(fields, r.Draft.Field(r.NameOf(name), r.Defined(name, r.Value(member))))
		case "call_signature", "construct_signature":
			fields = append(fields, r.Draft.Field(facts.Invoked, r.Value(member)))
		case "index_signature":
			return r.Draft.Add(facts.Expr{Op: facts.Sequence, A: r.Type(r.Field(member, "type"))})
		}
	}
	return r.Draft.Object(fields)
}

// describeCallSignature lets a value of an interface be called.
func describeCallSignature(r *syntax.Recorder, n node) {
	body := r.Field(n, "body")
	if signature := orElse(r.Child(body, "call_signature"), r.Child(body, "construct_signature")); !signature.IsZero() {
		r.Draft.Bind(signature.StartByte(), facts.Binding{Name: facts.Invoked, Value: r.Value(signature)})
	}
}
