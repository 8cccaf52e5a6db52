package lang

import (
	"bytes"

	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/facts/draft"
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/parse/syntax"
)

var _ = register(&Language{
	Name: "zig", extensions: "zig", rules: zigRules, resolution: zigResolution, features: ImplicitReceiver,
	Modules: Modules{Beside: true},
	forms: func() []lex.Form {
		return []lex.Form{
			lex.LineComment("//!").As(lex.Remark), lex.LineComment("//"), lex.LineComment(`\\`).As(lex.String),
			lex.Quote(`"`), lex.Quote("'"),
		}
	},
})

func zigRules() syntax.Rules {
	container := func(nodeType syntax.Path, kind symbol.Kind) syntax.Rule {
		return syntax.Rule{
			Nodes: "variable_declaration", Kind: kind, Name: "^identifier", Body: nodeType + "/'{'", Only: syntax.Condition{When: nodeType},
		}
	}
	return syntax.Rules{
		Definitions: []syntax.Rule{
			{Nodes: "function_declaration", Kind: symbol.Method, In: syntax.Local}, // of a type that a function makes
			{Nodes: "function_declaration", Kind: symbol.Function, Only: syntax.Condition{When: ".body"}},
			{Nodes: "function_declaration", Kind: symbol.Function, Flags: syntax.Declaration},
			{Nodes: "test_declaration", Kind: symbol.Function, Name: "string|identifier", Body: "block", Flags: syntax.Test | syntax.Titled},
			container("struct_declaration", symbol.Struct), container("opaque_declaration", symbol.Struct),
			container("enum_declaration", symbol.Enum), container("error_set_declaration", symbol.Enum),
			container("binary_expression/error_set_declaration", symbol.Enum),
			container("union_declaration", symbol.Union),
			{Nodes: "variable_declaration", Kind: symbol.Variable, Name: "^identifier", Refine: readZigVariable},
			{Nodes: "container_field", Kind: symbol.Field, Refine: readZigField},
			{Nodes: "error_set_declaration", Kind: symbol.EnumMember, Name: "identifier", In: syntax.Member, List: true},
		},
		References: []syntax.Use{
			{Nodes: "builtin_function", Relation: symbol.Import, Name: "arguments/string", Only: zigBuiltin("@import")},
			{Nodes: "call_expression", Relation: symbol.Call, Name: ".function"},
			{Nodes: "struct_initializer", Relation: symbol.Call, Name: "^*"},
		},
		// The grammar reads "!f()" as a call of the type "!f", and "*a.B" as a member of "*a".
		Wrapped: map[string]syntax.Path{
			"error_union_type nullable_type pointer_type unary_expression try_expression": "*", "range_expression": ".right",
		},
		Qualified: map[string]syntax.Path{"field_expression": ".member"},
		Names:     "string identifier builtin_type",
		Closures:  "block",
		Modifiers: map[string]syntax.Flags{"pub": syntax.Exported, "export": syntax.Exported},
		Closer:    "}",
		Adjust: func(_ []byte, d, parent *symbol.Definition) {
			if d.Kind == symbol.Function && parent != nil && parent.Kind == symbol.Field { // whose type has no name
				d.Kind = symbol.Method
			}
		},
		Prepare: fillEmptyContainers,
		Mend: func(text []byte, attributes []span) []span {
			fillEmptyContainers(text)
			return attributes
		},
		Facts: zigFacts(),
	}
}

// fillEmptyContainers writes "struct {}" as "struct{_}", since the grammar wants a member.
func fillEmptyContainers(text []byte) {
	const longestTag = 100
	for open := 0; ; open++ {
		next := bytes.IndexByte(text[open:], '{')
		if next < 0 {
			return
		}
		open += next
		closer := chars.SkipSpace(text, open+1, len(text))
		if !chars.HasPrefix(text[closer:], "}") {
			continue
		}
		end := uint32(chars.TrimRight(text, 0, open, " "))
		if chars.HasSuffix(text[:end], ")") {
			end = chars.OpeningOf(text, span{Start: end - min(end, longestTag), End: end}, '(')
		}
		switch word := string(text[chars.WordStart(text, end):end]); {
		case word != "struct" && word != "enum" && word != "union" && word != "opaque":
		case closer > open+1:
			text[closer-1] = '_'
		case text[open-1] == ' ':
			copy(text[open-1:], "{_")
		}
	}
}

func zigBuiltin(name string) syntax.Condition {
	return syntax.Condition{When: "builtin_identifier", Is: name}
}

// readZigVariable keeps the declarations of a container, even of one that a function returns.
func readZigVariable(c *syntax.Collector, n, name node, d *syntax.Candidate) bool {
	if d.Surroundings == syntax.Local && !chars.HasPrefix(c.TextOf(n), "pub ") {
		return false
	}
	if c.TypeOf(name.Preceding()) == "const" {
		d.Kind = symbol.Constant
	}
	return !isZigAlias(c, n) || chars.HasPrefix(c.TextOf(n), "pub ") && !chars.HasPrefix(c.TextOf(lastNamedChild(n)), "@")
}

