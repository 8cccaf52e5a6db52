package lang

import (
	"path"
	"strings"

	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/facts/draft"
	"sindexer/internal/parse/syntax"
)

func goResolution() Resolution {
	return Resolution{
		Lookup:      InFolder | Structural,
		Predeclared: "append cap clear close complex copy delete imag len make max min new panic print println real recover",
		Common: "Add Bytes Close Done Elem Err Error Get Header Kind Len Load Lock Name Next Read Reset Set Size Store String " +
			"Type Unlock Wait Write WriteString",
		Yields: "Load Swap",
		Passes: "append Clone Clip Compact Delete DeleteFunc Grow Insert Concat",
	}
}

func goFacts() syntax.FactRules {
	const results = ".result/parameter_declaration/.name/../.type|.result/parameter_declaration/.type|.result"
	calling := func(names string) syntax.Condition { return syntax.Condition{When: ".function", Is: names} }
	return syntax.FactRules{
		Blocks: "block if_statement for_statement expression_switch_statement type_switch_statement expression_case type_case " +
			"default_case communication_case",
		Sequential: true,
		Functions: []syntax.Function{{
			Nodes:      "function_declaration method_declaration func_literal function_type method_elem",
			Parameters: ".parameters/*", Result: results,
		}},
		Parameters: []syntax.Parameter{
			{Nodes: "parameter_declaration", Names: ".name", Type: ".type"},
			{Nodes: "variadic_parameter_declaration", Names: ".name", Type: ".type", Kind: syntax.Rest},
		},
		Bindings: []syntax.Binding{
			{Nodes: "var_spec const_spec", Names: "identifier", Type: ".type", Value: ".value/*"},
			{Nodes: "short_var_declaration", Names: ".left/*", Value: ".right/*"},
			{Nodes: "receive_statement", Names: ".left/*", Value: ".right", Only: syntax.Condition{When: "':='"}},
			{Nodes: "method_declaration function_declaration func_literal", Names: ".result/parameter_declaration/.name", Value: ".result/parameter_declaration/.name/../.type"},
			{Nodes: "field_declaration", Names: "field_identifier", Type: ".type", Kind: syntax.Describes},
			{Nodes: "type_spec type_alias", Names: ".name", Type: ".type", Kind: syntax.Describes, Only: syntax.Condition{Unless: "struct_type|interface_type"}},
			{Nodes: "type_parameter_declaration", Names: ".name", Type: ".type", Kind: syntax.TypeParameters},
		},
		Values: []syntax.Value{
			{Nodes: "call_expression", Only: calling("new make"), Op: facts.Instance, Of: ".arguments/^*"},
			{Nodes: "call_expression", Op: facts.Call, Of: ".function", Arguments: ".arguments/*"},
			{Nodes: "selector_expression", Op: facts.Member, Of: ".operand", Name: ".field"},
			{Nodes: "qualified_type", Read: func(r *syntax.Recorder, n node) draft.Expr {
				return r.Draft.Apply(facts.Instance, r.Draft.Path(0, syntax.SpanOf(n), draft.AsType))
			}},
			{Nodes: "composite_literal type_assertion_expression type_conversion_expression", Op: facts.Instance, Of: ".type"},
			{Nodes: "generic_type", Op: facts.Instance, Of: ".type", With: ".type_arguments/*"},
			{Nodes: "unary_expression", Only: syntax.Condition{When: "'<-'"}, Op: facts.Element, Of: ".operand"},
			{Nodes: "unary_expression slice_expression", Op: syntax.Same, Of: ".operand"},
			{Nodes: "binary_expression", Op: syntax.Same, Of: ".left"},
			{Nodes: "parenthesized_expression type_elem type_constraint", Op: syntax.Same, Of: "^*"},
			{Nodes: "index_expression", Op: facts.Element, Of: ".operand"},
			{Nodes: "slice_type array_type implicit_length_array_type", Op: facts.Sequence, Of: ".element"},
			{Nodes: "map_type", Op: facts.Sequence, Of: ".value", With: ".key"},
			{Nodes: "channel_type", Op: facts.Sequence, Of: ".value", With: ".value"},
			{Nodes: "struct_type interface_type", Read: readGoMembers},
			{Nodes: "interpreted_string_literal raw_string_literal", Op: facts.Builtin, Word: "string"},
			{Nodes: "nil", Op: facts.Nothing},
		},
		Identifiers: "identifier package_identifier", TypeIdentifiers: "type_identifier",
		Reads:    "identifier selector_expression",
		NotReads: map[string]syntax.Path{"keyed_element": ".key/identifier"},
		Spreads:  "variadic_argument",
		Statements: map[string]func(*syntax.Recorder, node){
			"package_clause": func(r *syntax.Recorder, n node) {
				r.Draft.SetPackage(r.Draft.Namespaces(0, syntax.SpanOf(firstNamedChild(n))))
			},
			"import_spec": importGoPackage, "method_declaration": bindGoReceiver, "range_clause": bindGoRange,
			"type_case default_case": bindGoCase,
		},
		Words: map[string]facts.Op{
			"bool byte complex64 complex128 error float32 float64 int int8 int16 int32 int64 rune string uint uint8 uint16 " +
				"uint32 uint64 uintptr any": facts.Builtin,
			"_": facts.Unknown,
		},
	}
}

