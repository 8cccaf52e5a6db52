package lang

import (
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/facts/draft"
	"sindexer/internal/parse/grammars/scanners"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/parse/syntax"
)

var _ = register(&Language{
	Name: "gdscript", extensions: "gd", rules: gdscriptRules, scanner: scanners.GDScript, resolution: gdscriptResolution,
	forms: pythonForms, features: GlobalNames | ImplicitReceiver,
	Modules: Modules{Scheme: Godot, Beside: true},
})

func gdscriptRules() syntax.Rules {
	const variables = "variable_statement export_variable_statement onready_variable_statement"
	return syntax.Rules{
		Definitions: []syntax.Rule{
			{Nodes: "class_name_statement", Kind: symbol.Class, Flags: syntax.Unbounded, Refine: readScriptClass},
			{Nodes: "class_definition", Kind: symbol.Class},
			{Nodes: "enum_definition", Kind: symbol.Enum},
			{Nodes: "enumerator", Kind: symbol.EnumMember, Name: "^identifier"},
			{Nodes: "function_definition", Kind: symbol.Function},
			{Nodes: "constructor_definition", Kind: symbol.Constructor, Name: "'_init'"},
			{Nodes: "const_statement", Kind: symbol.Constant, In: syntax.NonLocal},
			{Nodes: variables + " signal_statement", Kind: symbol.Variable, In: syntax.NonLocal},
		},
		References: []syntax.Use{
			{Nodes: "extends_statement", Relation: symbol.Import, Name: "string", Only: syntax.Condition{When: "string"}},
			{Nodes: "extends_statement", Relation: symbol.Base, Name: "type"},
			{Nodes: "call", Relation: symbol.Import, Name: ".arguments/^string", Only: gdLoad},
			{Nodes: "call attribute_call base_call", Relation: symbol.Call, Name: "^*"},
			{Nodes: "type", Relation: symbol.TypeUse, Capitalized: true},
		},
		// The grammar reads "a + f()" as a call of "a + f" at times.
		Wrapped:   map[string]syntax.Path{"type subscript": "^*", "binary_operator unary_operator await_expression": "*"},
		Qualified: map[string]syntax.Path{"attribute": "*"},
		Closures:  "lambda set_body get_body", Decorators: "annotation",
		Modifiers: map[string]syntax.Flags{"static": syntax.Static},
		Marks:     map[string]syntax.Flags{"abstract": syntax.Abstract},
		Public:    true, Adjust: hideUnderscored, TestPrefixes: "test",
		Facts: gdscriptFacts(),
	}
}

var gdLoad = syntax.Condition{When: "^*", Is: "preload load"}

// readScriptClass makes a script that has a class_name the body of that class.
func readScriptClass(c *syntax.Collector, n, _ node, d *syntax.Candidate) bool {
	if before := n.Preceding(); c.TypeOf(before) == "extends_statement" {
		d.Span.Start = before.StartByte()
	}
	return d.Surroundings == syntax.TopLevel
}

func gdscriptResolution() Resolution {
	return Resolution{
		Lookup: ThroughReceiver | GlobalClasses | AttachedScripts | AnyArguments | LoopsOverKeys,
		Common: "append clear connect disconnect duplicate emit erase find free get has insert is_empty keys push_back " +
			"queue_free remove_at replace resize set size split values",
		Maps: "Dictionary", Yields: "front back pop_back pop_front pick_random",
	}
}

