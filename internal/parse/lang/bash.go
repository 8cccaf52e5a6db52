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
	Name: "bash", extensions: "sh bash ksh bats",
	Modules:      Modules{Roots: "lib", Beside: true},
	files:        ".bashrc .bash_profile .bash_aliases .bash_logout .profile bashrc pkgbuild",
	interpreters: "sh bash dash ash ksh bats", aliases: "shell",
	rules: bashRules, scanner: scanners.Bash,
	features:     GlobalNames,
	testPrefixed: "sh bash",
	forms:        func() []lex.Form { return lex.HashStyle(lex.Verbatim("$#"), lex.Verbatim("${#")) },
})

func bashRules() syntax.Rules {
	running := func(commands string) syntax.Condition { return syntax.Condition{When: ".name", Is: commands} }
	return syntax.Rules{
		Definitions: []syntax.Rule{
			{Nodes: "function_definition", Kind: symbol.Function},
			{Nodes: "variable_assignment", Kind: symbol.Variable, In: syntax.TopLevel, Refine: unlessForOneCommand},
			{Nodes: "command", Kind: symbol.Function, Name: ".argument", Only: running("alias"), Refine: readAlias},
		},
		References: []syntax.Use{
			{Nodes: "command", Relation: symbol.Import, Name: "^.argument", Only: running("source .")},
			{Nodes: "command", Relation: symbol.Call, Name: ".name/word"},
		},
		Wrappers:  "declaration_command",
		Modifiers: map[string]syntax.Flags{"readonly": syntax.Constant},
		Public:    true,
		Closer:    "}",
	}
}

// unlessForOneCommand drops the A of "A=1 make", and the variable of a loop.
func unlessForOneCommand(c *syntax.Collector, n, _ node, _ *syntax.Candidate) bool {
	parent := c.TypeOf(n.Parent())
	return parent != "command" && parent != "c_style_for_statement"
}

func readAlias(c *syntax.Collector, _, item node, d *syntax.Candidate) bool {
	name, _, assigned := bytes.Cut(c.TextOf(item), []byte("="))
	d.Name = span{Start: item.StartByte(), End: item.StartByte() + chars.Size(name)}
	return assigned && !bytes.ContainsAny(name, "$\"'")
}
