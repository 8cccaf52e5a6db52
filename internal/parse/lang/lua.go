package lang

import (
	"bytes"

	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/grammars/scanners"
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/parse/syntax"
)

// Lua is what Unity projects patch their scripts with. Unity ships it as text, under a second extension.
var Lua = register(&Language{
	Name: "lua", extensions: "lua rockspec", files: ".luacheckrc", interpreters: "lua luajit",
	Modules:  Modules{Suffixes: ".lua /init.lua", Roots: "lua src lib"},
	labelled: "lua.txt lua.bytes",
	rules:    luaRules, resolution: luaResolution, scanner: scanners.Lua,
	Separator: ".", indexFiles: "init", features: GlobalNames,
	testPrefixed: "lua",
	forms: func() []lex.Form {
		return []lex.Form{
			lex.BlockComment("--[[", "]]"), lex.LongBracket("--").As(lex.Comment), lex.LineComment("--"),
			lex.LongBracket(""), lex.Quote(`"`), lex.Quote("'"),
		}
	},
})

func luaRules() syntax.Rules {
	declaresClass := syntax.Condition{When: ".name", Is: "class Class"}
	return syntax.Rules{
		Definitions: []syntax.Rule{
			{Nodes: "function_declaration", Kind: symbol.Function, Refine: readLuaFunction},
			{
				Nodes: "assignment_statement", Kind: symbol.Variable, Name: "variable_list/.name",
				Refine: readLuaAssignment,
			},
			{Nodes: "field", Kind: symbol.Function, Only: syntax.Condition{When: "function_definition"}, Refine: readLuaField},
			{
				Nodes: "function_call", Kind: symbol.Class, Name: ".arguments/^string", Only: declaresClass,
				Refine: readClassCall,
			},
			{
				Nodes: "comment", Kind: symbol.Class, Name: ".", Only: syntax.Condition{Test: isAnnotation},
				Refine: readAnnotation,
			},
		},
		References: []syntax.Use{
			{
				Nodes: "function_call", Relation: symbol.Import, Name: ".arguments/string",
				Only: syntax.Condition{When: ".name", Is: "require dofile"},
			},
			{
				Nodes: "function_call", Relation: symbol.Base,
				Name: ".arguments/identifier|.arguments/dot_index_expression", Only: declaresClass,
			},
			{Nodes: "function_call", Relation: symbol.Call, Name: ".name"},
		},
		Facts: luaFacts(),
		Qualified: map[string]syntax.Path{
			"dot_index_expression": ".field", "method_index_expression": ".method", "bracket_index_expression": "string",
		},
		Names:     "string",
		Wrappers:  "variable_declaration",
		Closures:  "function_definition",
		Modifiers: map[string]syntax.Flags{"local": syntax.Private, "private": syntax.Private},
		Public:    true,
		Adjust:    adjustLua,
		Closer:    "end",
	}
}

func readLuaFunction(c *syntax.Collector, n, item node, d *syntax.Candidate) bool {
	if c.TypeOf(item) == "method_index_expression" {
		d.Kind = symbol.Method
	}
	if parameters := c.Field(n, "parameters"); !parameters.IsZero() {
		d.Signature.End = parameters.EndByte()
	}
	return true
}

func readLuaField(c *syntax.Collector, n, item node, d *syntax.Candidate) bool {
	isComputed := c.Source[n.StartByte()] == '[' && c.TypeOf(item) != "string"
	return !isComputed && readLuaFunction(c, c.Field(n, "value"), item, d)
}

// readLuaAssignment accepts functions and classes anywhere, and other values outside functions unless they are imports.
func readLuaAssignment(c *syntax.Collector, n, item node, d *syntax.Candidate) bool {
	value := valueFor(c, n, item)
	text := c.TextOf(value)
	switch {
	case c.TypeOf(value) == "function_definition":
		d.Kind = symbol.Function
		return readLuaFunction(c, value, item, d)
	case c.TypeOf(value) == "function_call" && (chars.HasPrefix(text, "class(") || chars.HasPrefix(text, "Class(")):
		d.Kind = symbol.Class
		if name := firstNamedChild(c.Field(value, "arguments")); c.TypeOf(name) == "string" {
			d.Name, d.Owner = chars.Unquote(c.Source, syntax.SpanOf(name)), span{}
		}
		return true
	case chars.IsShouted(d.Name.Of(c.Source)):
		d.Kind = symbol.Constant
	case !d.Owner.Empty():
		d.Kind = symbol.Field
	}
	return d.Surroundings != syntax.Local && !chars.HasPrefix(text, "require")
}

// maxAssigned bounds the search for the value of a name in "a, b = 1, 2".
const maxAssigned = 8

