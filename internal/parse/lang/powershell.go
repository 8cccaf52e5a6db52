package lang

import (
	"bytes"
	"strings"

	"sindexer/internal/lazy"
	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/facts/draft"
	"sindexer/internal/parse/grammars/scanners"
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/parse/syntax"
)

var _ = register(&Language{
	Name: "powershell", extensions: "ps1 psm1", interpreters: "pwsh", aliases: "pwsh",
	Modules: Modules{Suffixes: ".psm1 .ps1", Beside: true},
	rules:   powershellRules, scanner: scanners.PowerShell, features: BareCalls | GlobalNames | IgnoresCase,
	resolution: func() Resolution {
		return Resolution{Lookup: Global | AnyArguments, Common: "Add Clear Contains ContainsKey Dispose Equals GetType Invoke Remove Replace Split ToString Trim"}
	},
	forms: func() []lex.Form {
		return lex.HashStyle(lex.BlockComment("<#", "#>"), lex.RawQuote(`@"`, "\n\"@"), lex.RawQuote("@'", "\n'@"))
	},
})

// powershellLevels lists the nodes, one for each level of precedence, that the grammar puts around every operand.
const powershellLevels = "left_assignment_expression logical_expression bitwise_expression comparison_expression additive_expression " +
	"multiplicative_expression format_expression range_expression array_literal_expression unary_expression"

func powershellRules() syntax.Rules {
	const method = "member_name/simple_name"
	return syntax.Rules{
		Definitions: []syntax.Rule{
			{Nodes: "function_statement", Kind: symbol.Function, Name: "function_name", Body: "^'{'", Refine: readPowerShellFunction},
			{Nodes: "class_statement", Kind: symbol.Class, Name: "^simple_name", Body: "^'{'", Refine: readPowerShellBases},
			{Nodes: "enum_statement", Kind: symbol.Enum, Name: "^simple_name", Body: "^'{'"},
			{Nodes: "enum_member", Kind: symbol.EnumMember, Name: "^simple_name"},
			{Nodes: "class_method_definition", Kind: symbol.Method, Name: "^simple_name", Body: "^'{'"},
			{Nodes: "class_property_definition", Kind: symbol.Field, Name: "^variable", Refine: readPowerShellVariable},
			{Nodes: "assignment_expression", Kind: symbol.Variable, Name: "left_assignment_expression", In: syntax.TopLevel,
				Only: syntax.Condition{When: "assignement_operator", Is: "="}, Refine: readPowerShellVariable},
		},
		References: []syntax.Use{
			{Nodes: "command", Relation: symbol.Call, Name: "command_name|command_name_expr/command_name"},
			{Nodes: "invokation_expression", Relation: symbol.Call, Only: syntax.Condition{When: method}},
			{Nodes: "type_spec", Relation: symbol.TypeUse, Name: "type_name", Capitalized: true},
		},
		Facts: syntax.FactRules{
			Functions: []syntax.Function{
				{Nodes: "function_statement", AnyArguments: true},
				{Nodes: "class_method_definition", Result: "type_literal", AnyArguments: true},
			},
			Bindings: []syntax.Binding{
				{Nodes: "assignment_expression", Names: "left_assignment_expression", Value: ".value", Kind: syntax.InFunction},
				{Nodes: "script_parameter class_method_parameter", Names: "^variable", Type: "type_literal|attribute_list/attribute/type_literal"},
			},
			Patterns: []syntax.Pattern{{Nodes: powershellLevels, Inner: "^*", Op: syntax.Same}},
			Values: []syntax.Value{
				{Nodes: "invokation_expression", Only: syntax.Condition{When: method, Is: "new New"}, Op: facts.Instance, Of: "^type_literal"},
				{Nodes: "invokation_expression", Op: facts.Call, Of: "^*", Name: method},
				{Nodes: "member_access", Op: facts.Member, Of: "^*", Name: method},
				{Nodes: "cast_expression", Op: facts.Instance, Of: "^type_literal"},
				{Nodes: "type_literal", InTypes: true, Op: syntax.Same, Of: "type_spec/type_name"},
				{Nodes: "type_literal", Read: func(r *syntax.Recorder, n node) draft.Expr { return r.Entity(n) }},
				{Nodes: "pipeline pipeline_chain parenthesized_expression expression_with_unary_operator " + powershellLevels,
					Only: syntax.Condition{Unless: "command"}, Op: syntax.Same, Of: "^*"},
				{Nodes: "string_literal", Op: facts.Builtin, Word: "string"},
			},
			Identifiers: "variable simple_name command_name", TypeIdentifiers: "type_identifier",
			MinorReads: "member_access",
			Statements: map[string]func(*syntax.Recorder, node){
				"command": importPowerShell, "invokation_expression": callPowerShellClass, "variable": readFunctionVariable,
			},
			Words: map[string]facts.Op{"$this": facts.Self},
		},
		Qualified: map[string]syntax.Path{"invokation_expression member_access": method, "type_name": "type_identifier"},
		Names:     "command_name function_name variable",
		Closures:  "script_block_expression statement_block",
		Modifiers: map[string]syntax.Flags{"static": syntax.Static, "hidden": syntax.Private},
		Public:    true,
		Closer:    "}",
		Prepare:   simplifyArguments, Transparent: "statement_list",
		Adjust: func(text []byte, d, parent *symbol.Definition) {
			if d.Kind == symbol.Method && parent != nil && bytes.EqualFold(d.Name.Of(text), parent.Name.Of(text)) {
				d.Kind = symbol.Constructor
			}
		},
	}
}

