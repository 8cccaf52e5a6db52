package lang

import (
	"bytes"

	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/grammars/scanners"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/parse/syntax"
)

var _ = register(&Language{
	Name: "javascript", label: "javascript", labelled: "js jsx", extensions: "mjs cjs",
	Modules:      nodeModules,
	interpreters: "node nodejs bun", aliases: "node",
	rules: javascriptRules, resolution: ecmaResolution, scanner: scanners.JavaScript, forms: scriptForms,
	indexFiles: "index",
	generated:  ".min.js npm-shrinkwrap.json", testLine: `(?:Deno\.|QUnit\.)?` + describeCall,
})

// ecmaRules holds what JavaScript and TypeScript share.
func ecmaRules() syntax.Rules {
	return syntax.Rules{
		Definitions: []syntax.Rule{
			{Nodes: "function_declaration", Kind: symbol.Function},
			{Nodes: "generator_function_declaration", Kind: symbol.Function, Flags: syntax.Generator},
			{Nodes: "function_expression generator_function", Kind: symbol.Function, Refine: unlessJustNamed},
			{Nodes: "class_declaration", Kind: symbol.Class},
			{Nodes: "class", Kind: symbol.Class, Refine: unlessJustNamed},
			{Nodes: "method_definition", Kind: symbol.Method, Refine: readMethod},
			{
				Nodes: "lexical_declaration variable_declaration", Kind: symbol.Variable, Name: "variable_declarator",
				Refine: readVariable,
			},
			{Nodes: "assignment_expression", Kind: symbol.Variable, Name: ".left", Refine: readAssignment},
			{Nodes: "pair", Kind: symbol.Method, Name: ".key", Refine: readPair},
			{Nodes: "export_statement", Kind: symbol.Function, Name: "'default'", Refine: readDefaultExport},
			{Nodes: "export_specifier", Refine: noteExport},
		},
		References: []syntax.Use{
			{Nodes: "import_statement export_statement", Relation: symbol.Import, Name: ".source"},
			{
				Nodes: "call_expression", Relation: symbol.Import, Name: ".arguments/string",
				Only: syntax.Condition{When: ".function", Is: "require import"},
			},
			{Nodes: "call_expression", Relation: symbol.Call, Name: "await_expression/^*|.function"},
			{Nodes: "new_expression", Relation: symbol.Call, Name: ".constructor"},
			{Nodes: "decorator", Relation: symbol.Call, Name: "identifier|member_expression"},
		},
		Wrapped:      map[string]syntax.Path{"variable_declarator": ".name"},
		Qualified:    map[string]syntax.Path{"member_expression": ".property", "subscript_expression": "string"},
		Names:        "string computed_property_name",
		Wrappers:     "export_statement",
		Closures:     "arrow_function function_expression generator_function class_static_block for_statement",
		Decorators:   "decorator",
		Yields:       "yield_expression",
		Modifiers:    map[string]syntax.Flags{"export": syntax.Exported, "async": syntax.Async, "static": syntax.Static, "const": syntax.Constant},
		Constructors: "constructor",
		Adjust:       adjustECMA,
		Closer:       "}",
		Blocks:       ecmaBlocks(),
	}
}

// jsxUse makes <Button/> a call, but not <div/>.
var jsxUse = syntax.Use{
	Nodes: "jsx_opening_element jsx_self_closing_element", Relation: symbol.Call, Name: ".name", Capitalized: true,
}

func javascriptRules() syntax.Rules {
	l := ecmaRules()
	l.Facts = javascriptFacts()
	l.Definitions = append(l.Definitions,
		syntax.Rule{Nodes: "field_definition", Kind: symbol.Field, Name: ".property", Refine: readField})
	l.References = append(l.References, jsxUse, syntax.Use{Nodes: "class_heritage", Relation: symbol.Base, Name: "^*"})
	return l
}

// adjustECMA makes the members of a class as visible as the class.
func adjustECMA(text []byte, d, parent *symbol.Definition) {
	switch {
	case text[d.Name.Start] == '#':
		d.Traits |= symbol.Private
	case parent == nil || parent.Kind.IsCallable() || parent.Kind == symbol.Module || d.Traits&symbol.Private != 0:
	case !bytes.HasPrefix(d.Signature.Of(text), []byte("protected")):
		d.Traits |= parent.Traits & symbol.Exported
	}
}

