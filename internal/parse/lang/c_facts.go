package lang

import (
	"path"
	"strings"

	"sindexer/internal/lazy"
	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/facts/draft"
	"sindexer/internal/parse/syntax"
)

func cResolution() Resolution {
	return Resolution{Lookup: Global | ThroughHeaders | AnyArguments, Dialects: "cpp"}
}

func cppResolution() Resolution {
	return Resolution{
		Lookup: Global | ThroughHeaders | ThroughReceiver | InNamespace | InOuterNamespaces | Overloads,
		Common: "append c_str capacity clear compare count data emplace emplace_back empty end erase insert length load lock pop " +
			"push push_back reserve reset resize size store str substr swap unlock",
		Transparent: "unique_ptr shared_ptr optional reference_wrapper",
		Maps:        "map unordered_map multimap",
		Keeps:       "get value", Yields: "at front back top begin cbegin rbegin",
		Passes: "move forward addressof", Forwards: "operator->",
	}
}

// IsCompiled tells a file of C or a relative that is compiled by itself from one that is included.
func IsCompiled(file string) bool {
	extension := path.Ext(file)
	return strings.HasPrefix(extension, ".c") && extension != ".cuh" || strings.HasPrefix(extension, ".m")
}

func cFacts() syntax.FactRules {
	// The declarator that has a function's parameters may lie inside those of the pointers that it returns.
	const parameters = ".declarator/.parameters/*|.declarator/*/.parameters/*|.declarator/*/*/.parameters/*|.declarator/*/*/*/.parameters/*"
	return syntax.FactRules{
		Blocks:     "compound_statement for_statement",
		Sequential: true,
		Functions: []syntax.Function{
			{Nodes: "function_definition", Parameters: parameters, Rest: ".declarator/.parameters/'...'", Result: ".type"},
			{Nodes: "function_declarator", Parameters: ".parameters/*", Rest: ".parameters/'...'"},
			{Nodes: "preproc_function_def", Parameters: ".parameters/*", AnyArguments: true},
		},
		Parameters: []syntax.Parameter{
			{Nodes: "parameter_declaration", Only: syntax.Condition{When: ".", Is: "void"}, Kind: syntax.None},
			{Nodes: "parameter_declaration", Names: ".declarator", Type: ".type"},
		},
		Bindings: []syntax.Binding{
			{Nodes: "declaration", Names: ".declarator", Type: ".type"},
			{Nodes: "field_declaration type_definition", Names: ".declarator", Type: ".type", Kind: syntax.Describes},
		},
		Patterns: []syntax.Pattern{
			{Nodes: "init_declarator pointer_declarator array_declarator", Inner: ".declarator", Op: syntax.Same},
			{Nodes: "parenthesized_declarator", Inner: "*", Op: syntax.Same},
			{Nodes: "attributed_declarator", Inner: "^*", Op: syntax.Same},
			{Nodes: "function_declarator", Inner: ".declarator", Op: facts.Function},
		},
		Values: []syntax.Value{
			{Nodes: "call_expression", Op: facts.Call, Of: ".function", Arguments: ".arguments/*"},
			{Nodes: "field_expression", Op: facts.Member, Of: ".argument", Name: ".field"},
			// A pointer, an array and what they lead to all have the same members here.
			{Nodes: "pointer_expression update_expression", Op: syntax.Same, Of: ".argument"},
			{Nodes: "subscript_expression", Op: facts.Element, Of: ".argument"},
			{Nodes: "parenthesized_expression", Op: syntax.Same, Of: "^*"},
			{Nodes: "assignment_expression", Op: syntax.Same, Of: ".left"},
			{Nodes: "conditional_expression", Op: syntax.Same, Of: ".consequence"},
			{Nodes: "cast_expression compound_literal_expression", Op: facts.Instance, Of: ".type"},
			{Nodes: "type_descriptor", Op: syntax.Same, Of: ".type"},
			{Nodes: "struct_specifier union_specifier enum_specifier", Op: syntax.Same, Of: ".name"},
		},
		Identifiers: "identifier", TypeIdentifiers: "type_identifier",
		Reads: "identifier", MinorReads: "field_expression", ShoutedConstants: true,
		NotReads:    map[string]syntax.Path{"preproc_ifdef": ".name", "preproc_defined": "*"},
		Tokens:      "preproc_arg",
		OnlyResults: true, Macros: true,
	}
}

