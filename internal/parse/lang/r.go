package lang

import (
	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/grammars/scanners"
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/parse/syntax"
)

var _ = register(&Language{
	Name: "r", extensions: "r", files: ".rprofile", interpreters: "Rscript",
	Modules: Modules{Beside: true},
	rules:   rRules, scanner: scanners.R, features: GlobalNames, testPrefixed: "r",
	// All of a project's names are in the outermost namespace, where its addresses are bound too.
	resolution: func() Resolution { return Resolution{Lookup: InNamespace | Global | AnyArguments} },
	forms: func() []lex.Form {
		return []lex.Form{lex.LineComment("#"), lex.LongQuote(`"`), lex.LongQuote("'"), lex.Quote("`").As(lex.Code)}
	},
})

// rClassMakers lists the functions whose result is a class.
const rClassMakers = "R6Class setRefClass setClass ggproto new_class"

// rImporters lists the functions that load a package or a file.
const rImporters = "library require requireNamespace source sys.source"

func rRules() syntax.Rules {
	assigns := syntax.Condition{When: ".operator", Is: "<- <<- ="}
	calling := func(functions string) syntax.Condition { return syntax.Condition{When: ".function", Is: functions} }
	const title = ".arguments/^argument/.value"
	return syntax.Rules{
		Definitions: []syntax.Rule{
			{Nodes: "binary_operator", Kind: symbol.Variable, Name: ".lhs", Only: assigns, Refine: readRAssignment},
			{Nodes: "argument", Kind: symbol.Field, In: syntax.Member, Refine: readRMember},
			{Nodes: "call", Kind: symbol.Class, Name: title, Only: calling(rClassMakers), In: syntax.TopLevel, Refine: readRTitled},
			{Nodes: "call", Kind: symbol.Function, Name: title, Only: calling("setGeneric setMethod setReplaceMethod"), Refine: readRTitled},
			{Nodes: "call", Kind: symbol.Function, Name: title, Only: calling("test_that"), Flags: syntax.Test | syntax.Titled, Refine: readRTitled},
		},
		References: []syntax.Use{
			{Nodes: "call", Relation: symbol.Import, Name: title, Only: calling(rImporters)},
			{Nodes: "call", Relation: symbol.Call, Name: ".function"},
		},
		Facts: syntax.FactRules{
			Sequential: true,
			Functions:  []syntax.Function{{Nodes: "function_definition", Parameters: ".parameters/parameter/.name", AnyArguments: true}},
			Bindings: []syntax.Binding{
				{Nodes: "binary_operator", Only: syntax.Condition{When: ".operator", Is: "<- ="}, Names: ".lhs", Value: ".rhs", Kind: syntax.InFunction},
				{Nodes: "for_statement", Names: ".variable", Kind: syntax.InFunction},
			},
			Values: []syntax.Value{
				{Nodes: "call", Only: syntax.Condition{When: ".function/.rhs", Is: "new"}, Op: facts.Instance, Of: ".function/.lhs"},
				{Nodes: "call", Op: facts.Call, Of: ".function"},
			},
			Identifiers: "identifier",
			Reads:       "identifier extract_operator namespace_operator",
			NotReads:    map[string]syntax.Path{"argument": ".name"},
			Statements:  map[string]func(*syntax.Recorder, node){"binary_operator": bindRName, "argument": readRArgument, "call": readRCall},
			Words:       map[string]facts.Op{"self": facts.Self, "private": facts.Self, "super": facts.Super},
		},
		Qualified:    map[string]syntax.Path{"extract_operator namespace_operator": ".rhs"},
		Names:        "string",
		Closures:     "function_definition",
		Constructors: "initialize",
		Public:       true,
		Closer:       "}",
	}
}

// readRAssignment tells by the value what an assignment defines.
func readRAssignment(c *syntax.Collector, n, _ node, d *syntax.Candidate) bool {
	value := lastNamedChild(n)
	for depth := 0; depth < syntax.MaxNameDepth && c.TypeOf(value) == "binary_operator" && string(c.TextOf(c.Field(value, "operator"))) == "<-"; depth++ {
		value = lastNamedChild(value) // a <- b <- function
	}
	if readRFunction(c, value, d) {
		return true
	}
	if maker, _ := c.Resolve(c.Field(value, "function")); c.TypeOf(value) == "call" && lists(rClassMakers, string(maker.Of(c.Source))) {
		d.Kind = symbol.Class
		readRClass(c, value, d)
		return true
	}
	return d.Surroundings == syntax.TopLevel && d.Owner.Empty() && c.TypeOf(n.Parent()) == "program"
}

