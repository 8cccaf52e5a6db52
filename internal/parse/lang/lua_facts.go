package lang

import (
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/facts/draft"
	"sindexer/internal/parse/syntax"
)

func luaResolution() Resolution {
	return Resolution{
		Lookup:      Global | AnyArguments,
		Predeclared: "assert coroutine debug error io ipairs math next os pairs pcall print select setmetatable string table tonumber tostring type",
		Common:      "find format gmatch gsub len lower match rep sub upper",
		Passes:      "assert",
	}
}

func luaFacts() syntax.FactRules {
	local := syntax.Condition{When: "../'local'"}
	return syntax.FactRules{
		Blocks: "block for_statement", Sequential: true,
		Functions: []syntax.Function{{Nodes: "function_declaration function_definition", Parameters: ".parameters/.name", AnyArguments: true}},
		Bindings: []syntax.Binding{
			{Nodes: "assignment_statement", Names: "variable_list/.name", Value: "expression_list/*", Only: local},
			{Nodes: "assignment_statement", Names: "variable_list/.name", Value: "expression_list/*", Kind: syntax.Assigns, Only: syntax.Condition{Unless: local.When}},
			{Nodes: "variable_declaration", Names: "variable_list/.name", Value: "expression_list"},
			{Nodes: "for_generic_clause for_numeric_clause", Names: "variable_list/.name|.name"},
		},
		Values: []syntax.Value{
			{Nodes: "function_call", Only: syntax.Condition{When: ".name", Is: "require"}, Read: requireModule},
			{Nodes: "function_call", Only: syntax.Condition{When: ".name", Is: "setmetatable"}, Op: facts.Unknown},
			{Nodes: "function_call", Op: facts.Call, Of: ".name", Arguments: ".arguments/*"},
			{Nodes: "parenthesized_expression", Op: syntax.Same, Of: "^*"},
			{Nodes: "table_constructor", Read: readTable},
			{Nodes: "string", Op: facts.Builtin, Word: "string"},
			{Nodes: "nil", Op: facts.Nothing},
		},
		Identifiers: "identifier",
		Reads:       "identifier dot_index_expression",
		NotReads:    map[string]syntax.Path{"field": ".name"},
		Statements: map[string]func(*syntax.Recorder, node){
			"return_statement": func(r *syntax.Recorder, n node) {
				if r.TypeOf(n.Parent()) == "chunk" {
					exportWhole(r, r.Value(firstNamedChild(firstNamedChild(n))))
				}
			},
		},
		Words:      map[string]facts.Op{"self": facts.Self},
		OpenFields: true,
	}
}

func readTable(r *syntax.Recorder, n node) draft.Expr {
	var fields []draft.Expr
	for entry := range n.Children() {
		if name := r.Field(entry, "name"); !name.IsZero() {
			fields = append(fields, r.Draft.Field(r.NameOf(name), r.Defined(name, r.Value(r.Field(entry, "value")))))
		}
	}
	return r.Draft.Object(fields)
}
