package syntax

import (
	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/symbol"
)

// The highest bits of a clause's flags hold one more than the number of its parameters.
const arityShift = 24

// JoinClause adds d to the definition before it, if both are clauses of one function, and reports whether it has.
// A clause that has a doc of its own stays apart.
func (c *Collector) JoinClause(d *Candidate, arity int) bool {
	d.Flags |= Flags(arity+1) << arityShift
	first := c.Previous()
	if first == nil || !d.Doc.Empty() || first.Flags>>arityShift != d.Flags>>arityShift || !chars.SameText(c.Source, first.Name, d.Name) ||
		first.Span.End > d.Span.Start || chars.IndentBefore(c.Source, first.Span.Start) != chars.IndentBefore(c.Source, d.Span.Start) {
		return false
	}
	first.Span.End = d.Span.End
	return true
}

// NoteDecorator records a decorator that has no node type of its own.
func (c *Collector) NoteDecorator(decorator symbol.Span) {
	c.attributes = append(c.attributes, decorator)
}
