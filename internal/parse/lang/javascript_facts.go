package lang

import (
	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/facts/draft"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/parse/syntax"
)

func ecmaResolution() Resolution {
	return Resolution{
		Lookup:      GlobalInScripts | AnyArguments,
		Predeclared: "Array Buffer Date Error JSON Map Math Number Object Promise Reflect RegExp Set String Symbol console document process",
		Common: "add addEventListener apply bind call catch charAt clear delete emit end endsWith exec finally has includes indexOf " +
			"join keys match next off on once push reduce replace set split startsWith substring test toISOString toLowerCase " +
			"toString toUpperCase trim unshift write",
		Transparent: "Readonly Partial Required NonNullable Omit Pick NoInfer",
		Futures:     "Promise PromiseLike",
		Maps:        "Map WeakMap ReadonlyMap Record",
		Keeps:       "filter slice concat sort reverse splice toSorted toReversed values", Yields: "get at pop shift find findLast",
		Pairs: "entries", Converts: "map then", Visits: "forEach filter find findLast findIndex some every flatMap sort",
		Passes: "freeze assign from structuredClone",
	}
}

const ecmaFunctions = "function_declaration generator_function_declaration function_expression generator_function method_definition"

// ecmaFacts holds what JavaScript and TypeScript share. The paths to types are empty for JavaScript.
func ecmaFacts(declared, result syntax.Path) syntax.FactRules {
	return syntax.FactRules{
		Blocks: "statement_block for_statement for_in_statement catch_clause switch_body",
		Functions: []syntax.Function{
			{Nodes: ecmaFunctions, Parameters: ".parameters/*", Result: result},
			{Nodes: "arrow_function", Parameters: ".parameters/*|.parameter", Result: result, Body: ".body"},
		},
		Bindings: []syntax.Binding{
			{Nodes: "variable_declarator", Names: ".name", Type: declared, Value: ".value", Kind: syntax.InFunction, Only: syntax.Condition{When: "../'var'"}},
			{Nodes: "variable_declarator", Names: ".name", Type: declared, Value: ".value", Only: syntax.Condition{Unless: "../'var'"}},
			{Nodes: "for_in_statement", Names: ".left", Value: ".right", Through: facts.Each, Only: syntax.Condition{When: "'of'"}},
			{Nodes: "for_in_statement", Names: ".left", Only: syntax.Condition{When: "'in'"}},
			{Nodes: "catch_clause", Names: ".parameter"},
			{Nodes: "assignment_expression", Names: ".left", Value: ".right", Kind: syntax.Assigns},
			{Nodes: "pair", Names: ".key", Value: ".value", Kind: syntax.Describes, Only: syntax.Condition{When: "arrow_function|function_expression"}},
		},
		Patterns: []syntax.Pattern{
			{Nodes: "object_pattern", Inner: "*", Op: syntax.Same},
			{Nodes: "shorthand_property_identifier_pattern", Inner: ".", Op: facts.Member, Key: "."},
			{Nodes: "pair_pattern", Inner: ".value", Op: facts.Member, Key: ".key"},
			{Nodes: "assignment_pattern object_assignment_pattern", Inner: ".left", Op: syntax.Same},
			{Nodes: "array_pattern", Inner: "*", Op: facts.Part},
			{Nodes: "rest_pattern", Inner: "*", Op: syntax.Same},
		},
		Values: []syntax.Value{
			{Nodes: "call_expression", Only: syntax.Condition{When: ".function", Is: "require import"}, Read: requireModule},
			{Nodes: "call_expression", Only: syntax.Condition{When: "await_expression"}, Read: readAwaitedCall},
			{Nodes: "call_expression", Op: facts.Call, Of: ".function", Arguments: ".arguments/*"},
			{Nodes: "new_expression", Op: facts.Instance, Of: ".constructor", Arguments: ".arguments/*"},
			{Nodes: "member_expression", Only: syntax.Condition{When: ".property", Is: "prototype"}, Op: facts.Instance, Of: ".object"},
			{Nodes: "member_expression", Op: facts.Member, Of: ".object", Name: ".property"},
			{Nodes: "subscript_expression", Only: syntax.Condition{When: "string"}, Op: facts.Member, Of: ".object", Name: "string"},
			{Nodes: "subscript_expression", Op: facts.Element, Of: ".object"},
			{Nodes: "parenthesized_expression sequence_expression", Op: syntax.Same, Of: "*"},
			{Nodes: "assignment_expression augmented_assignment_expression", Op: syntax.Same, Of: ".right"},
			{Nodes: "await_expression", Op: facts.Await, Of: "^*"},
			{Nodes: "ternary_expression", Read: readTernary},
			{Nodes: "binary_expression", Only: syntax.Condition{When: ".operator", Is: "|| ??"}, Op: facts.Either, Of: "*"},
			{Nodes: "binary_expression", Only: syntax.Condition{When: "'&&'"}, Op: syntax.Same, Of: ".right"},
			{Nodes: "object", Read: readObject},
			{Nodes: "class", Read: func(r *syntax.Recorder, n node) draft.Expr { return r.Defined(r.Field(n, "name"), 0) }},
			{Nodes: "array", Op: facts.Sequence, Of: "^*"},
			{Nodes: "spread_element", Op: facts.Each, Of: "^*"},
			{Nodes: "string template_string", Op: facts.Builtin, Word: "String"},
			{Nodes: "number true false regex binary_expression unary_expression", Op: facts.Builtin, Word: "Number"},
			{Nodes: "null undefined", Op: facts.Nothing},
		},
		Identifiers: "identifier shorthand_property_identifier this super",
		Reads:       "identifier shorthand_property_identifier member_expression",
		NotReads:    map[string]syntax.Path{"function_expression generator_function": ".name"},
		Returns:     map[string]syntax.Path{"return_statement": "^*"},
		Spreads:     "spread_element",
		Statements: map[string]func(*syntax.Recorder, node){
			"import_statement": importECMA, "export_statement": exportECMA, "assignment_expression": exportCommonJS,
			ecmaFunctions: bindThis, "class_body": bindClassThis, "class": bindClassExpression, "if_statement": narrowByInstanceof,
		},
		Words:      map[string]facts.Op{"this": facts.Self, "super": facts.Super, "undefined": facts.Nothing, "arguments": facts.Unknown},
		OpenFields: true,
	}
}

