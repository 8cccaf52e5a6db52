package lang

import (
	"bytes"

	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/grammars/scanners"
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/parse/syntax"
)

var _ = register(&Language{
	Name: "elixir", extensions: "ex exs", interpreters: "elixir",
	Modules: Modules{Scheme: Namespaces},
	rules:   elixirRules, scanner: scanners.Elixir, resolution: elixirResolution,
	Separator: ".", features: ImplicitReceiver | BareCalls | Arities,
	forms: func() []lex.Form {
		return append(lex.Sigils(), lex.LineComment("#"), lex.RawQuote(`~S"""`, `"""`), lex.LongQuote(`"""`).Interpolating("#{"),
			lex.LongQuote(`'''`), lex.LongQuote(`"`).Interpolating("#{"), lex.Quote("'"), lex.Escaped("?"))
	},
})

// To the grammar, every definition is a call of a macro or an attribute.
func elixirRules() syntax.Rules {
	macro := func(names string, kind symbol.Kind, flags syntax.Flags, refine syntax.Hook) syntax.Rule {
		return syntax.Rule{
			Nodes: "call", Only: syntax.Condition{When: ".target", Is: names}, Name: "arguments/^*", Body: "do_block",
			Kind: kind, Flags: flags, Refine: refine,
		}
	}
	return syntax.Rules{
		Definitions: []syntax.Rule{
			macro("def defdelegate defn defmacro defguard", symbol.Function, syntax.Exported, readElixirClause),
			macro("defp defnp defmacrop defguardp", symbol.Function, syntax.Private, readElixirClause),
			macro("defmodule", symbol.Module, syntax.Exported, readElixirModule),
			macro("defprotocol", symbol.Interface, syntax.Exported, readElixirModule),
			macro("defimpl", symbol.Extension, 0, readElixirModule),
			macro("describe", symbol.Module, syntax.Test, readElixirTest),
			macro("test property", symbol.Function, syntax.Test|syntax.Titled, readElixirTest),
			{
				Nodes: "unary_operator", Only: syntax.Condition{When: "'@'"}, Name: "call/.target", Kind: symbol.Constant,
				Refine: readElixirAttribute,
			},
			{Nodes: "identifier", Name: ".", Only: syntax.Condition{Test: isStrayEnd}, Refine: noteMisread},
		},
		References: []syntax.Use{
			{Nodes: "call", Relation: symbol.Import, Name: "arguments/^alias", Only: syntax.Condition{When: ".target", Is: "alias import require use"}},
			{Nodes: "call", Relation: symbol.Call, Name: ".target", Only: syntax.Condition{Test: isElixirCall}},
		},
		Qualified: map[string]syntax.Path{"dot": ".right"},
		Names:     "string",
		Builtins: "def defp defmacro defmacrop defguard defguardp defdelegate defmodule defprotocol defimpl defstruct " +
			"case cond for if quote receive try unless unquote unquote_splicing with",
		Adjust: adjustElixir,
		Closer: "end",
		Facts:  elixirFacts(),
	}
}

// isElixirCall is false of an attribute, and of the head of a clause.
func isElixirCall(text []byte, n node) bool {
	start := n.StartByte()
	end := chars.TrimRight(text, 0, start, " ")
	word := chars.WordStart(text, end)
	return !chars.HasSuffix(text[:start], "@") && !chars.HasPrefix(text[word:end], "def") && !isElixirTypespec(text[max(word, 1)-1:end])
}

func isElixirTypespec(attribute []byte) bool {
	switch string(attribute) {
	case "@spec", "@type", "@typep", "@opaque", "@callback", "@macrocallback":
		return true
	}
	return false
}

// elixirHead returns the name, and the parent of the parameters, in "f(a) when b", "f(a) :: b", "f" or "a + b".
func elixirHead(c *syntax.Collector, head node) (name, parameters node) {
	for c.TypeOf(head) == "binary_operator" {
		operator := c.Field(head, "operator")
		if word := string(c.TextOf(operator)); word != "when" && word != "::" {
			return operator, head
		}
		head = firstNamedChild(head)
	}
	switch c.TypeOf(head) {
	case "identifier":
		return head, node{}
	case "unary_operator":
		return c.Field(head, "operator"), head
	case "call":
		if name = firstNamedChild(head); c.TypeOf(name) == "identifier" && string(c.TextOf(name)) != "unquote" {
			return name, c.Child(head, "arguments")
		}
	}
	return node{}, node{}
}

// countOperands counts the named children of a node that are not comments.
func countOperands(c *syntax.Collector, n node) (count int) {
	for child := range n.Children() {
		if child.IsNamed() && c.TypeOf(child) != "comment" {
			count++
		}
	}
	return count
}

// isStrayEnd finds the "end" that closes nothing, which the grammar takes for a name.
func isStrayEnd(text []byte, n node) bool {
	return string(syntax.SpanOf(n).Of(text)) == "end" && !chars.HasSuffix(text[:n.StartByte()], ".")
}

func noteMisread(c *syntax.Collector, n, _ node, _ *syntax.Candidate) bool {
	c.NoteMisread(syntax.SpanOf(n))
	return false
}

func readElixirClause(c *syntax.Collector, n, head node, d *syntax.Candidate) bool {
	name, parameters := elixirHead(c, head)
	if name.IsZero() {
		return false
	}
	d.Name, d.Owner, d.Signature.End = syntax.SpanOf(name), span{}, head.EndByte()
	takeElixirAttributes(c, n, d)
	return !c.JoinClause(d, countOperands(c, parameters))
}

