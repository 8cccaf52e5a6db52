package lang

import (
	"cmp"

	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/facts/draft"
	"sindexer/internal/parse/syntax"
)

func csharpResolution() Resolution {
	return Resolution{
		Lookup:      ThroughReceiver | InNamespace | InOuterNamespaces | Overloads | TypedCalls | ExtensionMethods,
		Predeclared: "Array Assert Console Convert Debug Enum Math String",
		Common: "Add AddRange Any Append Clear Close CompareTo Contains ContainsKey CopyTo Count Dispose Equals Flush GetEnumerator " +
			"GetHashCode GetType IndexOf Insert MoveNext Read Remove RemoveAt Replace Substring ToString Trim TryGetValue Write",
		Sequences: "IEnumerable ICollection IList IReadOnlyCollection IReadOnlyList", Top: "object Object",
		Transparent: "Expression",
		Makes:       "CreateInstance Deserialize GetService GetRequiredService GetComponent AddComponent", Gathers: "Cast OfType GetServices GetComponents",
		Futures: "Task ValueTask",
		Maps:    "Dictionary IDictionary IReadOnlyDictionary ConcurrentDictionary SortedDictionary Func",
		Keeps:   "Where OrderBy OrderByDescending ThenBy Skip Take Distinct ToList ToArray ConfigureAwait",
		Yields:  "First FirstOrDefault Last LastOrDefault Single SingleOrDefault ElementAt Peek Pop Dequeue", Converts: "Select",
		Visits: "Where Any All First FirstOrDefault Single SingleOrDefault OrderBy ForEach", Flattens: "SelectMany",
	}
}

func csharpFacts() syntax.FactRules {
	const arguments, valueTypes = ".arguments/*", "bool byte char decimal double float int long sbyte short uint ulong ushort"
	return syntax.FactRules{
		Blocks: "block for_statement foreach_statement using_statement catch_clause switch_body switch_expression_arm accessor_declaration " +
			"arrow_expression_clause",
		Sequential: true,
		Functions: []syntax.Function{
			{Nodes: "method_declaration", Parameters: ".parameters/parameter", Result: ".returns", Rest: ".parameters/.name", RestType: ".parameters/.type"},
			{
				Nodes:      "constructor_declaration local_function_statement operator_declaration conversion_operator_declaration anonymous_method_expression",
				Parameters: ".parameters/parameter", Result: ".type", Rest: ".parameters/.name", RestType: ".parameters/.type",
			},
			{Nodes: "lambda_expression", Parameters: ".parameters/parameter|implicit_parameter", Body: ".body"},
		},
		Parameters: []syntax.Parameter{
			{Nodes: "parameter", Only: syntax.Condition{Test: isThisParameter}, Names: ".name", Type: ".type", Kind: syntax.Receiver},
			{Nodes: "parameter", Names: ".name", Type: ".type", Default: "'='"},
		},
		Bindings: []syntax.Binding{
			{Nodes: "variable_declaration", Names: "variable_declarator", Type: ".type"},
			{Nodes: "parameter_list", Names: ".name", Type: ".type"},
			{Nodes: "property_declaration event_declaration parameter", Names: ".name", Type: ".type", Kind: syntax.Describes},
			{Nodes: "indexer_declaration", Names: "'this'", Type: ".type", Kind: syntax.Describes},
			{Nodes: "foreach_statement", Names: ".left", Type: ".type", Value: ".right", Through: facts.Each},
			{Nodes: "declaration_expression declaration_pattern recursive_pattern catch_declaration", Names: ".name", Type: ".type"},
			{Nodes: "type_parameter", Names: ".name", Kind: syntax.TypeParameters},
		},
		Patterns: []syntax.Pattern{
			{Nodes: "variable_declarator", Only: syntax.Condition{When: "../implicit_type"}, Inner: "^*", Op: syntax.Same, Value: "*"},
			{Nodes: "variable_declarator", Inner: "^*", Op: syntax.Same},
			{Nodes: "tuple_pattern", Inner: "*", Op: facts.Part},
		},
		Values: []syntax.Value{
			{Nodes: "invocation_expression", Op: facts.Call, Of: ".function", Arguments: arguments},
			{Nodes: "object_creation_expression", Op: facts.Instance, Of: ".type", Arguments: arguments},
			{Nodes: "initializer_expression", Only: syntax.Condition{When: "../.type"}, Op: facts.Call, Of: "..", Word: "Add", Arguments: "*"},
			{Nodes: "member_access_expression", Op: facts.Member, Of: ".expression", Name: ".name"},
			{Nodes: "qualified_name", Op: facts.Member, Of: ".qualifier", Name: ".name"},
			{Nodes: "cast_expression array_creation_expression", Op: facts.Instance, Of: ".type"},
			{Nodes: "as_expression", Op: facts.Instance, Of: ".right"},
			{Nodes: "array_type", Op: facts.Sequence, Of: ".type"},
			{Nodes: "element_access_expression", Op: facts.Element, Of: ".expression"},
			{Nodes: "argument", Only: syntax.Condition{When: ".name"}, Op: facts.Unknown}, // Its place says nothing.
			{Nodes: "declaration_expression default_expression", Op: facts.Instance, Of: ".type"},
			{Nodes: "typeof_expression", Op: facts.Builtin, Word: "Type"},
			{Nodes: "boolean_literal", Op: facts.Builtin, Word: "bool"},
			{Nodes: "character_literal", Op: facts.Builtin, Word: "char"},
			{Nodes: "assignment_expression", Op: syntax.Same, Of: ".left"},
			{Nodes: "with_expression", Op: syntax.Same, Of: "^*"},
			{Nodes: "tuple_expression", Op: facts.Tuple, Of: "*"},
			{Nodes: "tuple_type", Op: facts.Tuple, Of: "*/.type"},
			{Nodes: "parenthesized_expression postfix_unary_expression argument checked_expression ref_expression", Op: syntax.Same, Of: "*"},
			{Nodes: "await_expression", Op: facts.Await, Of: "^*"},
			{Nodes: "conditional_expression", Read: readTernary},
			{Nodes: "binary_expression", Only: syntax.Condition{When: "'??'"}, Op: syntax.Same, Of: ".left"},
			{Nodes: "string_literal interpolated_string_expression verbatim_string_literal", Op: facts.Builtin, Word: "string"},
			{Nodes: "predefined_type", Op: facts.Builtin},
			{Nodes: "nullable_type", Only: syntax.Condition{When: "predefined_type", Is: valueTypes}, Op: facts.Builtin}, // An int? is no int.
			{Nodes: "null_literal", Op: facts.Nothing},
		},
		Identifiers: "identifier implicit_parameter 'this' 'base'",
		Reads:       "identifier member_access_expression conditional_access_expression",
		NotReads:    map[string]syntax.Path{"argument tuple_element": ".name"},
		TypeArguments: map[string]syntax.Path{
			"generic_name": "type_argument_list/*", "member_access_expression qualified_name": ".name/type_argument_list/*",
			"conditional_access_expression": "member_binding_expression/.name/type_argument_list/*",
		},
		Statements: map[string]func(*syntax.Recorder, node){
			"using_directive": useNamespace, "file_scoped_namespace_declaration": declarePackage, "method_declaration": extendThisParameter,
			"initializer_expression": setMembers,
			"conversion_operator_declaration": func(r *syntax.Recorder, n node) {
				if !r.Child(n, "implicit").IsZero() {
					r.Draft.Bind(n.Parent().StartByte(), facts.Binding{Name: facts.Converted})
				}
			},
			"type_parameter_constraints_clause": func(r *syntax.Recorder, n node) {
				for _, constraint := range namedChildren(n)[1:] {
					r.AddBound(firstNamedChild(n), r.Type(r.Field(constraint, "type")))
				}
			},
		},
		Words:      map[string]facts.Op{"this": facts.Self, "base": facts.Super},
		TypeWords:  map[string]facts.Op{"dynamic var": facts.Unknown},
		TypedCalls: true, Namespaces: true, VisibleMembers: true,
	}
}

