package lang

import (
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/facts/draft"
	"sindexer/internal/parse/syntax"
)

func kotlinResolution() Resolution {
	rules := javaResolution()
	rules.Lookup = ThroughReceiver | InNamespace | ImportedExtensions
	rules.Predeclared += " listOf mapOf setOf mutableListOf require check error println lazy run with"
	rules.Keeps += " apply also takeIf"
	rules.Forwards = "Companion companion"
	return rules
}

func kotlinFacts() syntax.FactRules {
	const types = "user_type|nullable_type"
	return syntax.FactRules{
		Blocks: "block for_statement catch_block when_entry getter setter", Sequential: true,
		Functions: []syntax.Function{
			{
				Nodes: "function_declaration secondary_constructor anonymous_function", Parameters: "function_value_parameters/parameter",
				Body: "function_body/^*", AnyArguments: true,
			},
			{Nodes: "lambda_literal", Parameters: "lambda_parameters/*"},
		},
		Parameters: []syntax.Parameter{{Nodes: "parameter variable_declaration", Names: "^identifier", Type: types}},
		Bindings: []syntax.Binding{
			{Nodes: "property_declaration", Names: "variable_declaration/^*", Type: "variable_declaration/user_type|variable_declaration/nullable_type", Value: "call_expression|navigation_expression|identifier|as_expression|unary_expression"},
			{Nodes: "multi_variable_declaration", Names: "variable_declaration/^*"},
			{Nodes: "class_parameter catch_block", Names: "^identifier", Type: types},
			{Nodes: "for_statement", Names: "variable_declaration/^*", Value: "identifier|navigation_expression|call_expression", Through: facts.Each},
			{Nodes: "type_parameter", Names: "^identifier", Type: types, Kind: syntax.TypeParameters},
		},
		Values: []syntax.Value{
			{Nodes: "call_expression", Only: syntax.Condition{When: "call_expression"}, Op: syntax.Same, Of: "^*"},
			{Nodes: "call_expression", Op: facts.Call, Of: "^*"},
			{Nodes: "user_type", Read: func(r *syntax.Recorder, n node) draft.Expr {
				var arguments []draft.Expr
				for _, argument := range namedChildren(r.Child(n, "type_arguments")) {
					arguments = append(arguments, r.Type(lastNamedChild(argument)))
				}
				return r.Draft.Add(facts.Expr{Op: facts.Instance, A: r.Draft.Path(0, syntax.SpanOf(n), draft.AsType), B: r.Draft.List(arguments...)})
			}},
			{Nodes: "as_expression", Op: facts.Instance, Of: ".right"},
			{Nodes: "parenthesized_expression unary_expression", Op: syntax.Same, Of: "^*"},
			{Nodes: "string_literal", Op: facts.Builtin, Word: "String"},
		},
		Identifiers: "identifier this_expression super_expression",
		Reads:       "identifier navigation_expression",
		Statements: map[string]func(*syntax.Recorder, node){
			"package_header": declarePackage, "import": importKotlin, "function_declaration": describeKotlinResult,
			"object_literal": bindKotlinObject, "enum_entry": bindEnumBody,
			"lambda_literal": func(r *syntax.Recorder, n node) { r.BindWithin(facts.Named("it"), 0, syntax.SpanOf(n)) },
		},
		Words:         map[string]facts.Op{"this": facts.Self, "super": facts.Super},
		SeparateCalls: true, VisibleMembers: true,
	}
}

// describeKotlinResult reads a function's result, which only its place tells from the type of its receiver.
func describeKotlinResult(r *syntax.Recorder, n node) {
	name := r.Field(n, "name")
	for child := range n.Children() {
		if kind := r.TypeOf(child); child.StartByte() > name.StartByte() && (kind == "user_type" || kind == "nullable_type") {
			function := r.Draft.Expr(r.Value(n))
			function.A = r.Type(child)
			r.Draft.Describe(name.StartByte(), r.Draft.Add(function), 0)
		}
	}
}

// bindKotlinObject reads "object : A(), B { }".
func bindKotlinObject(r *syntax.Recorder, n node) {
	var bases []node
	for _, specifier := range namedChildren(r.Child(n, "delegation_specifiers")) {
		bases = append(bases, orElse(r.Child(specifier, "user_type"), r.Child(firstNamedChild(specifier), "user_type")))
	}
	r.AnonymousClass(n, r.Child(n, "class_body"), bases...)
	r.EnterBlock(n)
}

func importKotlin(r *syntax.Recorder, n node) {
	path, alias := firstNamedChild(n), lastNamedChild(n)
	r.Module(path)
	value := r.Draft.Path(r.Draft.Root(), syntax.SpanOf(path), draft.AsType)
	if alias == path {
		alias = orElse(lastNamedChild(path), path)
	}
	if r.Child(n, "*").IsZero() {
		r.Mention(lastNamedChild(path), value, facts.Imports)
		r.ImportAs(alias, value, false)
	} else {
		r.ImportAll(n, value, false)
	}
	r.TakeAll(n)
}