func cppFacts() syntax.FactRules {
	rules := cFacts()
	rules.Blocks += " for_range_loop if_statement while_statement switch_statement"
	rules.Functions[0].Result = ".declarator/trailing_return_type/*|.type"
	rules.Functions = append(rules.Functions,
		syntax.Function{Nodes: "lambda_expression", Parameters: ".declarator/.parameters/*", Result: ".declarator/trailing_return_type/*"},
		syntax.Function{Nodes: "catch_clause", Parameters: ".parameters/*"},
	)
	rules.Parameters = append(rules.Parameters,
		syntax.Parameter{Nodes: "optional_parameter_declaration", Names: ".declarator", Type: ".type", Default: ".default_value"},
		syntax.Parameter{Nodes: "variadic_parameter_declaration", Names: ".declarator", Type: ".type", Kind: syntax.RestList},
	)
	rules.Bindings = append(rules.Bindings,
		syntax.Binding{Nodes: "for_range_loop", Names: ".declarator", Type: ".type", Value: ".right", Through: facts.Each},
		syntax.Binding{Nodes: "alias_declaration", Names: ".name", Type: ".type", Kind: syntax.Describes},
	)
	rules.Patterns = append([]syntax.Pattern{
		{Nodes: "init_declarator", Only: syntax.Condition{When: "../placeholder_type_specifier"}, Inner: ".declarator", Op: syntax.Same, Value: ".value"},
		{Nodes: "reference_declarator variadic_declarator", Inner: "*", Op: syntax.Same},
		{Nodes: "structured_binding_declarator", Inner: "*", Op: facts.Part},
	}, rules.Patterns...)
	rules.Values = append([]syntax.Value{
		{
			Nodes: "call_expression", Op: facts.Instance, Of: ".function/.arguments/^*|.function/.name/.arguments/^*",
			Only: syntax.Condition{
				When: ".function/template_function/.name|template_function/.name",
				Is:   "static_cast dynamic_cast reinterpret_cast const_cast make_unique make_shared",
			},
		},
		{Nodes: "new_expression", Op: facts.Instance, Of: ".type", Arguments: ".arguments/*"},
		{Nodes: "qualified_identifier", Read: readQualified},
		{Nodes: "template_type", Op: facts.Instance, Of: ".name", With: ".arguments/*"},
		{Nodes: "class_specifier", Op: syntax.Same, Of: ".name"},
		{Nodes: "dependent_type", Op: syntax.Same, Of: "^*"},
		{Nodes: "string_literal primitive_type sized_type_specifier", Op: facts.Builtin, Word: "int"},
	}, rules.Values...)
	rules.Identifiers += " this namespace_identifier"
	rules.Reads += " qualified_identifier"
	rules.Spreads = "parameter_pack_expansion"
	rules.Statements = map[string]func(*syntax.Recorder, node){
		"using_declaration": useCPPName, "namespace_alias_definition": aliasNamespace, "template_declaration": declareTemplateParameters,
		"translation_unit": markDialect("cpp"), "function_definition": enterFixture,
	}
	rules.Words = map[string]facts.Op{"this": facts.Self}
	rules.Namespaces, rules.VisibleMembers = true, true
	return rules
}

// readQualified reads a::b::c, which the grammar nests to the right.
func readQualified(r *syntax.Recorder, n node) draft.Expr {
	var e draft.Expr
	if r.Field(n, "scope").IsZero() {
		e = r.Draft.Root()
	}
	last := n
	for depth := 0; r.TypeOf(last) == "qualified_identifier" && depth < syntax.MaxNameDepth; depth++ {
		last = r.Field(last, "name")
	}
	name, _ := r.Resolve(last)
	if name.Empty() {
		return 0
	}
	e = r.Draft.Member(r.Draft.Path(e, span{Start: n.StartByte(), End: last.StartByte()}, draft.AsType), facts.NameOf(name.Of(r.Source)))
	switch r.TypeOf(last) {
	case "template_type":
		return r.Draft.Add(facts.Expr{Op: facts.Instance, A: e, B: r.Draft.Expr(r.Type(last)).B})
	case "type_identifier":
		return r.Draft.Apply(facts.Instance, e)
	}
	return e
}

func useCPPName(r *syntax.Recorder, n node) {
	path := lastNamedChild(n)
	value := r.Draft.Path(0, syntax.SpanOf(path), draft.AsType)
	if name, _ := r.Resolve(path); !r.Child(n, "namespace").IsZero() {
		r.ImportAll(n, value, true)
	} else if r.InFunction() {
		r.Import(facts.NameOf(name.Of(r.Source)), name.Start, value, false)
	} else { // It adds to the overloads of its scope, and does not hide them.
		r.Draft.Bind(n.StartByte(), facts.Binding{Name: facts.NameOf(name.Of(r.Source)), Value: value, Exported: true})
	}
	r.Mention(path, value, facts.Imports)
	r.TakeAll(n)
}

// fixtureTests matches the head of a test whose body is a method of a class that derives from a fixture.
var fixtureTests = lazy.Regexp(`^(?:TEST_[FP]|TYPED_TEST(?:_P)?|TEST_CASE_(?:METHOD|FIXTURE)|BENCHMARK_F)\(\s*([\w:]+)`)

// enterFixture lets such a body name the members of its fixture.
func enterFixture(r *syntax.Recorder, n node) {
	if start := n.StartByte(); chars.IsShouted(chars.WordAt(r.Source, start, n.EndByte()).Of(r.Source)) {
		if m := fixtureTests().FindSubmatchIndex(r.TextOf(n)); m != nil {
			fixture := r.Draft.Path(0, span{Start: start + uint32(m[2]), End: start + uint32(m[3])}, draft.AsType)
			r.BindWithin(draft.This, r.Draft.Apply(facts.Instance, fixture), syntax.SpanOf(n))
		}
	}
}

func aliasNamespace(r *syntax.Recorder, n node) {
	r.ImportAs(r.Field(n, "name"), r.Draft.Path(0, syntax.SpanOf(lastNamedChild(n)), draft.AsType), true)
}

// declareTemplateParameters declares the parameters of a template for the definition that follows them.
func declareTemplateParameters(r *syntax.Recorder, n node) {
	for position, parameter := range namedChildren(r.Field(n, "parameters")) {
		if name := r.Child(parameter, "type_identifier"); !name.IsZero() && r.Field(parameter, "type").IsZero() {
			r.DeclareTypeParameterWithin(syntax.SpanOf(n), name, position, 0)
		}
	}
}