func isThisParameter(text []byte, n node) bool {
	for child := range n.Children() { // It may follow attributes and other modifiers.
		if string(syntax.SpanOf(child).Of(text)) == "this" {
			return true
		}
	}
	return false
}

// extendThisParameter makes an extension method a member of the type of its first parameter.
func extendThisParameter(r *syntax.Recorder, n node) {
	if first := firstNamedChild(r.Field(n, "parameters")); !first.IsZero() && isThisParameter(r.Source, first) {
		r.Draft.Describe(r.Field(n, "name").StartByte(), 0, cmp.Or(r.Type(r.Field(first, "type")), r.Draft.Builtin("object")))
	}
}

// setMembers reads the B of "new A { B = c }" as a member of A.
func setMembers(r *syntax.Recorder, n node) {
	for _, item := range namedChildren(n) {
		if name := r.Field(item, "left"); r.TypeOf(item) == "assignment_expression" && r.TypeOf(name) == "identifier" {
			r.Mention(name, r.Draft.Member(r.Type(r.Field(n.Parent(), "type")), r.NameOf(name)), facts.Reads)
		}
	}
}

func useNamespace(r *syntax.Recorder, n node) {
	path, alias := lastNamedChild(n), r.Field(n, "name")
	r.Module(path)
	value := r.Draft.Path(r.Draft.Root(), syntax.SpanOf(path), draft.AsType)
	for open := r.Draft.Expr(r.OpenNamespaces()); open.Op == facts.List; open = r.Draft.Expr(open.B) { // The path may start in any of them.
		value = r.Draft.Either(r.Draft.Path(open.A, syntax.SpanOf(path), draft.AsType), value)
	}
	if !alias.IsZero() {
		r.ImportAs(alias, value, false)
	} else if r.ImportAll(n, value, false); !r.Child(n, "global").IsZero() {
		r.Export(facts.Shared, value)
	}
	r.TakeAll(n)
}