func javascriptFacts() syntax.FactRules {
	rules := ecmaFacts("", "")
	rules.Bindings = append(rules.Bindings, syntax.Binding{Nodes: "field_definition", Names: ".property", Value: ".value", Kind: syntax.Describes})
	return rules
}

func requireModule(r *syntax.Recorder, n node) draft.Expr {
	if path := r.Child(r.Field(n, "arguments"), "string"); !path.IsZero() {
		return r.Module(path)
	}
	return 0
}

// readAwaitedCall reads "await f<T>(x)", which the grammar takes for a call of "await f".
func readAwaitedCall(r *syntax.Recorder, n node) draft.Expr {
	callee := r.Value(firstNamedChild(r.Field(n, "function")))
	return r.Draft.Apply(facts.Await, r.Draft.Add(facts.Expr{Op: facts.Call, A: callee, N: facts.AnyCount}))
}

// readTernary reads "a ? b : c".
func readTernary(r *syntax.Recorder, n node) draft.Expr {
	return r.Draft.Either(r.Value(r.Field(n, "consequence")), r.Value(r.Field(n, "alternative")))
}

// readObject reads the members of an object literal that may lead to a definition.
func readObject(r *syntax.Recorder, n node) draft.Expr {
	var fields []draft.Expr
	for entry := range n.Children() {
		switch name := orElse(r.Field(entry, "key"), r.Field(entry, "name")); r.TypeOf(entry) {
		case "pair":
			if value := r.Value(r.Field(entry, "value")); r.Draft.Expr(value).Op != facts.Builtin {
				fields = append(fields, r.Draft.Field(r.NameOf(name), r.Defined(name, value)))
			}
		case "method_definition":
			fields = append(fields, r.Draft.Field(r.NameOf(name), r.Defined(name, 0)))
		case "shorthand_property_identifier":
			fields = append(fields, r.Draft.Field(r.NameOf(entry), r.Value(entry)))
		case "spread_element":
			fields = append(fields, r.Draft.Field(0, r.Value(firstNamedChild(entry))))
		}
	}
	return r.Draft.Object(fields)
}

