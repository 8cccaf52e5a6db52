package lang

import (
	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/facts/draft"
	"sindexer/internal/parse/grammars/scanners"
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/parse/syntax"
)

var _ = register(&Language{
	Name: "dart", extensions: "dart", interpreters: "dart", rules: dartRules, scanner: scanners.Dart, resolution: dartResolution,
	Modules:  Modules{Scheme: Pub},
	features: ImplicitReceiver, generated: ".g.dart",
	forms: func() []lex.Form {
		return lex.CStyle(lex.RawQuote(`r'''`, `'''`), lex.LongQuote(`'''`), lex.LongQuote(`"""`),
			lex.Quote("'").Interpolating("${"), lex.Quote(`"`).Interpolating("${"))
	},
})

const (
	dartFunctions = "function_declaration getter_declaration setter_declaration method_declaration local_function_declaration"
	dartVariables = "static_final_declaration_list/*|initialized_identifier_list/*|identifier_list/*"
)

func dartRules() syntax.Rules {
	const external = "external_function_declaration external_getter_declaration external_setter_declaration"
	return syntax.Rules{
		Definitions: []syntax.Rule{
			{Nodes: "class_declaration", Kind: symbol.Class, Name: ".name|mixin_application_class/^identifier"},
			{Nodes: "extension_type_declaration", Kind: symbol.Class},
			{Nodes: "mixin_declaration", Kind: symbol.Trait},
			{Nodes: "enum_declaration", Kind: symbol.Enum},
			{Nodes: "enum_entry", Kind: symbol.EnumMember},
			{Nodes: "extension_declaration", Kind: symbol.Extension, Name: ".name|.class"},
			{Nodes: "type_alias", Kind: symbol.Type, Name: "^type_identifier"},
			{
				Nodes: "declaration top_level_variable_declaration external_variable_declaration", Kind: symbol.Variable,
				Name: dartVariables, Only: syntax.Condition{When: dartVariables},
			},
			{Nodes: dartFunctions, Kind: symbol.Function, Name: ".", Body: "function_body", Refine: readDartFunction},
			{Nodes: "declaration " + external, Kind: symbol.Function, Name: ".", Refine: readDartFunction},
			{
				Nodes: "call_expression", Kind: symbol.Function, Name: ".arguments/^string_literal", Flags: syntax.Test | syntax.Titled,
				Body: ".arguments/function_expression/.body", Only: syntax.Condition{When: ".function", Is: "test testWidgets"},
			},
		},
		References: []syntax.Use{
			{
				Nodes: "import_specification library_export part_directive part_of_directive", Relation: symbol.Import,
				Name: "configurable_uri/^uri|uri",
			},
			{Nodes: "call_expression", Relation: symbol.Call, Name: ".function"},
			{Nodes: "cascade_call_expression", Relation: symbol.Call, Name: ".property|.function"},
			{Nodes: "new_expression const_object_expression constructor_invocation", Relation: symbol.Call, Name: "identifier|type|^type_identifier"},
			{Nodes: "superclass", Relation: symbol.Base, Name: "type"},
			{Nodes: "mixins interfaces mixin_application mixin_declaration", Relation: symbol.Base, Name: "type"},
			{Nodes: "annotation", Relation: symbol.TypeUse, Name: "identifier", Capitalized: true},
			{Nodes: "type", Relation: symbol.TypeUse, Capitalized: true},
		},
		Wrapped: map[string]syntax.Path{
			"static_final_declaration initialized_identifier": ".name", "extension_type_name": "^identifier",
			"instantiation_expression": ".function", "null_assertion_expression": ".value",
			"cascade_selector static_member_shorthand": "identifier",
		},
		Qualified: map[string]syntax.Path{
			"member_expression null_aware_member_expression cascade_member_expression cascade_null_aware_member_expression": ".property",
			"assignable_expression": ".property", "type": "type_identifier",
		},
		Names:    "identifier type_identifier string_literal",
		Builtins: "String Object", Wrappers: "member_declaration", Closures: "function_expression", Decorators: "annotation",
		Generics:  "type_parameters|function_signature/type_parameters|method_signature/function_signature/type_parameters",
		Modifiers: map[string]syntax.Flags{"abstract": syntax.Abstract, "static": syntax.Static, "const": syntax.Constant},
		Marks:     map[string]syntax.Flags{"override": syntax.Override, "deprecated": syntax.Deprecated, "Deprecated": syntax.Deprecated},
		Public:    true, Adjust: hideUnderscored,
		Closer: "}",
		Facts:  dartFacts(),
	}
}

