package syntax

import (
	"sindexer/internal/parse/symbol"
	"sindexer/internal/parse/treesitter"
)

// This file holds what a Hook may ask of the Collector, beside Resolve and the methods of Program.

// Inner returns the node inside n that is a step nearer to its name, or the zero node.
func (c *Collector) Inner(n treesitter.Node) treesitter.Node {
	if way := c.roleOf(n).inner; way != nil {
		return c.last(way, n)
	}
	return node{}
}

// Previous returns the latest candidate from the tree being walked, or nil.
func (c *Collector) Previous() *Candidate {
	if len(c.candidates) <= c.firstOfPass {
		return nil
	}
	return &c.candidates[len(c.candidates)-1]
}

// SetVisibility applies to the rest of the current scope, as "private:" does.
func (c *Collector) SetVisibility(to Flags) { c.scope().access = c.scope().access&^Visibility | to }

// EnterMembers makes the definitions inside n members that have the given flags, although n defines no type.
func (c *Collector) EnterMembers(n node, access Flags) {
	c.scopes = append(c.scopes, scope{end: n.EndByte(), place: Member, definition: symbol.NoParent, access: access})
}

// NoteMisread asks for the repair of code whose tree has no error but cannot be right.
func (c *Collector) NoteMisread(code symbol.Span) { c.misread = append(c.misread, code) }

// NoteQuoted asks for a parse of code that the tree shows as mere tokens.
func (c *Collector) NoteQuoted(code symbol.Span) { c.quoted = append(c.quoted, code) }

// NoteExport records a name that is exported apart from its definition.
func (c *Collector) NoteExport(name symbol.Span) { c.exports = append(c.exports, name) }

// NoteReference records a reference that no Use describes, if references are wanted.
func (c *Collector) NoteReference(ref symbol.Reference) {
	if c.withReferences {
		c.addReference(node{}, node{}, ref)
	}
}
