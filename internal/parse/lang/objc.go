package lang

import (
	"bytes"
	"maps"

	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/facts/draft"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/parse/syntax"
)

var _ = register(&Language{
	Name: "objc", extensions: "m mm", aliases: "objective-c objectivec", ambiguous: "m", sniff: objcOrMatlab,
	Modules: includedHeaders,
	rules:   objcRules, resolution: objcResolution, forms: cForms, Family: "c", features: GlobalNames | BareCalls, testPrefixed: "m",
})

// A method is named by the first word of its selector. The other words are the labels of its arguments.
func objcRules() syntax.Rules {
	const methods = "method_definition method_declaration"
	category := syntax.Condition{When: "'('"}
	rules := cRules()
	rules.Definitions = append(rules.Definitions, []syntax.Rule{
		{Nodes: "class_interface class_implementation", Kind: symbol.Extension, Name: "^identifier", Only: category, Refine: readObjCType},
		{Nodes: "class_interface", Kind: symbol.Class, Name: "^identifier", Flags: syntax.Partial, Refine: readObjCType},
		{Nodes: "class_implementation", Kind: symbol.Class, Name: "^identifier", Flags: syntax.Partial, Refine: readObjCType},
		{Nodes: "protocol_declaration", Kind: symbol.Interface, Name: "^identifier", Refine: readObjCType},
		{Nodes: methods, Kind: symbol.Method, Name: "^identifier", Body: "compound_statement", Refine: readObjCMethod},
		{Nodes: "property_declaration", Kind: symbol.Property, Name: "struct_declaration/struct_declarator"},
		{Nodes: "instance_variable", Kind: symbol.Field, Name: "struct_declaration/struct_declarator"},
	}...)
	rules.References = append(rules.References, []syntax.Use{
		{Nodes: "module_import", Relation: symbol.Import, Name: "identifier", Joined: true},
		{Nodes: "message_expression", Relation: symbol.Call, Name: "^.method"},
		{Nodes: "class_interface", Relation: symbol.Base, Name: ".superclass"},
		{Nodes: "protocol_declaration", Relation: symbol.Base, Name: "protocol_reference_list/*"},
		{Nodes: "parameterized_arguments", Relation: symbol.Base, Name: "type_name/^*|*", Only: syntax.Condition{When: "../'@interface'"}},
	}...)
	delete(rules.Wrapped, "attributed_declarator") // The grammar has no use for it.
	maps.Copy(rules.Wrapped, map[string]syntax.Path{"block_pointer_declarator": ".declarator", "struct_declarator generic_specifier": "^*"})
	rules.TestPrefixes = "test"
	rules.Blocks, rules.Mend, rules.Prepare = nil, nil, blankAppleMacros
	rules.Sections = &syntax.Sections{Opens: opensObjCType, End: "@end", MemberStarts: []byte("-+@")}
	rules.Facts = objcFacts()
	return rules
}

func opensObjCType(line []byte) bool {
	return chars.HasPrefix(line, "@interface") || chars.HasPrefix(line, "@implementation") ||
		chars.HasPrefix(line, "@protocol ") && !bytes.Contains(line, []byte(";"))
}

func readObjCType(c *syntax.Collector, _, name node, d *syntax.Candidate) bool {
	d.Signature.End = chars.LineEnd(c.Source, name.EndByte(), d.Span.End)
	return true
}

func readObjCMethod(c *syntax.Collector, n, _ node, d *syntax.Candidate) bool {
	if c.Source[n.StartByte()] == '+' {
		d.Flags |= syntax.Static
	}
	if c.TypeOf(n) == "method_declaration" {
		d.Flags |= syntax.Declaration
	}
	return true
}

func objcResolution() Resolution {
	return Resolution{
		Lookup: Global | ThroughHeaders | Overloads | Labelled | CallsByName,
		Common: "addObject alloc class copy count description isEqual isEqualToString length mutableCopy objectForKey " +
			"removeAllObjects removeObject removeObjectForKey setObject setValue valueForKey",
	}
}

