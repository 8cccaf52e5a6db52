package lang

import (
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/parse/syntax"
)

var _ = register(&Language{
	Name: "solidity", extensions: "sol", rules: solidityRules, resolution: solidityResolution,
	Modules:  Modules{Scheme: Remappings, Roots: "src contracts lib"},
	features: ImplicitReceiver,
	forms:    func() []lex.Form { return lex.CStyle() },
})

func solidityRules() syntax.Rules {
	const functions = "function_definition modifier_definition"
	return syntax.Rules{
		Definitions: []syntax.Rule{
			{Nodes: "contract_declaration library_declaration", Kind: symbol.Class},
			{Nodes: "interface_declaration", Kind: symbol.Interface},
			{Nodes: "struct_declaration", Kind: symbol.Struct},
			{Nodes: "enum_declaration", Kind: symbol.Enum},
			{Nodes: "event_definition error_declaration user_defined_type_definition", Kind: symbol.Type},
			{Nodes: functions, Kind: symbol.Function, Only: syntax.Condition{When: ".body"}, Refine: readSolidityFunction},
			{Nodes: functions, Kind: symbol.Function, Flags: syntax.Abstract, Refine: readSolidityFunction},
			{Nodes: "constructor_definition", Kind: symbol.Constructor, Name: "'constructor'"},
			{Nodes: "fallback_receive_definition", Kind: symbol.Function, Name: "'fallback'|'receive'"},
			{Nodes: "yul_function_definition", Kind: symbol.Function, Name: "^yul_identifier", Body: "yul_block"},
			{Nodes: "constant_variable_declaration state_variable_declaration", Kind: symbol.Constant, Only: syntax.Condition{When: "'constant'"}},
			{Nodes: "state_variable_declaration struct_member", Kind: symbol.Field},
			{Nodes: "enum_value", Kind: symbol.EnumMember, Name: "."},
		},
		References: []syntax.Use{
			{Nodes: "import_directive", Relation: symbol.Import, Name: ".source"},
			{Nodes: "call_expression", Relation: symbol.Call, Name: ".function"},
			{Nodes: "yul_function_call", Relation: symbol.Call, Name: "^yul_identifier"},
			{Nodes: "emit_statement new_expression", Relation: symbol.Call, Name: ".name"},
			{Nodes: "revert_statement", Relation: symbol.Call, Name: ".error"},
			{Nodes: "modifier_invocation", Relation: symbol.Call, Name: "^identifier"},
			{Nodes: "inheritance_specifier", Relation: symbol.Base, Name: ".ancestor"},
			{Nodes: "user_defined_type type_alias", Relation: symbol.TypeUse},
		},
		// The grammar reads "a && f()" as a call of "a && f", and "!a.b" as a member of "!a".
		Wrapped: map[string]syntax.Path{
			"expression yul_identifier ternary_expression": "*", "type_name struct_expression": "^*",
			"binary_expression": ".right", "unary_expression": ".argument", "new_expression": ".name",
		},
		Qualified: map[string]syntax.Path{"member_expression": ".property", "user_defined_type type_alias": "identifier"},
		Builtins:  "require assert",
		Modifiers: map[string]syntax.Flags{"abstract": syntax.Abstract, "private": syntax.Private, "internal": syntax.Restricted},
		Public:    true, TestPrefixes: "test invariant",
		Closer: "}",
		Facts:  solidityFacts(),
	}
}

// readSolidityFunction reads the modifiers, which follow the parameters.
func readSolidityFunction(c *syntax.Collector, n, _ node, d *syntax.Candidate) bool {
	d.Apply(c.Modifiers[string(c.TextOf(c.Child(n, "visibility")))])
	if !c.Child(n, "override_specifier").IsZero() {
		d.Flags |= syntax.Override
	}
	return true
}

func solidityResolution() Resolution {
	return Resolution{
		// "using A for B" hides an argument, so their number rules out no function.
		Lookup:      ThroughReceiver | AnyArguments,
		Predeclared: "abi addmod block blockhash ecrecover gasleft keccak256 msg mulmod ripemd160 selfdestruct sha256 tx",
	}
}

func solidityFacts() syntax.FactRules {
	return syntax.FactRules{
		Blocks: "block_statement for_statement", Sequential: true,
		Functions: []syntax.Function{{
			Nodes:      "function_definition modifier_definition constructor_definition fallback_receive_definition",
			Parameters: "parameter", Result: "return_type_definition/parameter/.type", AnyArguments: true,
		}},
		Parameters: []syntax.Parameter{{Nodes: "parameter", Names: ".name", Type: ".type"}},
		Bindings: []syntax.Binding{
			{Nodes: "variable_declaration", Names: ".name", Type: ".type"},
			{Nodes: "return_type_definition", Names: "parameter/.name"},
			{Nodes: "state_variable_declaration constant_variable_declaration struct_member", Names: ".name", Type: ".type", Kind: syntax.Describes},
		},
		Values: []syntax.Value{
			{Nodes: "call_expression", Op: facts.Call, Of: ".function"},
			{Nodes: "new_expression", Op: facts.Instance, Of: ".name"},
			{Nodes: "member_expression", Op: facts.Member, Of: ".object", Name: ".property"},
			{Nodes: "array_access", Op: facts.Element, Of: ".base"},
			{Nodes: "type_name", Only: syntax.Condition{When: ".value_type"}, Op: facts.Sequence, Of: ".value_type"},
			{Nodes: "type_name", Only: syntax.Condition{When: "'['"}, Op: facts.Sequence, Of: "^*"},
			{Nodes: "parenthesized_expression", Op: syntax.Same, Of: "^*"},
		},
		Identifiers: "identifier", Reads: "identifier member_expression",
		Statements:     map[string]func(*syntax.Recorder, node){"import_directive": importSolidity},
		Words:          map[string]facts.Op{"this": facts.Self, "super": facts.Super},
		VisibleMembers: true,
	}
}

// importSolidity passes on all that it imports, as the language does.
func importSolidity(r *syntax.Recorder, n node) {
	parts := namedChildren(n)
	if len(parts) == 0 {
		return
	}
	module, listsItems := r.Module(orElse(r.Child(n, "string"), parts[0])), !r.Child(n, "{").IsZero()
	isAlias := func(i int) bool { return i < len(parts) && r.TypeOf(parts[i].Preceding()) == "as" }
	for i, name := range parts {
		switch {
		case r.TypeOf(name) != "identifier":
		case !listsItems:
			r.ImportAs(name, module, true)
		case isAlias(i + 1):
			r.ImportAs(parts[i+1], r.Item(module, name), true)
		case !isAlias(i):
			r.ImportAs(name, r.Item(module, name), true)
		}
	}
	if r.Child(n, "identifier").IsZero() {
		r.ImportAll(n, module, true)
	}
}