// bindThis says what "this" is in a function other than an arrow or a method of a class.
func bindThis(r *syntax.Recorder, n node) {
	var value draft.Expr
	holder, name := n.Parent(), r.Field(n, "name")
	if r.TypeOf(holder) == "pair" {
		holder = holder.Parent()
	}
	switch first := firstNamedChild(r.Field(n, "parameters")); {
	case r.TypeOf(r.Field(first, "pattern")) == "this", r.TypeOf(holder) == "class_body":
		return
	case r.TypeOf(holder) == "object":
		if value = r.Value(holder); chars.HasSuffix(r.TextOf(r.Field(holder.Parent(), "left")), ".prototype") {
			value = r.Value(r.Field(holder.Parent(), "left"))
		}
	case r.TypeOf(holder) == "assignment_expression":
		value = r.Value(r.Field(r.Field(holder, "left"), "object"))
	case chars.HasPrefix(r.Source[n.EndByte():], ".bind(this"), r.TypeOf(holder) == "arguments" && !r.Child(holder, "this").IsZero():
		return
	case r.InType():
		value = r.Draft.Builtin("Object") // Whatever it is, it is not the class's instance.
	case !name.IsZero() && chars.IsUpper(r.Source[name.StartByte()]): // a constructor
		value = r.Draft.Apply(facts.Instance, r.Defined(name, 0))
	}
	r.BindWithin(draft.This, value, syntax.SpanOf(n))
}

// bindClassThis keeps the "this" of a function around a class out of it.
func bindClassThis(r *syntax.Recorder, n node) {
	if r.InFunctionBeyondType() && !isAnonymousClass(r, n.Parent()) {
		r.BindWithin(draft.This, r.Draft.At(n.StartByte(), facts.Expr{Op: facts.Self}), syntax.SpanOf(n))
	}
}

// isAnonymousClass reports whether a node is a class that has no name of its own, nor that of a variable or an export.
func isAnonymousClass(r *syntax.Recorder, n node) bool {
	named := r.Previous()
	return r.TypeOf(n) == "class" && (named == nil || named.Kind != symbol.Class || named.Span.End < n.EndByte() || named.Signature.End <= n.StartByte())
}

func bindClassExpression(r *syntax.Recorder, n node) {
	if !isAnonymousClass(r, n) {
		return
	}
	var bases []node
	for _, base := range namedChildren(r.Child(n, "class_heritage")) {
		switch r.TypeOf(base) {
		case "extends_clause":
			bases = append(bases, r.Field(base, "value"))
		case "implements_clause":
			bases = append(bases, namedChildren(base)...)
		default:
			bases = append(bases, base)
		}
	}
	r.AnonymousClass(n, r.Field(n, "body"), bases...)
}

// narrowByInstanceof gives x the type A in the code that "x instanceof A" guards.
func narrowByInstanceof(r *syntax.Recorder, n node) {
	test := firstNamedChild(firstNamedChild(n))
	for r.TypeOf(test) == "binary_expression" && !r.Child(test, "&&").IsZero() {
		test = r.Field(test, "left")
	}
	if variable := r.Field(test, "left"); !r.Child(test, "instanceof").IsZero() && r.TypeOf(variable) == "identifier" {
		r.Narrow(variable, r.Type(r.Field(test, "right")), span{Start: test.EndByte(), End: r.Field(n, "consequence").EndByte()})
	}
}