func objcFacts() syntax.FactRules {
	rules := cFacts()
	rules.Functions = append(rules.Functions, syntax.Function{Nodes: "block_literal", Parameters: "parameter_list/*"})
	rules.Blocks += " method_definition method_declaration"
	rules.Bindings = append(rules.Bindings,
		syntax.Binding{Nodes: "method_parameter", Names: "identifier", Type: "method_type/type_name"},
		syntax.Binding{Nodes: "struct_declaration", Names: "struct_declarator", Type: "type_identifier|generic_specifier", Kind: syntax.Describes},
	)
	rules.Patterns = []syntax.Pattern{
		{Nodes: "init_declarator pointer_declarator array_declarator block_pointer_declarator", Inner: ".declarator", Op: syntax.Same},
		{Nodes: "parenthesized_declarator struct_declarator", Inner: "*", Op: syntax.Same},
		{Nodes: "function_declarator", Inner: ".declarator", Op: facts.Function},
	}
	rules.Values = append(rules.Values,
		syntax.Value{Nodes: "message_expression", Read: readMessage},
		syntax.Value{Nodes: "type_name", Op: syntax.Same, Of: "^type_identifier|generic_specifier|typedefed_specifier"},
		syntax.Value{Nodes: "typedefed_specifier", Op: syntax.Same, Of: "protocol_reference_list/^*"},
	)
	rules.Reads, rules.MinorReads = "identifier field_expression", ""
	rules.NotReads = map[string]syntax.Path{"preproc_ifdef": ".name", "preproc_defined property_attribute class_declaration": "*"}
	rules.Statements = map[string]func(*syntax.Recorder, node){
		"method_definition": describeObjCMethod, "method_declaration": describeObjCMethod,
		"field_expression":   func(r *syntax.Recorder, n node) { referToAccessors(r, n) },
		"message_expression": func(r *syntax.Recorder, n node) { r.Value(n) },
	}
	rules.Words = map[string]facts.Op{"self": facts.Self, "super": facts.Super}
	rules.TypeWords = map[string]facts.Op{"instancetype": facts.Self}
	return rules
}

// readSelector returns the first word of the selector in a message or a method, the others, and the number of arguments.
func readSelector(r *syntax.Recorder, n node) (name node, labels facts.Labels, count uint8) {
	for child := range n.Children() {
		word := child.Preceding()
		if kind := r.TypeOf(child); kind != ":" && kind != "method_parameter" || r.TypeOf(word) != "identifier" {
			continue
		}
		if count = min(count+1, facts.AnyCount-1); count == 1 {
			name = word
		} else {
			labels |= facts.LabelOf(r.NameOf(word))
			r.Take(word.StartByte())
		}
	}
	return orElse(name, orElse(r.Field(n, "method"), r.Child(n, "identifier"))), labels, count
}

func describeObjCMethod(r *syntax.Recorder, n node) {
	name, labels, count := readSelector(r, n)
	r.Draft.Describe(name.StartByte(), r.Draft.Add(facts.Expr{
		Op: facts.Function, A: r.Type(firstNamedChild(r.Child(n, "method_type"))),
		N: facts.Arity{Least: count, Most: count}.Pack(), Name: facts.PackLabels(labels, labels),
	}), 0)
}

// readMessage records a message as a call, and returns its result.
func readMessage(r *syntax.Recorder, n node) draft.Expr {
	name, labels, count := readSelector(r, n)
	if name.IsZero() {
		return 0
	}
	d, receiver := r.Draft, r.Value(firstNamedChild(n))
	method := d.Member(receiver, r.NameOf(name))
	r.Take(name.StartByte())
	d.Refer(name.StartByte(), draft.Ref{Expr: method, Role: facts.Calls, Arguments: count, Labels: labels})
	switch word := r.TextOf(name); {
	case string(word) == "alloc", string(word) == "new":
		return d.Apply(facts.Instance, receiver)
	case string(word) == "class", chars.HasWordPrefix(word, "init"):
		return receiver
	case count == 0: // It may read a property.
		return method
	}
	return d.Add(facts.Expr{Op: facts.Call, A: method, N: facts.AnyCount})
}
