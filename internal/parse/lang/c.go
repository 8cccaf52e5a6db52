package lang

import (
	"bytes"

	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/parse/syntax"
)

var _ = register(&Language{
	Name: "c", label: "c", labelled: "c h", ambiguous: "h", sniff: headerLanguage,
	Modules: includedHeaders,
	rules:   cRules, resolution: cResolution,
	features:     GlobalNames | ImplicitReceiver,
	testPrefixed: "c h",
	forms:        cForms,
})

func cRules() syntax.Rules {
	return syntax.Rules{
		Definitions: []syntax.Rule{
			{Nodes: "function_definition", Kind: symbol.Function, Name: ".declarator", Refine: readFunction},
			{Nodes: "compound_statement", Kind: symbol.Function, Name: "'{'", In: syntax.TopLevel, Refine: readMacroFunction},
			{Nodes: "declaration", Kind: symbol.Variable, Name: ".declarator", In: syntax.NonLocal, Refine: readDeclarator},
			{Nodes: "field_declaration", Kind: symbol.Field, Name: ".declarator", Refine: readDeclarator},
			{Nodes: "type_definition", Kind: symbol.Type, Name: ".declarator", Body: ".type/.body", Refine: readTypedef},
			tagRule("struct_specifier", symbol.Struct),
			tagRule("union_specifier", symbol.Union),
			tagRule("enum_specifier", symbol.Enum),
			{Nodes: "enumerator", Kind: symbol.EnumMember},
			{Nodes: "preproc_def preproc_function_def", Kind: symbol.Macro},
		},
		References: []syntax.Use{
			{Nodes: "preproc_include", Relation: symbol.Import, Name: ".path"},
			{Nodes: "call_expression", Relation: symbol.Call, Name: ".function"},
			{Nodes: "type_identifier", Relation: symbol.TypeUse},
		},
		Facts: cFacts(),
		Wrapped: map[string]syntax.Path{
			"init_declarator pointer_declarator array_declarator function_declarator": ".declarator",
			"parenthesized_declarator": "*",
			"attributed_declarator":    "^*",
		},
		Qualified:     map[string]syntax.Path{"field_expression": ".field"},
		Closures:      "compound_statement",
		Modifiers:     map[string]syntax.Flags{"static": syntax.Static, "const": syntax.Constant, "constexpr": syntax.Constant},
		Public:        true,
		Adjust:        adjustC,
		Closer:        "}",
		Blocks:        cBlocks(),
		Directives:    true,
		FlatFunctions: true,
		Mend:          blankMacros,
		Transparent: "preproc_if preproc_ifdef preproc_else preproc_elif preproc_elifdef " +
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
func declaresFunction(c *syntax.Collector, declarator node) bool {
	isFunction := false
	for depth := 0; !declarator.IsZero() && depth < syntax.MaxNameDepth; depth++ {
		switch c.TypeOf(declarator) {
		case "function_declarator", "operator_cast":
			isFunction = true
		case "pointer_declarator", "array_declarator", "reference_declarator":
			isFunction = false
		}
		declarator = c.Inner(declarator)
	}
	return isFunction
}

// readFunction also catches what only looks like a function to the grammar, such as "class API Widget { }".
func readFunction(c *syntax.Collector, n, item node, d *syntax.Candidate) bool {
	nameOperatorCast(c, n, d)
	if hasGap(c, n, item) {
		c.NoteMisread(syntax.SpanOf(n))
	}
	if d.Surroundings == syntax.TopLevel && nameAfterMacro(c, n.StartByte(), d) {
		return true
	}
	if d.Surroundings == syntax.Local && c.TypeOf(c.Field(n, "type")) != "primitive_type" && !chars.InFirstColumn(c.Source, n.StartByte()) {
		return false // a loop macro, as in "else for_each(a) { }"
	}
	if !declaresFunction(c, item) {
		c.NoteMisread(syntax.SpanOf(n))
		return false
	}
	return true
}

// hasGap reports whether a function's header has an empty line outside its parameters. Then it has taken in what
// comes before it: a macro that stands alone, or a header that has no body yet.
func hasGap(c *syntax.Collector, n, declarator node) bool {
	parameters := orElse(c.Field(declarator, "parameters"), declarator)
	return bytes.Contains(c.Source[n.StartByte():parameters.StartByte()], []byte("\n\n")) ||
		bytes.Contains(c.Source[parameters.EndByte():declarator.EndByte()], []byte("\n\n"))
}

// readMacroFunction finds the header of a body that stands alone, as after "SYSCALL_DEFINE1(close, int, fd)".
func readMacroFunction(c *syntax.Collector, n, _ node, d *syntax.Candidate) bool {
	floor := n.StartByte() - min(n.StartByte(), syntax.MaxSignature)
	end := chars.TrimSpace(c.Source, floor, n.StartByte())
	if !chars.HasSuffix(c.Source[floor:end], ")") {
		return false
	}
	start := chars.OpeningOf(c.Source, span{Start: floor, End: end}, '(')
	for start > floor && chars.IsWordByte(c.Source[start-1]) {
		start--
	}
	d.Span.Start, d.Signature = start, span{Start: start, End: end}
	d.Lead = span{}
	return chars.StartsLine(c.Source, start) && nameAfterMacro(c, start, d)
}

// nameAfterMacro names a function whose header, at start, is a macro call. Its name is the first argument, or the
// second of a test macro such as TEST(Suite, Name).
func nameAfterMacro(c *syntax.Collector, start uint32, d *syntax.Candidate) bool {
	text, end := c.Source, d.Signature.End
	macro := chars.WordAt(text, start, end)
	open := chars.SkipSpace(text, macro.End, end)
	if open >= end || text[open] != '(' || !chars.IsShouted(macro.Of(text)) || text[chars.TrimSpace(text, open, end)-1] != ')' {
		return false
	}
	if chars.OpeningOf(text, span{Start: start, End: chars.TrimSpace(text, open, end)}, '(') != open {
		return false
	}
	first := chars.WordAt(text, open+1, end)
	if quote := first.Start; first.Empty() && quote < end && text[quote] == '"' {
		first = chars.Unquote(text, span{Start: quote, End: lex.SkipString(text, quote, end)})
	}
	if d.Name = first; first.Empty() {
		d.Name = macro
	}
	if isTestMacro(macro.Of(text)) {
		d.Flags |= syntax.Test
		if comma := chars.SkipSpace(text, first.End, end); comma < end && text[comma] == ',' {
			if second := chars.WordAt(text, comma+1, end); !second.Empty() {
				d.Name, d.Owner = second, first
			}
		}
	}
	return true
}

func isTestMacro(name []byte) bool { return bytes.Contains(name, []byte("TEST")) }

// readDeclarator tells prototypes from variables and fields.
func readDeclarator(c *syntax.Collector, n, item node, d *syntax.Candidate) bool {
	nameOperatorCast(c, n, d)
	yieldToTag(c, n, item, d)
	switch {
	case n.HasError() && isMacroCall(c.TextOf(n)):
		return false
	case d.Surroundings == syntax.TopLevel && c.TypeOf(item) == "parenthesized_declarator" &&
		chars.SkipWord(c.Source, n.StartByte(), n.EndByte()) == item.StartByte():
		c.NoteMisread(syntax.SpanOf(n)) // Just before an error, a call such as "module_init(f);" may be read as this.
		return false
	case declaresFunction(c, item):
		d.Kind = symbol.Function
		switch value := orElse(c.Field(n, "default_value"), c.Field(item, "value")); {
		case value.IsZero():
			d.Flags |= syntax.Declaration
		case c.TypeOf(value) == "initializer_list": // An empty or blanked body before a ";" is read as this.
			d.Signature.End, d.Span.End = value.StartByte(), value.EndByte()
		default: // "= 0"
			d.Flags |= syntax.Abstract
		}
		// A macro call has no return type, and neither has a constructor.
		return !c.Field(n, "type").IsZero() || classifyWord(d.Name.Of(c.Source)) != macroLike
	case chars.HasPrefix(c.TextOf(n), "extern") && c.TypeOf(item) != "init_declarator":
		d.Flags |= syntax.Declaration
	}
	// In "struct s { } __packed;" the last word is not a variable.
	return d.Name.Empty() || classifyWord(d.Name.Of(c.Source)) != macroLike || d.Span.Start != item.StartByte() ||
		c.Field(c.Field(n, "type"), "body").IsZero()
}

// isMacroCall reports whether a declaration starts like "static DEFINE_LOCK(".
func isMacroCall(text []byte) bool {
	word := chars.WordAt(text, 0, chars.Size(text))
	for classifyWord(word.Of(text)) == otherKeyword {
		word = chars.WordAt(text, word.End, chars.Size(text))
	}
	return classifyWord(word.Of(text)) == macroLike && chars.HasPrefix(text[word.End:], "(")
}

// yieldToTag makes d start at its declarator if the declaration defines a named struct, which takes the rest. It
// returns that struct's name.
func yieldToTag(c *syntax.Collector, n, item node, d *syntax.Candidate) node {
	specifier := c.Field(n, "type")
	if c.Field(specifier, "body").IsZero() {
		return node{}
	}
	tag := c.Field(specifier, "name")
	if !tag.IsZero() {
		d.Span.Start = item.StartByte()
		d.Signature = d.Span
	}
	return tag
}

// readTypedef makes "typedef struct { } name" a struct of that name.
func readTypedef(c *syntax.Collector, n, item node, d *syntax.Candidate) bool {
	if tag := yieldToTag(c, n, item, d); !tag.IsZero() {
		return !chars.SameText(c.Source, syntax.SpanOf(tag), d.Name)
	}
	specifier := c.Field(n, "type")
	if d.Span.Start > specifier.StartByte() || c.Field(specifier, "body").IsZero() {
		d.Signature = d.Span
		return true
	}
	switch c.TypeOf(specifier) {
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
func tagRule(nodeType string, kind symbol.Kind) syntax.Rule {
	r := syntax.Rule{Nodes: nodeType, Kind: kind, Refine: readTag}
	r.Only.Test = func(text []byte, n node) bool {
		end := n.EndByte()
		return chars.HasSuffix(text[:end], "}") || chars.HasPrefix(text[end:], ";") || chars.HasSuffix(text[:end], "))")
	}
	if kind == symbol.Class {
		r.Members = syntax.Private
	}
	return r
}

func readTag(c *syntax.Collector, n, _ node, d *syntax.Candidate) bool {
	if c.Field(n, "body").IsZero() {
		d.Flags |= syntax.Declaration
		return chars.HasPrefix(c.Source[n.EndByte():], ";") && c.TypeOf(n.Parent()) != "type_descriptor"
	}
	if chars.HasPrefix(c.Source[d.Span.End:], ";") {
		d.Span.End++
		return true
	}
	switch parent := n.Parent(); c.TypeOf(parent) {
	case "type_definition", "declaration", "field_declaration":
		d.Span.Start = parent.StartByte()
		if alias := c.Field(parent, "declarator"); bytes.Equal(c.TextOf(alias), d.Name.Of(c.Source)) &&
			c.TypeOf(parent) == "type_definition" {
			d.Span.End = alias.EndByte()
		}
	}
	return true
}

func cBlocks() *syntax.BlockRules {
	isTypeWord := func(word []byte) bool {
		switch string(word) {
		case "struct", "union", "enum", "class", "namespace", "extern":
			return true
		}
		return false
	}
	return &syntax.BlockRules{
		KindOf: func(header []byte) syntax.BlockKind { return kindByPunctuation(header, isTypeWord) },
		Defines: func(word []byte) bool {
			return string(word) == "typedef" || string(word) == "using" || string(word) == "class"
		},
	}
}