// readPowerShellFunction drops the scope from a name such as global:Get-Cart, and takes the help at the top of the body.
func readPowerShellFunction(c *syntax.Collector, n, _ node, d *syntax.Candidate) bool {
	d.Name.Start += uint32(bytes.IndexByte(d.Name.Of(c.Source), ':') + 1)
	if at := chars.SkipSpace(c.Source, min(d.Signature.End+1, n.EndByte()), n.EndByte()); chars.HasPrefix(c.Source[at:], "<#") {
		d.Doc = span{Start: at, End: chars.SkipPast(c.Source, at, n.EndByte(), "#>")}
	}
	return true
}

func readPowerShellBases(c *syntax.Collector, n, name node, _ *syntax.Candidate) bool {
	for child := range n.Children() {
		if child != name && c.TypeOf(child) == "simple_name" {
			c.NoteReference(symbol.Reference{Name: syntax.SpanOf(child), Relation: symbol.Base})
		}
	}
	return true
}

// readPowerShellVariable names a variable without its sign and scope. It drops a member, an element and $env:A.
func readPowerShellVariable(c *syntax.Collector, _, target node, d *syntax.Candidate) bool {
	d.Name = span{Start: chars.WordStart(c.Source, target.EndByte()), End: target.EndByte()}
	d.Name.Start = max(d.Name.Start, target.StartByte())
	if chars.HasPrefix(d.Name.Of(c.Source), "$") {
		d.Name.Start++
	}
	front := strings.ToLower(string(c.Source[target.StartByte():d.Name.Start]))
	if strings.HasPrefix(front, "[") { // a type
		front = strings.TrimSpace(front[strings.LastIndexByte(front, ']')+1:])
	}
	return (front == "$" || front == "$script:" || front == "$global:") && string(d.Name.Of(c.Source)) != "null"
}

// powershellImport matches a command that loads a script or module. Its group is the path, from the script's folder.
// An underscore may have taken the place of a variable's sign; see simplifyArguments.
var powershellImport = lazy.Regexp(`(?i)^(?:[.&]|using module|import-module(?: +-(?:name|force))*) +` +
	`(?:\(join-path (?:-path )?\$PSScriptRoot (?:-childpath )?)?["']?(?:[$_]\{?PSScriptRoot\}?[/\\])?([a-z\d.][-\w./\\]*)(?:["')\s]|$)`)

func importPowerShell(r *syntax.Recorder, n node) {
	const longest = 300
	text := r.TextOf(n)
	if len(text) == 0 || !strings.ContainsRune(".&uUiI", rune(text[0])) {
		return
	}
	at := powershellImport().FindSubmatchIndex(text[:min(len(text), longest)])
	if at == nil {
		return
	}
	path := strings.ReplaceAll(string(text[at[2]:at[3]]), `\`, "/")
	if chars.IsLetter(text[0]) || strings.HasSuffix(strings.ToLower(path), ".ps1") { // Otherwise it runs a command.
		r.Draft.Import(n.StartByte()+uint32(at[2]), facts.Import{Path: path})
	}
}

// callPowerShellClass reads [Cart]::new() as a call of Cart.
func callPowerShellClass(r *syntax.Recorder, n node) {
	class, member := r.Child(r.Child(firstNamedChild(n), "type_spec"), "type_name"), r.Child(n, "member_name")
	if !class.IsZero() && bytes.EqualFold(r.TextOf(member), []byte("new")) {
		r.Take(member.StartByte())
		r.Mention(class, r.Entity(class), facts.Calls)
	}
}

// readFunctionVariable reads ${function:Get-Cart} as handing that function over.
func readFunctionVariable(r *syntax.Recorder, n node) {
	if drive, name, ok := bytes.Cut(bytes.Trim(r.TextOf(n), "${}"), []byte(":")); ok && bytes.EqualFold(drive, []byte("function")) {
		at := n.StartByte() + 1
		function := r.Draft.Name(facts.NameOf(name), at, draft.AsCallee)
		r.Draft.Refer(at, draft.Ref{Expr: function, Role: facts.Reads, Labels: facts.HandedOver, Arguments: facts.AnyCount})
	}
}
