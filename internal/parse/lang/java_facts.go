package lang

import (
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/facts/draft"
	"sindexer/internal/parse/syntax"
)

func javaResolution() Resolution {
	return Resolution{
		Lookup:      ThroughReceiver | InNamespace | Overloads | SeparateMembers,
		Predeclared: "Boolean Byte Character Class Double Float Integer Long Math Object Short String StringBuilder System Thread",
		Common: "add addAll append build charAt clear clone close collect compareTo contains containsKey equals flush format " +
			"getBytes getCause getClass getMessage getName getType getValue hasNext hashCode indexOf intValue isEmpty keySet length " +
			"read replace set size split startsWith substring toArray toString trim write",
		Transparent: "Class",
		Maps: "Map HashMap TreeMap LinkedHashMap ConcurrentMap ConcurrentHashMap SortedMap NavigableMap IdentityHashMap " +
			"WeakHashMap EnumMap Entry Function",
		Keeps: "stream parallelStream iterator listIterator values filter sorted distinct limit skip subList findFirst findAny toList reversed",
		Yields: "get getValue getOrDefault next previous remove put putIfAbsent computeIfAbsent poll peek pop take getFirst getLast " +
			"removeFirst removeLast first last orElse orElseGet orElseThrow apply call join",
		Pairs: "entrySet", Converts: "map thenApply", Visits: "forEach filter flatMap anyMatch allMatch noneMatch ifPresent removeIf mapToInt",
		Passes: "requireNonNull unmodifiableList unmodifiableSet unmodifiableMap checkNotNull mock spy verify", Wraps: "of ofNullable asList singletonList",
	}
}

func javaFacts() syntax.FactRules {
	return syntax.FactRules{
		Blocks: "block constructor_body for_statement enhanced_for_statement catch_clause try_with_resources_statement switch_block " +
			"switch_rule",
		Sequential: true,
		Functions: []syntax.Function{
			{Nodes: "method_declaration constructor_declaration annotation_type_element_declaration", Parameters: ".parameters/*", Result: ".type"},
			{Nodes: "lambda_expression", Parameters: ".parameters/*|.parameters/../identifier", Body: ".body"},
		},
		Parameters: []syntax.Parameter{
			{Nodes: "formal_parameter", Names: ".name", Type: ".type"},
			{Nodes: "spread_parameter", Names: "variable_declarator", Type: "type_identifier|generic_type|scoped_type_identifier", Kind: syntax.Rest},
			{Nodes: "receiver_parameter", Kind: syntax.None},
		},
		Bindings: []syntax.Binding{
			{Nodes: "local_variable_declaration field_declaration constant_declaration", Names: ".declarator", Type: ".type"},
			{Nodes: "formal_parameter", Names: ".name", Type: ".type", Kind: syntax.Describes},
			{Nodes: "enhanced_for_statement", Names: ".name", Type: ".type", Value: ".value", Through: facts.Each},
			{Nodes: "resource", Names: ".name", Type: ".type", Value: ".value"},
			{Nodes: "catch_formal_parameter", Names: ".name", Type: "catch_type/*"},
			{Nodes: "instanceof_expression", Names: ".name", Type: ".right"},
			{Nodes: "type_pattern record_pattern_component", Names: "identifier", Type: "^*"},
			{Nodes: "type_parameter", Names: "type_identifier", Type: "type_bound/*", Kind: syntax.TypeParameters},
		},
		Patterns: []syntax.Pattern{
			{Nodes: "variable_declarator", Only: syntax.Condition{When: ".dimensions"}, Inner: ".name", Op: facts.Sequence},
			{Nodes: "variable_declarator", Only: syntax.Condition{When: "../.type", Is: "var"}, Inner: ".name", Op: syntax.Same, Value: ".value"},
			{Nodes: "variable_declarator", Inner: ".name", Op: syntax.Same},
		},
		Values: []syntax.Value{
			{Nodes: "method_invocation", Op: facts.Call, Of: "super|.object", Name: ".name", Arguments: ".arguments/*"},
			{Nodes: "object_creation_expression", Op: facts.Instance, Of: ".type", Arguments: ".arguments/*"},
			{Nodes: "field_access", Only: syntax.Condition{When: ".field", Is: "this"}, Op: facts.Instance, Of: ".object"},
			{Nodes: "field_access", Op: facts.Member, Of: ".object", Name: ".field"},
			{Nodes: "cast_expression", Op: facts.Instance, Of: "^.type"},
			{Nodes: "generic_type", Op: facts.Instance, Of: "^*", With: "type_arguments/*"},
			{Nodes: "array_type", Op: facts.Sequence, Of: ".element"},
			{Nodes: "array_creation_expression", Op: facts.Sequence, Of: ".type"},
			{Nodes: "array_access", Op: facts.Element, Of: ".array"},
			{Nodes: "parenthesized_expression wildcard annotated_type", Op: syntax.Same, Of: "*"},
			{Nodes: "assignment_expression", Op: syntax.Same, Of: ".left"},
			{Nodes: "ternary_expression", Read: readTernary},
			{Nodes: "class_literal", Read: func(r *syntax.Recorder, n node) draft.Expr {
				class := r.Draft.Name(facts.Named("Class"), n.StartByte(), draft.AsType)
				return r.Draft.Add(facts.Expr{Op: facts.Instance, A: class, B: r.Draft.List(r.Type(firstNamedChild(n)))})
			}},
			{Nodes: "string_literal binary_expression", Op: facts.Builtin, Word: "String"},
			{Nodes: "integral_type floating_point_type boolean_type void_type", Op: facts.Builtin},
			{Nodes: "null_literal", Op: facts.Nothing},
		},
		Identifiers: "identifier this super", TypeIdentifiers: "type_identifier",
		MinorReads: "identifier field_access",
		HandsOver:  "method_reference",
		Statements: map[string]func(*syntax.Recorder, node){
			"package_declaration": declarePackage, "import_declaration": importJava, "object_creation_expression": bindAnonymousClass,
			"enum_constant":                   bindEnumBody,
			"explicit_constructor_invocation": callOtherConstructor,
		},
		Words:         map[string]facts.Op{"this": facts.Self, "super": facts.Super},
		TypeWords:     map[string]facts.Op{"var": facts.Unknown},
		SeparateCalls: true, VisibleMembers: true,
	}
}