// elixirAttribute returns the name of the attribute that a node sets, with its @.
func elixirAttribute(c *syntax.Collector, n node) []byte {
	if text := c.TextOf(n); chars.HasPrefix(text, "@") {
		return text[:chars.SkipWord(text, 1, len(text))]
	}
	return nil
}

// takeElixirAttributes extends a definition over the doc and the attributes that describe it.
func takeElixirAttributes(c *syntax.Collector, n node, d *syntax.Candidate) {
	for n = n.Preceding(); ; n = n.Preceding() {
		switch string(elixirAttribute(c, n)) {
		case "@doc", "@typedoc":
			if d.Doc.Empty() || !chars.HasSuffix(d.Doc.Of(c.Source), `"`) {
				d.Doc = syntax.SpanOf(n)
			}
		case "@impl":
			d.Flags |= syntax.Override
		case "@deprecated":
			d.Flags |= syntax.Deprecated
		case "@spec", "@since", "@tag", "@dialyzer", "@decorate":
		default:
			if c.TypeOf(n) == "comment" {
				continue
			}
			if standsAfterDoc(c, n) {
				break
			}
			if target := string(c.TextOf(firstNamedChild(n))); c.TypeOf(n) != "call" || target != "attr" && target != "slot" {
				return
			}
		}
		d.Span.Start = n.StartByte()
		c.NoteDecorator(syntax.SpanOf(n))
	}
}

// standsAfterDoc reports whether a node sets a constant between a doc and the function that this describes.
func standsAfterDoc(c *syntax.Collector, n node) bool {
	attribute := elixirAttribute(c, n)
	return attribute != nil && !isElixirTypespec(attribute) && string(elixirAttribute(c, n.Preceding())) == "@doc"
}

// adjustElixir names macros, which have been read as functions, and takes the doc out of the decorators.
func adjustElixir(text []byte, d, _ *symbol.Definition) {
	if header := d.Signature.Of(text); chars.HasPrefix(header, "defmacro") || chars.HasPrefix(header, "defguard") {
		d.Kind = symbol.Macro
	}
	switch all := &d.Decorators; {
	case all.Empty():
	case *all == d.Doc:
		*all, d.Traits = span{}, d.Traits&^symbol.Decorated
	case all.Start == d.Doc.Start:
		all.Start = chars.SkipSpace(text, d.Doc.End, all.End)
	case all.End == d.Doc.End:
		all.End = chars.TrimSpace(text, all.Start, d.Doc.Start)
	}
}

// splitAlias returns the last part of a module's name, and the rest.
func splitAlias(text []byte, alias span) (name, owner span) {
	dot := bytes.LastIndexByte(alias.Of(text), '.')
	if dot < 0 {
		return alias, span{}
	}
	at := alias.Start + uint32(dot)
	return span{Start: chars.SkipSpace(text, at+1, alias.End), End: alias.End}, span{Start: alias.Start, End: at}
}

// elixirOption returns the value of a key, such as "as:", among a call's arguments.
func elixirOption(c *syntax.Collector, call node, key string) node {
	for pair := range c.Child(c.Child(call, "arguments"), "keywords").Children() {
		if chars.HasPrefix(c.TextOf(pair), key) {
			return c.Field(pair, "value")
		}
	}
	return node{}
}

func readElixirModule(c *syntax.Collector, n, name node, d *syntax.Candidate) bool {
	if d.Kind == symbol.Extension {
		target := elixirOption(c, n, "for:")
		if c.TypeOf(target) == "list" {
			target = firstNamedChild(target)
		}
		if c.TypeOf(target) == "alias" {
			name = target
		}
	}
	if c.TypeOf(name) != "alias" {
		return c.TypeOf(name) == "dot" || c.TypeOf(name) == "atom"
	}
	d.Name, d.Owner = splitAlias(c.Source, syntax.SpanOf(name))
	for statement := range c.Child(n, "do_block").Children() {
		if string(elixirAttribute(c, statement)) == "@moduledoc" {
			d.Doc = syntax.SpanOf(statement)
			break
		}
	}
	return true
}

func readElixirTest(c *syntax.Collector, n, name node, d *syntax.Candidate) bool {
	if c.TypeOf(name) != "string" || c.Child(n, "do_block").IsZero() {
		return false
	}
	takeElixirAttributes(c, n, d)
	return true
}

// readElixirAttribute reads types and callbacks. Any attribute that the compiler does not know is a constant.
func readElixirAttribute(c *syntax.Collector, n, _ node, d *syntax.Candidate) bool {
	switch string(elixirAttribute(c, n)) {
	case "@type", "@opaque":
		d.Kind, d.Flags = symbol.Type, syntax.Exported
	case "@typep":
		d.Kind, d.Flags = symbol.Type, syntax.Private
	case "@callback", "@macrocallback":
		d.Kind, d.Flags = symbol.Function, syntax.Exported|syntax.Abstract
	case "@doc", "@typedoc", "@moduledoc", "@spec", "@impl", "@deprecated", "@since", "@tag", "@dialyzer", "@decorate",
		"@behaviour", "@compile", "@derive", "@enforce_keys", "@optional_callbacks", "@moduletag", "@describetag",
		"@before_compile", "@after_compile", "@external_resource":
		return false
	default:
		d.Flags = syntax.Private
		return d.Surroundings != syntax.Local
	}
	name, _ := elixirHead(c, firstNamedChild(c.Child(firstNamedChild(n), "arguments")))
	if d.Name = syntax.SpanOf(name); !name.IsZero() {
		takeElixirAttributes(c, n, d)
	}
	return true
}
