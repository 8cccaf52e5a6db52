package syntax

import "sindexer/internal/parse/treesitter"

// EnterType makes a node the body of a type that has no name, whose members other code can reach even if it lies in a
// function.
func (r *Recorder) EnterType(n treesitter.Node) {
	r.blocks = append(r.blocks, lexicalScope{span: SpanOf(n), kind: outerScope})
}