// importGoPackage takes a package's name from its path, as convention has it.
func importGoPackage(r *syntax.Recorder, n node) {
	module, alias := r.Module(r.Field(n, "path")), r.Field(n, "name")
	folder, name := path.Split(strings.Trim(string(r.TextOf(r.Field(n, "path"))), "\"`"))
	if folder != "" && strings.TrimRight(name, "0123456789") == "v" {
		name = path.Base(folder)
	}
	name, _, _ = strings.Cut(strings.TrimSuffix(strings.TrimPrefix(name, "go-"), "-go"), ".")
	switch r.TypeOf(alias) {
	case "dot":
		r.ImportAll(n, module, false)
	case "package_identifier":
		r.ImportAs(alias, module, false)
	case "":
		r.Import(facts.Named(name), n.StartByte(), module, false)
	}
}

// bindGoReceiver declares a method's receiver, and the type parameters that its type lists.
func bindGoReceiver(r *syntax.Recorder, n node) {
	receiver := firstNamedChild(firstNamedChild(n))
	declared := r.Field(receiver, "type")
	r.Bind(r.Field(receiver, "name"), r.Type(declared), receiver.EndByte())
	if r.TypeOf(declared) == "pointer_type" {
		declared = firstNamedChild(declared)
	}
	position := 0
	for argument := range r.Child(declared, "type_arguments").Children() {
		if argument.IsNamed() {
			r.DeclareTypeParameter(argument, position, 0)
			position++
		}
	}
}

func bindGoRange(r *syntax.Recorder, n node) {
	if r.Child(n, ":=").IsZero() {
		return
	}
	pair, position := r.Draft.Apply(facts.Each, r.Value(r.Field(n, "right"))), 0
	for name := range r.Field(n, "left").Children() {
		if name.IsNamed() {
			r.Bind(name, r.Draft.Part(pair, position), n.EndByte())
			position++
		}
	}
}

// bindGoCase declares the variable of a type switch, which has the type of a case that lists just one.
func bindGoCase(r *syntax.Recorder, n node) {
	statement := n.Parent()
	name := firstNamedChild(r.Field(statement, "alias"))
	if name.IsZero() {
		return
	}
	value := r.Value(r.Field(statement, "value"))
	if listed := r.Field(n, "type"); !listed.IsZero() && r.Child(n, ",").IsZero() {
		value = r.Type(listed)
	}
	r.Take(name.StartByte())
	r.BindWithin(r.NameOf(name), value, span{Start: n.StartByte() + 1, End: n.EndByte()})
}

// readGoMembers returns a value of a struct or interface that has no name.
func readGoMembers(r *syntax.Recorder, n node) draft.Expr {
	if list := r.Child(n, "field_declaration_list"); !list.IsZero() {
		n = list
	}
	var fields []draft.Expr
	for member := range n.Children() {
		value := r.Type(r.Field(member, "type"))
		if r.TypeOf(member) == "method_elem" || r.TypeOf(member) == "type_elem" {
			value = r.Type(member)
		}
		if member.IsNamed() && r.Field(member, "name").IsZero() && !chars.HasPrefix(r.TextOf(member), "/") {
			fields = append(fields, r.Draft.Field(0, value))
		}
		for name := range member.Children() {
			if r.TypeOf(name) == "field_identifier" {
				fields = append(fields, r.Draft.Field(r.NameOf(name), value))
			}
		}
	}
	return r.Draft.Object(fields)
}