// declarePackage reads a statement that ends in the name of the file's namespace.
func declarePackage(r *syntax.Recorder, n node) {
	r.TakeAll(n)
	r.Draft.SetPackage(r.Draft.Namespaces(r.Draft.Package(), syntax.SpanOf(orElse(r.Field(n, "name"), lastNamedChild(n)))))
}

func importJava(r *syntax.Recorder, n node) {
	path := firstNamedChild(n)
	r.Module(path)
	if value := r.Draft.Path(r.Draft.Root(), syntax.SpanOf(path), draft.AsType); r.Child(n, "asterisk").IsZero() {
		r.Mention(path, value, facts.Imports)
		r.ImportAs(orElse(r.Field(n, "name"), orElse(r.Field(path, "name"), path)), value, false) // Groovy may give an alias.
	} else {
		r.ImportAll(n, value, false)
	}
	r.TakeAll(n)
}

// bindAnonymousClass reads "new A() { }".
func bindAnonymousClass(r *syntax.Recorder, n node) {
	if body := r.Child(n, "class_body"); !body.IsZero() {
		r.AnonymousClass(n, body, r.Field(n, "type"))
		r.EnterBlock(body)
	}
}

// bindEnumBody reads the body of a constant, which is a subclass of its enum.
func bindEnumBody(r *syntax.Recorder, n node) {
	r.AnonymousBody(r.Child(n, "class_body"), r.Field(n.Parent().Parent(), "name"))
}

// callOtherConstructor reads "this(...)" and "super(...)" as calls of the class.
func callOtherConstructor(r *syntax.Recorder, n node) {
	class := n.Parent().Parent().Parent().Parent()
	name := r.Field(class, "name")
	if r.Child(n, "this").IsZero() {
		name = firstNamedChild(r.Child(class, "superclass"))
	}
	if callee := r.Entity(name); r.Draft.NameOf(callee) != 0 {
		r.Draft.Refer(n.StartByte(), draft.Ref{Expr: callee, Role: facts.Calls, Arguments: uint8(len(namedChildren(r.Field(n, "arguments"))))})
	}
}