func gdscriptFacts() syntax.FactRules {
	return syntax.FactRules{
		Blocks: "body for_statement", Sequential: true,
		Functions: []syntax.Function{{
			Nodes: "function_definition constructor_definition lambda set_body", Parameters: "parameters/*", Result: ".return_type",
			AnyArguments: true,
		}},
		Parameters: []syntax.Parameter{
			{Nodes: "typed_parameter default_parameter typed_default_parameter", Names: "^identifier", Type: "type"},
		},
		Bindings: []syntax.Binding{
			{Nodes: "variable_statement export_variable_statement onready_variable_statement const_statement", Names: ".name", Type: "type", Value: ".value"},
			{Nodes: "for_statement", Names: ".left", Type: "type", Value: ".right", Through: facts.Each},
			{Nodes: "pattern_binding", Names: "identifier"},
		},
		Values: []syntax.Value{
			{Nodes: "call", Only: gdLoad, Read: readLoadedScript},
			{Nodes: "call", Op: facts.Call, Of: "^*"},
			{Nodes: "attribute", InTypes: true, Read: func(r *syntax.Recorder, n node) draft.Expr {
				return r.Draft.Apply(facts.Instance, r.Draft.Path(0, syntax.SpanOf(n), draft.AsType))
			}},
			{Nodes: "attribute", Read: readAttributes},
			{Nodes: "subscript", InTypes: true, Op: facts.Instance, Of: "^*", With: ".arguments/*"},
			{Nodes: "subscript", Op: facts.Element, Of: "^*"},
			{Nodes: "binary_operator", Only: syntax.Condition{When: "'as'"}, Op: facts.Instance, Of: "*"},
			{Nodes: "parenthesized_expression", Op: syntax.Same, Of: "^*"},
			{Nodes: "array dictionary string", Op: facts.Builtin, Word: "Variant"},
			{Nodes: "null", Op: facts.Nothing},
		},
		Identifiers: "identifier name", Reads: "identifier",
		NotReads: map[string]syntax.Path{"annotation": "identifier"},
		Statements: map[string]func(*syntax.Recorder, node){
			"extends_statement": extendScript,
			"attribute": func(r *syntax.Recorder, n node) {
				if r.TypeOf(n.Parent()) != "type" {
					r.Value(n)
				}
			},
		},
		Words:          map[string]facts.Op{"self": facts.Self, "super": facts.Super},
		VisibleMembers: true, ReceiversNameModules: true,
	}
}

func readLoadedScript(r *syntax.Recorder, n node) draft.Expr {
	if path := r.Child(r.Field(n, "arguments"), "string"); !path.IsZero() {
		return r.Module(path)
	}
	return 0
}

// extendScript lets a script that defines no class see the members of its base.
func extendScript(r *syntax.Recorder, n node) {
	if r.TypeOf(n.Parent()) != "source" {
		return
	}
	base := r.Type(r.Child(n, "type"))
	if path := r.Child(n, "string"); !path.IsZero() {
		base = r.Module(path)
	}
	r.ImportAll(n, base, true)
	if r.Child(n.Parent(), "class_definition").IsZero() {
		r.BindWithin(facts.Named("super"), base, span{Start: n.EndByte(), End: n.Parent().EndByte()})
	}
}

// readAttributes follows a chain such as a.b().c, which the grammar leaves flat, and records each of its links.
func readAttributes(r *syntax.Recorder, n node) draft.Expr {
	first := firstNamedChild(n)
	d, value := r.Draft, r.Value(first)
	for link := range n.Children() {
		switch name := firstNamedChild(link); {
		case link == first:
		case r.TypeOf(link) == "identifier":
			value = d.Member(value, r.NameOf(link))
			r.Mention(link, value, facts.Reads)
		case r.TypeOf(link) == "attribute_subscript":
			value = d.Member(value, r.NameOf(name))
			r.Mention(name, value, facts.Reads)
			value = d.Apply(facts.Element, value)
		case r.TypeOf(link) != "attribute_call":
		case string(r.TextOf(name)) == "new":
			r.Take(name.StartByte())
			r.Mention(link.Preceding().Preceding(), value, facts.Calls)
			value = d.Apply(facts.Instance, value)
		default:
			value = d.Member(value, r.NameOf(name))
			r.Mention(name, value, facts.Calls)
			value = d.Apply(facts.Call, value)
		}
	}
	return value
}
