package lang

import (
	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/facts/draft"
	"sindexer/internal/parse/syntax"
)

func rubyResolution() Resolution {
	return Resolution{
		Lookup:      ThroughReceiver | Global | OpenTypes | CallsByName | AnyArguments,
		Predeclared: "puts raise require lambda proc loop",
		Common:      "delete each empty? fetch first include? join keys last length map merge push size split to_a to_h to_s to_sym",
	}
}

func rubyFacts() syntax.FactRules {
	return syntax.FactRules{
		Branches: "then else when do",
		Functions: []syntax.Function{
			{Nodes: "method singleton_method block do_block lambda", Parameters: ".parameters/*", AnyArguments: true},
		},
		Parameters: []syntax.Parameter{
			{Nodes: "optional_parameter splat_parameter hash_splat_parameter keyword_parameter block_parameter", Names: ".name"},
		},
		Bindings: []syntax.Binding{
			{Nodes: "assignment operator_assignment", Names: ".left", Value: ".right", Kind: syntax.InFunction},
			{Nodes: "for", Names: ".pattern", Kind: syntax.InFunction},
			{Nodes: "exception_variable", Names: "*", Kind: syntax.InFunction},
		},
		Patterns: []syntax.Pattern{
			{Nodes: "left_assignment_list destructured_parameter destructured_left_assignment rest_assignment", Inner: "*", Op: facts.Unknown},
			{Nodes: "call", Op: facts.Unknown},
		},
		Values: []syntax.Value{
			{Nodes: "call", Only: syntax.Condition{When: "../constant", Test: makesClass}, Op: facts.Instance, Of: ".arguments/^*"}, // its base
			{Nodes: "call", Only: syntax.Condition{When: ".method", Is: "new"}, Op: facts.Instance, Of: ".receiver"},
			{Nodes: "call", Op: facts.Call, Of: ".receiver", Name: ".method"},
			{Nodes: "instance_variable", Read: readInstanceVariable},
			{Nodes: "parenthesized_statements", Op: syntax.Same, Of: "*"},
			{Nodes: "string", Op: facts.Builtin, Word: "String"},
			{Nodes: "array", Op: facts.Builtin, Word: "Array"},
			{Nodes: "hash", Op: facts.Builtin, Word: "Hash"},
			{Nodes: "nil", Op: facts.Nothing},
		},
		Identifiers: "identifier constant self",
		Reads:       "identifier", ReadsAreCalls: true,
		Statements: map[string]func(*syntax.Recorder, node){
			"assignment operator_assignment": func(r *syntax.Recorder, n node) {
				if target := r.Field(n, "left"); r.TypeOf(target) == "instance_variable" {
					r.Draft.SetMember(target.StartByte(), r.Value(target), r.Value(r.Field(n, "right")))
				}
			},
			"call": readRubyCall, "super": callOverridden,
		},
		Words:         map[string]facts.Op{"self": facts.Self},
		SeparateCalls: true, OpenFields: true,
	}
}

func makesClass(text []byte, n node) bool { return chars.HasPrefix(text[n.StartByte():], "Class.new(") }

func readRubyCall(r *syntax.Recorder, n node) {
	requireRubyFile(r, n)
	// A call on the new class starts with the same text, but not with a constant.
	if makesClass(r.Source, n) && r.TypeOf(firstNamedChild(n)) == "constant" {
		r.InheritAnonymously(n.StartByte()+1, firstNamedChild(r.Field(n, "arguments")))
	}
}

func readInstanceVariable(r *syntax.Recorder, n node) draft.Expr {
	return r.Draft.Member(r.Draft.At(n.StartByte(), facts.Expr{Op: facts.Self}), r.NameOf(n))
}

// callOverridden reads "super" as a call of the method's namesake. In a module, that depends on who includes it.
func callOverridden(r *syntax.Recorder, n node) {
	method := climbTo(n, func(n node) bool { return lists("method singleton_method", r.TypeOf(n)) })
	if name := r.Field(method, "name"); !name.IsZero() && r.TypeOf(method.Parent().Parent()) == "class" {
		above := r.Draft.Member(r.Draft.At(n.StartByte(), facts.Expr{Op: facts.Super}), r.NameOf(name))
		r.Draft.Refer(n.StartByte()+1, draft.Ref{Expr: above, Role: facts.Calls, Arguments: facts.AnyCount})
	}
}

func requireRubyFile(r *syntax.Recorder, n node) {
	switch method, path := string(r.TextOf(r.Field(n, "method"))), r.Child(r.Field(n, "arguments"), "string"); {
	case path.IsZero() || firstNamedChild(n) != r.Field(n, "method"):
	case method == "require_relative":
		r.Draft.Import(path.StartByte(), facts.Import{Path: "./" + string(chars.Unquote(r.Source, syntax.SpanOf(path)).Of(r.Source))})
	case method == "require" || method == "load" || method == "autoload":
		r.Module(path)
	}
}
