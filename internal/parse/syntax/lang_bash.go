package syntax

import (
	"bytes"

	"sindexer/internal/parse/symbol"
)

func bashRules() language {
	running := func(commands string) condition { return condition{when: ".name", is: commands} }
	return language{
		definitions: []rule{
			{nodes: "function_definition", kind: symbol.Function},
			{nodes: "variable_assignment", kind: symbol.Variable, in: topLevel, refine: unlessForOneCommand},
			{nodes: "command", kind: symbol.Function, name: ".argument", only: running("alias"), refine: readAlias},
		},
		references: []use{
			{nodes: "command", relation: symbol.Import, name: "^.argument", only: running("source .")},
			{nodes: "command", relation: symbol.Call, name: ".name/word"},
		},
		wrappers:  "declaration_command",
		modifiers: map[string]flags{"readonly": constant},
		public:    true,
		comments:  hashComments,
		closer:    "}",
	}
}

// unlessForOneCommand drops the A of "A=1 make", and the variable of a loop.
func unlessForOneCommand(c *collector, n, _ node, _ *candidate) bool {
	parent := c.typeOf(n.Parent())
	return parent != "command" && parent != "c_style_for_statement"
}

func readAlias(c *collector, _, item node, d *candidate) bool {
	name, _, assigned := bytes.Cut(c.textOf(item), []byte("="))
	d.Name = span{Start: item.StartByte(), End: item.StartByte() + size(name)}
	return assigned && !bytes.ContainsAny(name, "$\"'")
}