// readRFunction makes a function of a definition whose value is one.
func readRFunction(c *syntax.Collector, value node, d *syntax.Candidate) bool {
	if c.TypeOf(value) != "function_definition" {
		return false
	}
	if d.Kind = symbol.Function; !c.Field(value, "parameters").IsZero() {
		d.Signature.End = c.Field(value, "parameters").EndByte()
	}
	return true
}

// readRTitled keeps a call that names what it defines in a string.
func readRTitled(c *syntax.Collector, n, title node, d *syntax.Candidate) bool {
	if c.TypeOf(title) != "string" {
		return false
	}
	if d.Signature.End = title.EndByte(); d.Kind == symbol.Class {
		readRClass(c, n, d)
	}
	return true
}

// readRClass notes the bases in the call that makes a class, and ends its signature with the first line.
func readRClass(c *syntax.Collector, call node, d *syntax.Candidate) {
	d.Signature.End = chars.LineEnd(c.Source, call.StartByte(), call.EndByte())
	isProto, position := chars.HasSuffix(c.TextOf(c.Field(call, "function")), "ggproto"), 0
	for argument := range c.Field(call, "arguments").Children() {
		if c.TypeOf(argument) != "argument" {
			continue
		}
		label := string(c.TextOf(c.Field(argument, "name")))
		if position++; label == "inherit" || label == "contains" || label == "parent" || isProto && position == 2 && label == "" {
			if base, qualifier := c.Resolve(c.Field(argument, "value")); !base.Empty() && string(base.Of(c.Source)) != "NULL" {
				c.NoteReference(symbol.Reference{Name: base, Qualifier: qualifier, Relation: symbol.Base})
			}
		}
	}
}

// readRMember keeps the functions among the arguments that make a class, and the fields in its lists of members.
func readRMember(c *syntax.Collector, n, _ node, d *syntax.Candidate) bool {
	list := string(c.TextOf(c.Field(n.Parent().Parent().Parent(), "name")))
	if list == "private" {
		d.Apply(syntax.Private)
	}
	return readRFunction(c, c.Field(n, "value"), d) || lists("public private fields slots representation properties", list)
}

// rAddress returns the address that a name with a dot is.
func rAddress(r *syntax.Recorder, name node) (a address, ok bool) {
	if nodeType := r.TypeOf(name); nodeType != "identifier" && nodeType != "string" {
		return a, false
	}
	whole := chars.Unquote(r.Source, syntax.SpanOf(name)).Of(r.Source)
	last := symbol.LastPart(whole)
	return address{facts.NameOf(whole[:len(whole)-len(last)]), facts.NameOf(last)}, len(last) < len(whole)
}

func rNameStart(r *syntax.Recorder, name node) uint32 {
	return chars.Unquote(r.Source, syntax.SpanOf(name)).Start
}

// bindRName gives its address to a definition whose name has a dot.
func bindRName(r *syntax.Recorder, n node) {
	name, d := firstNamedChild(n), r.Previous()
	if a, ok := rAddress(r, name); ok && d != nil && d.Name.Start == rNameStart(r, name) {
		a.bind(r, d.Name.Start)
	}
}

// readRArgument reads a name with a dot that is handed to a function.
func readRArgument(r *syntax.Recorder, n node) {
	if value := r.Field(n, "value"); r.TypeOf(value) == "identifier" {
		referToRAddress(r, value, facts.Reads)
	}
}

func referToRAddress(r *syntax.Recorder, name node, role facts.Role) {
	if a, ok := rAddress(r, name); ok {
		at := rNameStart(r, name)
		referAt(r, at, a.value(r, at), role)
	}
}

// readRCall reads the calls that the rules cannot: of a name with a dot, and of a class through Class$new.
// It also records imports, since a node that has a hook is left to it for those.
func readRCall(r *syntax.Recorder, n node) {
	function := r.Field(n, "function")
	switch member := lastNamedChild(function); {
	case r.TypeOf(function) == "extract_operator" && string(r.TextOf(member)) == "new":
		r.Take(member.StartByte())
		class := firstNamedChild(function)
		r.Mention(class, r.Entity(class), facts.Calls)
	case lists(rImporters, string(r.TextOf(function))):
		if module := r.Field(r.Child(r.Field(n, "arguments"), "argument"), "value"); r.TypeOf(module) == "string" ||
			r.TypeOf(module) == "identifier" && lists("library require", string(r.TextOf(function))) {
			r.Module(module)
			r.Take(module.StartByte())
		}
		r.Take(function.StartByte())
	default:
		referToRAddress(r, function, facts.Calls)
	}
}