// hideUnderscored makes private what starts with an underscore.
func hideUnderscored(text []byte, d, _ *symbol.Definition) {
	if text[d.Name.Start] == '_' {
		d.Traits = d.Traits&^symbol.Exported | symbol.Private
	}
}

// dartSignature returns the node inside a declaration that has its name and parameters.
func dartSignature(c *syntax.Collector, n node) node {
	for child := range n.Children() {
		switch c.TypeOf(child) {
		case "method_signature":
			return dartSignature(c, child)
		case "function_signature", "getter_signature", "setter_signature", "operator_signature", "constructor_signature",
			"constant_constructor_signature", "factory_constructor_signature", "redirecting_factory_constructor_signature":
			return child
		}
	}
	return node{}
}

func readDartFunction(c *syntax.Collector, n, _ node, d *syntax.Candidate) bool {
	signature := dartSignature(c, n)
	name := c.Child(signature, "identifier")
	switch c.TypeOf(signature) {
	case "function_signature":
	case "getter_signature", "setter_signature":
		d.Kind = symbol.Property
	case "operator_signature":
		name = c.Field(signature, "operator")
	default:
		d.Kind, d.Signature.End = symbol.Constructor, signature.EndByte()
		if last := c.Child(signature, "formal_parameter_list").Preceding(); last != name && c.TypeOf(last) == "identifier" {
			name = last // as in Cart.empty()
		}
	}
	d.Name, d.Lead.End = syntax.SpanOf(name), max(d.Lead.Start, name.StartByte())
	switch body := c.Child(n, "function_body"); {
	case chars.HasPrefix(c.TextOf(body), "async"):
		d.Flags |= syntax.Async
	case !c.Child(n, "external").IsZero():
		d.Flags |= syntax.Declaration
	case body.IsZero() && d.Kind != symbol.Constructor:
		d.Flags |= syntax.Abstract
	}
	return true
}

func dartResolution() Resolution {
	return Resolution{
		Lookup:      ThroughReceiver | AnyArguments,
		Predeclared: "DateTime Duration Future List Map Object RegExp Set Stream String StringBuffer Uri identical print",
		Common: "add addAll cancel clear close contains containsKey endsWith indexOf insert isEmpty isNotEmpty join length listen " +
			"remove replaceAll split startsWith substring toString trim write",
		Futures: "Future FutureOr", Maps: "Map HashMap LinkedHashMap",
		Keeps: "where toList toSet skip take reversed values", Yields: "first last single firstWhere removeLast putIfAbsent",
		Converts: "map then", Visits: "forEach any every where firstWhere",
	}
}

func dartFacts() syntax.FactRules {
	parameters := func(lists ...syntax.Path) (all syntax.Path) {
		for _, list := range lists {
			all += "|" + list + "formal_parameter_list/*"
		}
		return all[1:]
	}
	return syntax.FactRules{
		Blocks: "block for_statement for_element switch_statement_case switch_expression_case", Sequential: true,
		Functions: []syntax.Function{
			{
				Nodes: dartFunctions, Parameters: parameters("*/", "method_signature/*/"), AnyArguments: true,
				Result: "*/.return_type|method_signature/*/.return_type",
			},
			{Nodes: "initializers", Parameters: parameters("../*/"), AnyArguments: true},
			{Nodes: "function_expression", Parameters: parameters(""), Body: ".body/*", AnyArguments: true},
		},
		Parameters: []syntax.Parameter{
			{Nodes: "formal_parameter", Names: "identifier", Type: "type"},
			{Nodes: "optional_formal_parameters", Names: "formal_parameter"},
		},
		Bindings: []syntax.Binding{
			{Nodes: "initialized_variable_declaration", Names: ".name", Type: "type", Value: ".value"},
			{Nodes: "for_statement for_element", Names: ".name", Type: "type", Value: ".value", Through: facts.Each},
			{Nodes: "declaration top_level_variable_declaration", Names: dartVariables, Type: "type", Kind: syntax.Describes},
			{Nodes: "catch_clause", Names: "identifier"},
			{Nodes: "variable_pattern", Names: "identifier", Type: "type"},
			{Nodes: "type_parameter", Names: ".name", Type: ".bound", Kind: syntax.TypeParameters},
		},
		Patterns: []syntax.Pattern{
			{Nodes: "formal_parameter", Inner: "identifier", Type: "type", Op: syntax.Same},
			{Nodes: "static_final_declaration initialized_identifier", Inner: ".name", Value: ".value", Op: syntax.Same},
		},
		Values: []syntax.Value{
			{Nodes: "call_expression", Op: facts.Call, Of: ".function", Arguments: ".arguments/*"},
			{Nodes: "member_expression null_aware_member_expression assignable_expression", Op: facts.Member, Of: ".object", Name: ".property"},
			{Nodes: "new_expression const_object_expression constructor_invocation", Op: facts.Instance, Of: "type/^type_identifier|^type_identifier"},
			{Nodes: "type", Only: syntax.Condition{When: "type_arguments"}, Op: facts.Instance, Of: "type_identifier", With: "type_arguments/*"},
			{Nodes: "type_cast_expression", Op: facts.Instance, Of: "type_cast/type"},
			{Nodes: "index_expression null_aware_index_expression", Op: facts.Element, Of: ".object"},
			{Nodes: "await_expression", Op: facts.Await, Of: "*"},
			{Nodes: "parenthesized_expression unary_expression cascade if_null_expression", Op: syntax.Same, Of: "^*"},
			{Nodes: "list_literal", Op: facts.Sequence, Of: "^*"},
			{Nodes: "string_literal", Op: facts.Builtin, Word: "String"},
			{Nodes: "null_literal", Op: facts.Nothing},
		},
		Identifiers: "identifier 'this' 'super'", TypeIdentifiers: "type_identifier",
		Reads: "identifier member_expression null_aware_member_expression assignable_expression",
		NotReads: map[string]syntax.Path{
			"label annotation dotted_identifier_list symbol_literal formal_parameter":            "identifier",
			"constructor_signature factory_constructor_signature constant_constructor_signature": "identifier",
		},
		Statements: map[string]func(*syntax.Recorder, node){
			"import_specification": importDart, "library_export": importDart, "part_directive": importDart, "part_of_directive": importDart,
			"cascade": callInCascade, "declaration": describeDartMethod, "extension_declaration": describeDartExtension,
			"new_expression": constructDart, "const_object_expression": constructDart, "constructor_invocation": constructDart,
		},
		Words:          map[string]facts.Op{"this": facts.Self, "super": facts.Super},
		TypeWords:      map[string]facts.Op{"dynamic": facts.Unknown},
		VisibleMembers: true,
	}
}