// valueFor returns the value that the assignment n gives to the variable item, or the zero node.
func valueFor(c *syntax.Collector, n, item node) node {
	position := 0
	for variable := range item.Parent().Children() {
		if variable == item || position > 2*maxAssigned {
			break
		}
		if c.TypeOf(variable) != "attribute" {
			position++
		}
	}
	if values := c.Child(n, "expression_list"); !values.IsZero() && position <= 2*maxAssigned {
		for value := range values.Children() {
			if position--; position < 0 {
				return value
			}
		}
	}
	return node{}
}

// adjustLua makes a module of the variable that the file returns.
func adjustLua(text []byte, d, parent *symbol.Definition) {
	if d.Kind != symbol.Variable || parent != nil {
		return
	}
	tail := bytes.TrimSpace(text[chars.Size(text)-min(chars.Size(text), syntax.MaxLead):])
	if before, ok := bytes.CutSuffix(tail, d.Name.Of(text)); ok && chars.HasSuffix(before, "return ") {
		d.Kind, d.Traits = symbol.Module, d.Traits&^symbol.Private|symbol.Exported
	}
}

// readClassCall accepts class("Name", Base) unless an assignment has already claimed the name.
func readClassCall(c *syntax.Collector, _, _ node, d *syntax.Candidate) bool {
	return c.Previous() == nil || c.Previous().Name != d.Name
}

func isAnnotation(text []byte, n node) bool {
	comment := syntax.SpanOf(n).Of(text)
	return chars.HasPrefix(comment, "---@") || chars.HasPrefix(comment, "--- @")
}

// readAnnotation reads "---@class Name: Base" with the "---" lines under it, and "---@field", "---@alias", "---@enum".
func readAnnotation(c *syntax.Collector, n, _ node, d *syntax.Candidate) bool {
	text, end := c.Source, n.EndByte()
	at := chars.SkipSpace(text, min(n.StartByte()+uint32(len("---")), end), end)
	tag := chars.WordAt(text, at+1, end)
	d.Name = annotatedName(text, tag.End, end)
	d.Lead = span{Start: tag.End, End: d.Name.Start}
	switch string(tag.Of(text)) {
	case "class":
		d.Span.End = annotationEnd(text, end)
		referToBases(c, d.Name.End, end)
	case "alias":
		d.Kind = symbol.Type
	case "enum":
		d.Kind = symbol.Enum
	case "field":
		d.Kind = symbol.Field
	default:
		return false
	}
	d.Name, d.Owner = splitDotted(text, d.Name)
	return true
}

// annotatedName returns the dotted name after an annotation's tag, passing over "(exact)" and "private".
func annotatedName(text []byte, start, end uint32) span {
	if start = chars.SkipSpace(text, start, end); chars.HasPrefix(text[start:end], "(") {
		start = chars.SkipPast(text, start, end, ")")
	}
	name := chars.WordAt(text, start, end)
	switch string(name.Of(text)) {
	case "public", "protected", "private":
		name = chars.WordAt(text, name.End, end)
	}
	for name.End+1 < end && text[name.End] == '.' && chars.IsWordByte(text[name.End+1]) {
		name.End = chars.SkipWord(text, name.End+1, end)
	}
	return name
}

// splitDotted splits a.b.c into c and a.b.
func splitDotted(text []byte, dotted span) (name, qualifier span) {
	for i := dotted.End; i > dotted.Start; i-- {
		if text[i-1] == '.' {
			return span{Start: i, End: dotted.End}, span{Start: dotted.Start, End: i - 1}
		}
	}
	return dotted, span{}
}

// annotationEnd returns the end of the "---@field" lines that follow the line ending at end.
func annotationEnd(text []byte, end uint32) uint32 {
	for next := end; next < chars.Size(text); {
		start := chars.TrimLeft(text, next+1)
		next = chars.LineEnd(text, start, chars.Size(text))
		if !chars.HasPrefix(text[start:next], "---") {
			break
		}
		rest := text[chars.SkipSpace(text, start+uint32(len("---")), next):next]
		if chars.HasPrefix(rest, "@field") {
			end = next
		} else if chars.HasPrefix(rest, "@") {
			break
		}
	}
	return end
}

// referToBases reads the ": A, B" of a class annotation.
func referToBases(c *syntax.Collector, at, end uint32) {
	for separator := ":"; ; separator = "," {
		if at = chars.SkipSpace(c.Source, at, end); !chars.HasPrefix(c.Source[at:end], separator) {
			return
		}
		dotted := annotatedName(c.Source, at+1, end)
		name, qualifier := splitDotted(c.Source, dotted)
		c.NoteReference(symbol.Reference{Name: name, Qualifier: qualifier, Relation: symbol.Base})
		at = dotted.End
	}
}