// takeValue makes d a function or a class if value is one, and reports whether it is.
func takeValue(c *syntax.Collector, value node, d *syntax.Candidate) bool {
	for depth := 0; !value.IsZero() && depth < syntax.MaxNameDepth; depth++ {
		switch c.TypeOf(value) {
		case "generator_function":
			d.Flags |= syntax.Generator
			fallthrough
		case "arrow_function", "function_expression":
			d.Kind = symbol.Function
		case "class":
			d.Kind = symbol.Class
		case "assignment_expression":
			value = c.Field(value, "right")
			continue
		case "parenthesized_expression", "as_expression", "satisfies_expression":
			value = firstNamedChild(value)
			continue
		case "call_expression":
			if !wrapsFunction(c, value) {
				return false
			}
			value = firstNamedChild(c.Field(value, "arguments"))
			continue
		default:
			return false
		}
		if body := c.Field(value, "body"); !body.IsZero() {
			d.Signature.End = body.StartByte()
		}
		if !c.Child(value, "type_parameters").IsZero() {
			d.Flags |= syntax.Generic
		}
		return true
	}
	return false
}

// wrapsFunction reports whether a call gives back the function that it is passed, as React's wrappers do.
func wrapsFunction(c *syntax.Collector, call node) bool {
	callee, _ := c.Resolve(c.Field(call, "function"))
	return wrapsFunctions(callee.Of(c.Source))
}

func wrapsFunctions(callee []byte) bool {
	switch string(callee) {
	case "memo", "forwardRef", "observer", "useCallback", "debounce", "throttle", "memoize", "once":
		return true
	}
	return false
}

// unlessJustNamed drops the second f of "const f = function f() {}".
func unlessJustNamed(c *syntax.Collector, _, _ node, d *syntax.Candidate) bool {
	outer := c.Previous()
	return outer == nil || outer.Span.End < d.Span.End || !chars.SameText(c.Source, outer.Name, d.Name)
}

func readMethod(c *syntax.Collector, n, item node, d *syntax.Candidate) bool {
	for child := range n.Children() {
		if child == item {
			break
		}
		switch c.TypeOf(child) {
		case "get", "set":
			d.Flags |= syntax.Property
		case "*":
			d.Flags |= syntax.Generator
		}
	}
	return true
}

func readField(c *syntax.Collector, n, _ node, d *syntax.Candidate) bool {
	takeValue(c, c.Field(n, "value"), d)
	return true
}

func readPair(c *syntax.Collector, n, _ node, d *syntax.Candidate) bool {
	if !takeValue(c, c.Field(n, "value"), d) {
		return false
	}
	if d.Kind == symbol.Function {
		d.Kind = symbol.Method
	}
	return true
}

// readVariable accepts functions and classes anywhere, and other values outside functions unless they are imports.
func readVariable(c *syntax.Collector, _, item node, d *syntax.Candidate) bool {
	value := c.Field(item, "value")
	if takeValue(c, value, d) {
		return true
	}
	text := c.TextOf(value)
	return d.Surroundings != syntax.Local && !chars.HasPrefix(text, "require(") && !chars.HasPrefix(text, "await import(")
}

// readAssignment accepts "a.b = function () {}", "A.prototype.b = ..." and "exports.a = ...".
func readAssignment(c *syntax.Collector, n, item node, d *syntax.Candidate) bool {
	value, owner := c.Field(n, "right"), d.Owner.Of(c.Source)
	isDefinition := takeValue(c, value, d)
	switch {
	case string(c.TextOf(item)) == "module.exports":
		readModuleExports(c, value, d)
		return isDefinition
	case string(owner) == "exports" || string(owner) == "module.exports":
		d.Owner = span{}
		d.Flags |= syntax.Exported
		if c.TypeOf(value) == "identifier" {
			c.NoteExport(syntax.SpanOf(value))
		}
		return true
	case chars.HasSuffix(owner, ".prototype"):
		d.Owner.End -= uint32(len(".prototype"))
		if !isDefinition {
			d.Kind = symbol.Field
			return string(d.Name.Of(c.Source)) != "constructor"
		}
	case string(d.Name.Of(c.Source)) == "prototype" && c.TypeOf(value) == "object":
		d.Name, d.Owner = c.Resolve(c.Field(item, "object"))
		d.Kind, d.Signature.End = symbol.Extension, value.StartByte()
		return true
	case string(owner) == "this":
		d.Owner = span{}
	}
	if d.Kind == symbol.Function && len(owner) > 0 {
		d.Kind = symbol.Method
	}
	return isDefinition
}