func importDart(r *syntax.Recorder, n node) {
	uri := orElse(r.Child(r.Child(n, "configurable_uri"), "uri"), r.Child(n, "uri"))
	if uri.IsZero() {
		return
	}
	module := r.Module(uri)
	if alias := r.Child(n, "identifier"); !alias.IsZero() {
		r.ImportAs(alias, module, false)
	} else {
		r.ImportAll(n, module, r.TypeOf(n) == "library_export" || r.TypeOf(n) == "part_directive")
	}
	for _, name := range namedChildren(r.Child(n, "combinator")) {
		r.Item(module, name)
	}
}

// callInCascade gives each call in "a..b()..c()" its receiver.
func callInCascade(r *syntax.Recorder, n node) {
	receiver := r.Value(firstNamedChild(n))
	for section := range n.Children() {
		if r.TypeOf(section) != "cascade_section" {
			continue
		}
		call := firstNamedChild(section)
		if name := firstNamedChild(call); r.TypeOf(name) == "identifier" && r.TypeOf(call) == "cascade_call_expression" {
			r.Mention(name, r.Draft.Member(receiver, r.NameOf(name)), facts.Calls)
		} else if r.TypeOf(name) == "identifier" {
			r.Mention(name, r.Draft.Member(receiver, r.NameOf(name)), facts.Reads)
		}
	}
}

// constructDart makes "const A<B>.c()" a call of A's c.
func constructDart(r *syntax.Recorder, n node) {
	if name := r.Child(n, "identifier"); !name.IsZero() {
		class := r.Entity(orElse(r.Child(n, "type"), r.Child(n, "type_identifier")))
		r.Mention(name, r.Draft.Member(class, r.NameOf(name)), facts.Calls)
	}
}

// describeDartMethod gives a method without a body its result.
func describeDartMethod(r *syntax.Recorder, n node) {
	signature := dartSignature(r.Collector, n)
	if result := r.Child(signature, "type"); !result.IsZero() && r.TypeOf(signature) != "redirecting_factory_constructor_signature" {
		function := facts.Expr{Op: facts.Function, A: r.Type(result), N: facts.Arity{Most: facts.AnyCount}.Pack()}
		r.Draft.Describe(r.Child(signature, "identifier").StartByte(), r.Draft.Add(function), 0)
	}
}

// describeDartExtension attaches an extension to the type that it is on, whatever its own name.
func describeDartExtension(r *syntax.Recorder, n node) {
	if name, extended := r.Field(n, "name"), lastNamedChild(n).Preceding(); !name.IsZero() {
		class, _ := r.Resolve(extended)
		r.Take(name.StartByte())
		r.Draft.Describe(name.StartByte(), 0, r.Draft.Path(0, class, draft.AsType))
	}
}
