package lang

import (
	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/grammars/scanners"
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/parse/syntax"
)

var _ = register(&Language{
	Name: "ruby", label: "ruby", labelled: "rb", extensions: "rake gemspec ru podspec jbuilder",
	Modules:      Modules{Suffixes: ".rb", Roots: "lib app test spec"},
	files:        "rakefile gemfile guardfile podfile vagrantfile brewfile fastfile capfile .irbrc",
	interpreters: "ruby jruby",
	rules:        rubyRules, resolution: rubyResolution, scanner: scanners.Ruby,
	features:     ImplicitReceiver | BareCalls | GlobalNames,
	testPrefixed: "rb", testLine: `RSpec\.describe|(?:RSpec\.)?` + describeCall, encoding: codingLine,
	forms: func() []lex.Form {
		return lex.HashStyle(lex.BlockComment("=begin", "=end").AtLineStart(), lex.Quote(`"`).Interpolating("#{"),
			lex.Regexp().Interpolating("#{"), lex.Escaped("$"))
	},
})

func rubyRules() syntax.Rules {
	calling := func(methods string) syntax.Condition {
		return syntax.Condition{When: ".method", Is: methods, Unless: ".receiver"}
	}
	const firstArgument = ".arguments/^*"
	return syntax.Rules{
		Definitions: []syntax.Rule{
			{Nodes: "class", Kind: symbol.Class, Refine: endHeaderWithLine},
			{Nodes: "module", Kind: symbol.Module, Refine: endHeaderWithLine},
			{Nodes: "singleton_class", Name: "'class'", Refine: enterSingletonClass},
			{Nodes: "method", Kind: symbol.Function, Refine: readRubyMethod},
			{Nodes: "singleton_method", Kind: symbol.Method, Owner: ".object", Flags: syntax.Static, Refine: readRubyMethod},
			{Nodes: "alias", Kind: symbol.Function},
			{Nodes: "assignment", Kind: symbol.Constant, Name: ".left", In: syntax.NonLocal, Refine: readRubyConstant},
			{
				Nodes: "call", Kind: symbol.Property, Name: ".arguments/simple_symbol", In: syntax.NonLocal,
				Only: calling("attr attr_reader attr_writer attr_accessor cattr_accessor mattr_accessor class_attribute"),
			},
			{
				Nodes: "call", Kind: symbol.Method, Name: firstArgument, Body: ".block",
				Only: calling("define_method define_singleton_method alias_method scope"), Refine: onlyLiteralName,
			},
			{Nodes: "identifier", Name: ".", In: syntax.NonLocal, Only: syntax.Condition{Test: isBareKeyword}, Refine: readBareKeyword},
		},
		References: []syntax.Use{
			{
				Nodes: "call", Relation: symbol.Import, Name: ".arguments/string",
				Only: calling("require require_relative load autoload"),
			},
			{Nodes: "call", Relation: symbol.Base, Name: ".arguments/*", Only: calling("include extend prepend")},
			{Nodes: "call", Relation: symbol.Call, Name: ".receiver", Only: syntax.Condition{When: ".method", Is: "new"}},
			{Nodes: "call", Relation: symbol.Call},
			{Nodes: "superclass", Relation: symbol.Base, Name: "^*"},
			{Nodes: "scope_resolution constant", Relation: symbol.TypeUse},
		},
		Facts:        rubyFacts(),
		Qualified:    map[string]syntax.Path{"scope_resolution": ".name", "call": ".method"},
		Names:        "setter operator string",
		Builtins:     "self",
		Closures:     "lambda",
		Yields:       "yield",
		Public:       true,
		Constructors: "initialize",
		TestPrefixes: "test",
		Adjust:       adjustRuby,
		Closer:       "end",
	}
}

// endHeaderWithLine ends a signature with the line of the name, or with the parameters if they take more lines.
func endHeaderWithLine(c *syntax.Collector, n, item node, d *syntax.Candidate) bool {
	if parameters := c.Field(n, "parameters"); !parameters.IsZero() {
		item = parameters
	}
	limit := min(d.Signature.End, item.EndByte()+syntax.MaxSignature)
	d.Signature.End = chars.LineEnd(c.Source, min(item.EndByte(), limit), limit)
	return true
}

func readRubyMethod(c *syntax.Collector, n, item node, d *syntax.Candidate) bool {
	if string(d.Owner.Of(c.Source)) == "self" {
		d.Owner = span{}
	}
	if d.Kind == symbol.Method { // a "private" section does not apply to "def self.f"
		d.Flags &^= syntax.Visibility
	}
	if !chars.StartsLine(c.Source, n.StartByte()) && c.TypeOf(n.Parent()) == "argument_list" { // as in "private def f"
		call := n.Parent().Parent()
		d.Apply(accessOf(c.TextOf(c.Field(call, "method"))))
		d.Span.Start = call.StartByte()
	}
	return endHeaderWithLine(c, n, item, d)
}

// enterSingletonClass makes the methods in "class << self" static. It defines nothing.
func enterSingletonClass(c *syntax.Collector, n, _ node, _ *syntax.Candidate) bool {
	c.EnterMembers(n, syntax.Static)
	return false
}

func isBareKeyword(text []byte, n node) bool {
	switch string(syntax.SpanOf(n).Of(text)) {
	case "private", "protected", "public", "end":
		return true
	}
	return false
}

// readBareKeyword applies a bare "private" to the methods that follow. It also catches a surplus "end", which the
// grammar takes for a variable.
func readBareKeyword(c *syntax.Collector, n, _ node, _ *syntax.Candidate) bool {
	if string(c.TextOf(n)) == "end" {
		if chars.StartsLine(c.Source, n.StartByte()) {
			c.NoteMisread(syntax.SpanOf(n))
		}
	} else if c.TypeOf(n.Parent()) == "body_statement" {
		c.SetVisibility(accessOf(c.TextOf(n)))
	}
	return false
}

func readRubyConstant(c *syntax.Collector, n, item node, d *syntax.Candidate) bool {
	d.Flags &^= syntax.Visibility
	value := c.Field(n, "right")
	if c.TypeOf(value) == "call" {
		switch text := c.TextOf(value); {
		case chars.HasPrefix(text, "Struct.new"), chars.HasPrefix(text, "Class.new"), chars.HasPrefix(text, "Data.define"):
			d.Kind = symbol.Class
		case chars.HasPrefix(text, "Module.new"):
			d.Kind = symbol.Module
		}
		endHeaderWithLine(c, n, item, d)
	}
	return c.TypeOf(item) == "constant" || c.TypeOf(item) == "scope_resolution"
}

func onlyLiteralName(c *syntax.Collector, _, item node, _ *syntax.Candidate) bool {
	return c.TypeOf(item) == "simple_symbol" || c.TypeOf(item) == "string" && c.Child(item, "interpolation").IsZero()
}

// adjustRuby makes the functions of a module methods, since it is mixed into classes.
func adjustRuby(_ []byte, d, parent *symbol.Definition) {
	if d.Kind == symbol.Function && parent != nil && parent.Kind == symbol.Module {
		d.Kind = symbol.Method
	}
}