func importECMA(r *syntax.Recorder, n node) {
	clause := firstNamedChild(n)
	module := r.Module(orElse(r.Field(n, "source"), r.Field(clause, "source")))
	for part := range clause.Children() {
		switch r.TypeOf(part) {
		case "identifier":
			if r.TypeOf(clause) == "import_clause" {
				item := r.Draft.Member(module, facts.Default)
				r.Mention(part, item, facts.Imports)
				r.ImportAs(part, item, false)
			} else {
				r.ImportAs(part, module, false)
			}
		case "namespace_import":
			r.ImportAs(firstNamedChild(part), module, false)
		case "named_imports":
			for item := range part.Children() {
				if name := r.Field(item, "name"); !name.IsZero() {
					r.ImportAs(orElse(r.Field(item, "alias"), name), r.Item(module, name), false)
				}
			}
		}
	}
}

func exportECMA(r *syntax.Recorder, n node) {
	var module draft.Expr
	if source := r.Field(n, "source"); !source.IsZero() {
		module = r.Module(source)
	}
	switch clause, all, last := r.Child(n, "export_clause"), r.Child(n, "namespace_export"), lastNamedChild(n); {
	case !clause.IsZero():
		for item := range clause.Children() {
			if name := r.Field(item, "name"); !name.IsZero() {
				exportItem(r, module, name, orElse(r.Field(item, "alias"), name))
			}
		}
	case !all.IsZero():
		r.TakeAll(all)
		r.Export(r.NameOf(lastNamedChild(all)), module)
	case module != 0:
		r.Export(0, module)
	case !r.Child(n, "default").IsZero():
		if name := r.Field(last, "name"); !name.IsZero() {
			r.Export(facts.Default, r.Defined(name, 0))
		} else {
			r.Export(facts.Default, r.Defined(r.Child(n, "default"), exported(r, last)))
		}
	case !r.Child(n, "=").IsZero():
		exportWhole(r, exported(r, last))
	}
}

func exportItem(r *syntax.Recorder, module draft.Expr, name, alias node) {
	value := r.Draft.Word(syntax.SpanOf(name), draft.AsValue)
	if module != 0 {
		value = r.Draft.Member(module, r.NameOf(name))
	}
	r.Mention(name, value, facts.Renames)
	r.Take(alias.StartByte())
	r.Export(r.NameOf(alias), value)
}

// exported returns a value that is exported, whose names are not handed over thereby.
func exported(r *syntax.Recorder, n node) draft.Expr {
	switch r.TypeOf(n) {
	case "identifier", "shorthand_property_identifier", "member_expression":
		r.Mention(n, r.Value(n), facts.Renames)
	case "object":
		for entry := range n.Children() {
			if entry = orElse(r.Field(entry, "value"), entry); r.TypeOf(entry) != "object" {
				exported(r, entry)
			}
		}
	}
	return r.Value(n)
}

func exportWhole(r *syntax.Recorder, value draft.Expr) {
	r.Export(facts.Default, value)
	r.Export(0, value)
}

// exportCommonJS reads "module.exports = a" and "exports.b = c".
func exportCommonJS(r *syntax.Recorder, n node) {
	target, value := r.Field(n, "left"), r.Field(n, "right")
	if string(r.TextOf(target)) == "module.exports" {
		name := orElse(r.Field(value, "name"), lastNamedChild(target))
		exportWhole(r, r.Defined(name, exported(r, value)))
	} else if owner := string(r.TextOf(r.Field(target, "object"))); owner == "exports" || owner == "module.exports" {
		name := lastNamedChild(target)
		r.Export(r.NameOf(name), r.Defined(name, exported(r, value)))
	}
}
