package syntax

import (
	"bytes"

	"sindexer/internal/parse/symbol"
)

func cRules() language {
	return language{
		definitions: []rule{
			{nodes: "function_definition", kind: symbol.Function, name: ".declarator", refine: readFunction},
			{nodes: "compound_statement", kind: symbol.Function, name: "'{'", in: topLevel, refine: readMacroFunction},
			{nodes: "declaration", kind: symbol.Variable, name: ".declarator", in: nonLocal, refine: readDeclarator},
			{nodes: "field_declaration", kind: symbol.Field, name: ".declarator", refine: readDeclarator},
			{nodes: "type_definition", kind: symbol.Type, name: ".declarator", body: ".type/.body", refine: readTypedef},
			tagRule("struct_specifier", symbol.Struct),
			tagRule("union_specifier", symbol.Union),
			tagRule("enum_specifier", symbol.Enum),
			{nodes: "enumerator", kind: symbol.EnumMember},
			{nodes: "preproc_def preproc_function_def", kind: symbol.Macro},
		},
		references: []use{
			{nodes: "preproc_include", relation: symbol.Import, name: ".path"},
			{nodes: "call_expression", relation: symbol.Call, name: ".function"},
			{nodes: "type_identifier", relation: symbol.TypeUse},
		},
		wrapped: map[string]path{
			"init_declarator pointer_declarator array_declarator function_declarator": ".declarator",
			"parenthesized_declarator": "*",
			"attributed_declarator":    "^*",
		},
		qualified:     map[string]path{"field_expression": ".field"},
		closures:      "compound_statement",
		modifiers:     map[string]flags{"static": static, "const": constant, "constexpr": constant},
		public:        true,
		adjust:        adjustC,
		comments:      slashComments,
		closer:        "}",
		blocks:        cBlocks(),
		directives:    true,
		flatFunctions: true,
		mend:          blankMacros,
		transparent: "preproc_if preproc_ifdef preproc_else preproc_elif preproc_elifdef " +
			"linkage_specification declaration_list",
	}
}

// adjustC hides what is static outside a class.
func adjustC(_ []byte, d, parent *symbol.Definition) {
	if d.Traits&symbol.Static != 0 && (parent == nil || parent.Kind == symbol.Module) {
		d.Traits = d.Traits&^symbol.Exported | symbol.Private
	}
}

// declaresFunction tells f() and *f() from (*f)(): what counts is the declarator next to the name.
func (c *collector) declaresFunction(declarator node) bool {
	isFunction := false
	for depth := 0; !declarator.IsZero() && depth < maxNameDepth; depth++ {
		switch c.typeOf(declarator) {
		case "function_declarator", "operator_cast":
			isFunction = true
		case "pointer_declarator", "array_declarator", "reference_declarator":
			isFunction = false
		}
		inner := c.roleOf(declarator).inner
		if inner == nil {
			break
		}
		declarator = c.last(inner, declarator)
	}
	return isFunction
}

// readFunction also catches what only looks like a function to the grammar, such as "class API Widget { }".
func readFunction(c *collector, n, item node, d *candidate) bool {
	nameOperatorCast(c, n, d)
	if d.place == topLevel && c.nameAfterMacro(n.StartByte(), d) {
		return true
	}
	if d.place == local && c.typeOf(c.field(n, "type")) != "primitive_type" && !inFirstColumn(c.source, n.StartByte()) {
		return false // a loop macro, as in "else for_each(a) { }"
	}
	if !c.declaresFunction(item) {
		c.misread = append(c.misread, spanOf(n))
		return false
	}
	return true
}

// readMacroFunction finds the header of a body that stands alone, as after "SYSCALL_DEFINE1(close, int, fd)".
func readMacroFunction(c *collector, n, _ node, d *candidate) bool {
	floor := n.StartByte() - min(n.StartByte(), maxSignature)
	end := trimSpace(c.source, floor, n.StartByte())
	if !hasSuffix(c.source[floor:end], ")") {
		return false
	}
	start := openingOf(c.source, span{Start: floor, End: end}, '(')
	for start > floor && isWordByte(c.source[start-1]) {
		start--
	}
	d.Span.Start, d.Signature = start, span{Start: start, End: end}
	d.lead = span{}
	return startsLine(c.source, start) && c.nameAfterMacro(start, d)
}

