package lang

import (
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/syntax"
)

func swiftResolution() Resolution {
	return Resolution{
		Lookup:      ThroughReceiver | Global | Overloads | Labelled,
		Predeclared: "print min max assert precondition fatalError",
		Common:      "append async contains insert joined lock remove removeAll sync unlock",
		Maps:        "Dictionary",
		Keeps:       "filter sorted reversed", Yields: "removeFirst removeLast popLast", Converts: "map", Visits: "forEach filter compactMap flatMap",
	}
}

func swiftFacts() syntax.FactRules {
	const (
		types     = "user_type|optional_type|array_type|dictionary_type|existential_type|opaque_type"
		annotated = "type_annotation/*"
	)
	return syntax.FactRules{
		Blocks: "statements for_statement if_statement while_statement switch_entry catch_block", Sequential: true,
		Functions: []syntax.Function{
			{Nodes: "function_declaration protocol_function_declaration init_declaration", Parameters: "parameter", Result: types},
			{Nodes: "lambda_literal", Parameters: ".type/lambda_function_type_parameters/*"},
		},
		Parameters: []syntax.Parameter{
			{Nodes: "parameter", Only: syntax.Condition{When: "'...'"}, Names: "simple_identifier", Type: types, Label: "^simple_identifier", Kind: syntax.Rest},
			{Nodes: "parameter", Only: syntax.Condition{Test: hasSwiftDefault}, Names: "^.name", Type: types, Label: "^simple_identifier", Default: "."},
			{Nodes: "parameter lambda_parameter", Names: "^.name", Type: types, Label: "^simple_identifier"},
		},
		Bindings: []syntax.Binding{
			{Nodes: "property_declaration protocol_property_declaration", Names: ".name", Type: annotated, Value: ".value"},
			{Nodes: "for_statement", Names: ".item", Value: ".collection", Through: facts.Each},
			{Nodes: "type_parameter", Names: "^type_identifier", Type: "user_type", Kind: syntax.TypeParameters},
			{Nodes: "typealias_declaration", Names: "^type_identifier", Type: types, Kind: syntax.Describes},
		},
		Patterns: []syntax.Pattern{{Nodes: "pattern", Inner: ".bound_identifier|pattern", Op: syntax.Same}},
		Values: []syntax.Value{
			{Nodes: "call_expression", Op: facts.Call, Of: "^*", Arguments: "call_suffix/value_arguments/*", Trailing: "call_suffix/lambda_literal"},
			{Nodes: "constructor_expression", Op: facts.Instance, Of: ".constructed_type"},
			{Nodes: "navigation_expression", Op: facts.Member, Of: "^.target", Name: ".suffix"},
			{Nodes: "prefix_expression", Only: syntax.Condition{When: "'.'"}, Op: facts.Member, Name: ".target"},
			{Nodes: "as_expression", Op: facts.Instance, Of: types},
			{Nodes: "optional_type existential_type opaque_type postfix_expression", Op: syntax.Same, Of: "^*"},
			{Nodes: "tuple_expression try_expression await_expression value_argument", Op: syntax.Same, Of: "*"},
			{Nodes: "array_type", Op: facts.Sequence, Of: "^*"},
			{Nodes: "line_string_literal", Op: facts.Builtin, Word: "String"},
		},
		Identifiers: "simple_identifier self_expression super_expression", TypeIdentifiers: "type_identifier",
		Reads:    "simple_identifier navigation_expression",
		NotReads: map[string]syntax.Path{"value_argument_label": "*", "parameter": ".external_name"},
		Label:    "value_argument_label",
		Statements: map[string]func(*syntax.Recorder, node){
			"if_statement guard_statement while_statement": bindOptionals,
		},
		Words:          map[string]facts.Op{"self": facts.Self, "super": facts.Super, "Self": facts.TypeOf},
		TypeWords:      map[string]facts.Op{"Any AnyObject": facts.Unknown},
		VisibleMembers: true,
	}
}

// hasSwiftDefault reports whether "=" follows a parameter. The grammar leaves the default value outside it.
func hasSwiftDefault(text []byte, n node) bool {
	return len(text) > int(n.EndByte())+1 && (text[n.EndByte()] == '=' || text[n.EndByte()+1] == '=')
}

// bindOptionals declares the variables of "if let a = b, let c = d".
func bindOptionals(r *syntax.Recorder, n node) {
	var name node
	isNext := false
	for child := range n.Children() {
		switch kind := r.TypeOf(child); {
		case kind == "value_binding_pattern":
			isNext = true
		case isNext:
			name, isNext = child, false
		case kind == "," || kind == "{":
			name = node{}
		case !name.IsZero() && child.IsNamed() && kind != "type_annotation":
			r.Bind(name, r.Value(child), child.EndByte())
			name = node{}
		}
	}
}