// isZigAlias reports whether a declaration only brings in a name, as "const Map = std.Map" does.
func isZigAlias(c *syntax.Collector, n node) bool {
	name, value := c.Child(n, "identifier"), lastNamedChild(n)
	if c.TypeOf(name.Preceding()) != "const" || name == value {
		return false
	}
	if c.TypeOf(value) == "field_expression" && string(c.TextOf(lastNamedChild(value))) == string(c.TextOf(name)) {
		return !c.Field(value, "object").IsZero()
	}
	for depth := 0; c.TypeOf(value) == "field_expression" && depth < syntax.MaxNameDepth; depth++ {
		value = c.Field(value, "object")
	}
	start := c.TextOf(orElse(c.Child(value, "builtin_identifier"), value))
	return string(start) == "@import" || string(start) == "@This" || string(start) == "std"
}

// readZigField drops the fields of tuples, which have only a type.
func readZigField(c *syntax.Collector, n, _ node, d *syntax.Candidate) bool {
	if chars.HasPrefix(c.Source[d.Span.End:], ",") {
		d.Span.End++
	}
	if !c.Field(n, "type").IsZero() {
		return true
	}
	d.Kind = symbol.EnumMember
	container := c.TypeOf(n.Parent())
	return (container == "enum_declaration" || container == "union_declaration") && string(c.TextOf(n)) != "_"
}

func zigResolution() Resolution { return Resolution{Lookup: ThroughReceiver | AnyArguments} }

func zigFacts() syntax.FactRules {
	enter := (*syntax.Recorder).EnterType
	return syntax.FactRules{
		Blocks:     "block if_statement for_statement while_statement switch_case",
		Sequential: true,
		Functions:  []syntax.Function{{Nodes: "function_declaration", Parameters: "parameters/*", Result: ".type", AnyArguments: true}},
		Parameters: []syntax.Parameter{{Nodes: "parameter", Names: ".name", Type: ".type"}},
		Bindings: []syntax.Binding{
			{Nodes: "container_field", Names: ".name", Type: ".type", Kind: syntax.Describes},
			{Nodes: "payload", Names: "identifier"},
		},
		Values: []syntax.Value{
			{Nodes: "builtin_function", Only: zigBuiltin("@import"), Read: func(r *syntax.Recorder, n node) draft.Expr {
				return r.Module(orElse(firstNamedChild(lastNamedChild(n)), n))
			}},
			{Nodes: "builtin_function", Only: zigBuiltin("@This"), Read: func(r *syntax.Recorder, n node) draft.Expr {
				if container := n.Parent().Parent(); r.TypeOf(container) == "source_file" {
					return r.Draft.At(n.StartByte(), facts.Expr{Op: facts.Enclosing})
				}
				return r.Draft.Apply(facts.TypeOf, r.Draft.At(n.StartByte(), facts.Expr{Op: facts.Self}))
			}},
			{Nodes: "call_expression", Op: facts.Call, Of: ".function"},
			{Nodes: "field_expression", Op: facts.Member, Of: ".object", Name: ".member"},
			{Nodes: "struct_initializer", Op: facts.Instance, Of: "^*"},
			{Nodes: "slice_type array_type", Op: facts.Sequence, Of: "*"},
			{Nodes: "index_expression", Op: facts.Element, Of: ".object"},
			{Nodes: "parenthesized_expression dereference_expression null_coercion_expression catch_expression", Op: syntax.Same, Of: "^*"},
		},
		Identifiers: "identifier", Reads: "identifier field_expression",
		NotReads: map[string]syntax.Path{
			"field_initializer block_label break_label error_type": "^identifier",
			"initializer_list": "assignment_expression/.left/.member",
		},
		Statements: map[string]func(*syntax.Recorder, node){
			"variable_declaration": declareZigVariable,
			"struct_declaration":   enter, "union_declaration": enter, "enum_declaration": enter,
			"using_namespace_declaration": func(r *syntax.Recorder, n node) { r.ImportAll(n, r.Value(lastNamedChild(n)), true) },
		},
		VisibleMembers: true,
	}
}

func declareZigVariable(r *syntax.Recorder, n node) {
	name, source := r.Child(n, "identifier"), lastNamedChild(n)
	if keyword := r.TypeOf(name.Preceding()); keyword != "const" && keyword != "var" {
		return // It is an assignment.
	}
	switch r.TypeOf(source) {
	case "struct_declaration", "opaque_declaration", "enum_declaration", "union_declaration", "error_set_declaration":
	default:
		if value := r.Value(source); isZigAlias(r.Collector, n) {
			r.Mention(source, value, facts.Imports)
			r.ImportAs(name, value, true)
		} else {
			r.Bind(name, r.Draft.FirstKnown(r.Type(r.Field(n, "type")), value), n.EndByte())
		}
	}
}