// nameAfterMacro names a function whose header, at start, is a macro call. Its name is the first argument, or the
// second of a test macro such as TEST(Suite, Name).
func (c *collector) nameAfterMacro(start uint32, d *candidate) bool {
	text, end := c.source, d.Signature.End
	macro := wordAt(text, start, end)
	open := skipSpace(text, macro.End, end)
	if open >= end || text[open] != '(' || !isShouted(macro.Of(text)) || text[trimSpace(text, open, end)-1] != ')' {
		return false
	}
	if openingOf(text, span{Start: start, End: trimSpace(text, open, end)}, '(') != open {
		return false
	}
	first := wordAt(text, open+1, end)
	if quote := first.Start; first.Empty() && quote < end && text[quote] == '"' {
		first = unquote(text, span{Start: quote, End: skipString(text, quote, end)})
	}
	if d.Name = first; first.Empty() {
		d.Name = macro
	}
	if isTestMacro(macro.Of(text)) {
		d.flags |= test
		if comma := skipSpace(text, first.End, end); comma < end && text[comma] == ',' {
			if second := wordAt(text, comma+1, end); !second.Empty() {
				d.Name, d.Owner = second, first
			}
		}
	}
	return true
}

func isTestMacro(name []byte) bool { return bytes.Contains(name, []byte("TEST")) }

// readDeclarator tells prototypes from variables and fields.
func readDeclarator(c *collector, n, item node, d *candidate) bool {
	nameOperatorCast(c, n, d)
	c.yieldToTag(n, item, d)
	switch {
	case c.declaresFunction(item):
		d.Kind = symbol.Function
		d.flags |= declaration
		if !c.field(n, "default_value").IsZero() || c.typeOf(item) == "init_declarator" { // "= 0"
			d.flags = d.flags&^declaration | abstract
		}
		// A macro call has no return type, and neither has a constructor.
		return !c.field(n, "type").IsZero() || classifyWord(d.Name.Of(c.source)) != macroLike
	case hasPrefix(c.textOf(n), "extern") && c.typeOf(item) != "init_declarator":
		d.flags |= declaration
	}
	// In "struct s { } __packed;" the last word is not a variable.
	return d.Name.Empty() || classifyWord(d.Name.Of(c.source)) != macroLike || d.Span.Start != item.StartByte() ||
		c.field(c.field(n, "type"), "body").IsZero()
}

// yieldToTag makes d start at its declarator if the declaration defines a named struct, which takes the rest. It
// returns that struct's name.
func (c *collector) yieldToTag(n, item node, d *candidate) node {
	specifier := c.field(n, "type")
	if c.field(specifier, "body").IsZero() {
		return node{}
	}
	tag := c.field(specifier, "name")
	if !tag.IsZero() {
		d.Span.Start = item.StartByte()
		d.Signature = d.Span
	}
	return tag
}

// readTypedef makes "typedef struct { } name" a struct of that name.
func readTypedef(c *collector, n, item node, d *candidate) bool {
	if tag := c.yieldToTag(n, item, d); !tag.IsZero() {
		return !sameText(c.source, spanOf(tag), d.Name)
	}
	specifier := c.field(n, "type")
	if d.Span.Start > specifier.StartByte() || c.field(specifier, "body").IsZero() {
		d.Signature = d.Span
		return true
	}
	switch c.typeOf(specifier) {
	case "enum_specifier":
		d.Kind = symbol.Enum
	case "union_specifier":
		d.Kind = symbol.Union
	default:
		d.Kind = symbol.Struct
	}
	return true
}

// tagRule is for a struct, union, enum or class that has a body or is declared forward, as opposed to being used.
func tagRule(nodeType string, kind symbol.Kind) rule {
	r := rule{nodes: nodeType, kind: kind, refine: readTag}
	r.only.test = func(text []byte, n node) bool {
		end := n.EndByte()
		return hasSuffix(text[:end], "}") || hasPrefix(text[end:], ";") || hasSuffix(text[:end], "))")
	}
	if kind == symbol.Class {
		r.members = private
	}
	return r
}

func readTag(c *collector, n, _ node, d *candidate) bool {
	if c.field(n, "body").IsZero() {
		d.flags |= declaration
		return hasPrefix(c.source[n.EndByte():], ";") && c.typeOf(n.Parent()) != "type_descriptor"
	}
	if hasPrefix(c.source[d.Span.End:], ";") {
		d.Span.End++
		return true
	}
	switch parent := n.Parent(); c.typeOf(parent) {
	case "type_definition", "declaration", "field_declaration":
		d.Span.Start = parent.StartByte()
		if alias := c.field(parent, "declarator"); bytes.Equal(c.textOf(alias), d.Name.Of(c.source)) &&
			c.typeOf(parent) == "type_definition" {
			d.Span.End = alias.EndByte()
		}
	}
	return true
}