// readModuleExports notes the names that "module.exports = value" exports, and names d after value if it can.
func readModuleExports(c *syntax.Collector, value node, d *syntax.Candidate) {
	d.Owner = span{}
	d.Flags |= syntax.Exported
	if name := c.Field(value, "name"); !name.IsZero() {
		d.Name = syntax.SpanOf(name)
	}
	switch c.TypeOf(value) {
	case "identifier":
		c.NoteExport(syntax.SpanOf(value))
	case "object":
		for entry := range value.Children() {
			if c.TypeOf(entry) == "pair" {
				entry = c.Field(entry, "value")
			}
			if !entry.IsZero() && entry.IsNamed() && syntax.IsLeaf(entry) {
				c.NoteExport(syntax.SpanOf(entry))
			}
		}
	}
}

// readDefaultExport calls an anonymous function or class "default".
func readDefaultExport(c *syntax.Collector, n, _ node, d *syntax.Candidate) bool {
	value := c.Field(n, "value")
	if c.TypeOf(value) == "identifier" {
		c.NoteExport(syntax.SpanOf(value))
	}
	return c.Field(value, "name").IsZero() && takeValue(c, value, d)
}

func noteExport(c *syntax.Collector, _, item node, _ *syntax.Candidate) bool {
	c.NoteExport(syntax.SpanOf(item))
	return false
}

func ecmaBlocks() *syntax.BlockRules {
	return &syntax.BlockRules{
		KindOf: func(header []byte) syntax.BlockKind {
			switch rest := bytes.TrimPrefix(bytes.TrimLeft(header, "{} \t"), []byte("else ")); {
			case hasWord(header, isECMATypeWord), continuesHeader(header):
				return syntax.Members
			case chars.HasPrefix(bytes.TrimLeft(header, "{ "), "catch("): // with no "}" before it, it may be a method
				return syntax.Members
			case chars.HasSuffix(header, "=>"): // namesArrow has judged the arrow
				return syntax.Statements
			case isECMAControlWord(rest[:chars.SkipWord(rest, 0, chars.Size(rest))]) && !bytes.Contains(rest, []byte("function")):
				return syntax.UnknownBlock // outside a function, its variables are definitions
			case chars.HasSuffix(header, ")"), hasReturnType(header):
				return syntax.FunctionBody
			case bytes.Contains(header, []byte("):")): // part of a method's return type
				return syntax.Members
			}
			return syntax.UnknownBlock
		},
		Defines: func(word []byte) bool {
			switch string(word) {
			case "type", "exports", "function", "async", "abstract":
				return true
			}
			return isECMATypeWord(word)
		},
		Mentions:   []string{"yield", ".prototype", " exports."},
		NamesArrow: namesArrow,
	}
}

func isECMATypeWord(word []byte) bool {
	switch string(word) {
	case "class", "interface", "enum", "namespace", "module":
		return true
	}
	return false
}

func isECMAControlWord(word []byte) bool {
	switch string(word) {
	case "if", "for", "while", "switch", "catch":
		return true
	}
	return false
}

// hasReturnType accepts "f(): T" and "f(): T<U>[]", but not "f(): A |", whose brace starts a type.
func hasReturnType(header []byte) bool {
	if !bytes.Contains(header, []byte("):")) || chars.HasSuffix(header, " is") || chars.HasSuffix(header, " extends") {
		return false
	}
	last := header[len(header)-1]
	return chars.IsWordByte(last) || last == '>' || last == ']'
}

// namesArrow reports whether the arrow function whose "=>" is at i may be a definition, and not an argument.
func namesArrow(text []byte, i uint32) bool {
	floor := i - min(i, syntax.MaxSignature)
	start := chars.TrimSpace(text, floor, i)
	if chars.HasSuffix(text[floor:start], ")") {
		start = chars.OpeningOf(text, span{Start: floor, End: start}, '(')
	} else {
		start = chars.WordStart(text, start)
	}
	before := bytes.TrimSuffix(text[floor:chars.TrimSpace(text, floor, start)], []byte("async"))
	before = before[:chars.TrimSpace(before, 0, chars.Size(before))]
	if callee, isFirst := bytes.CutSuffix(before, []byte("(")); isFirst {
		name := callee[chars.WordStart(callee, chars.Size(callee)):]
		return len(name) == 0 || wrapsFunctions(name)
	}
	return !chars.HasSuffix(before, ",")
}
