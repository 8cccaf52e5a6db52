package syntax

import (
	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/facts/draft"
	"sindexer/internal/parse/treesitter"
)

// This file holds what the hooks for imports and exports ask of a Recorder.

// Module records an import of the path that a node spells, with or without quotes, and returns the module.
func (r *Recorder) Module(path treesitter.Node) draft.Expr {
	return r.Draft.Import(path.StartByte(), facts.Import{Path: string(chars.Unquote(r.Source, SpanOf(path)).Of(r.Source))})
}

// Item returns the member of a module that a node of an import names, and records the reference to it.
func (r *Recorder) Item(module draft.Expr, name treesitter.Node) draft.Expr {
	item := r.Draft.Member(module, r.NameOf(name))
	r.Mention(name, item, facts.Imports)
	return item
}

// Mention records that a node refers to a name or member.
func (r *Recorder) Mention(n treesitter.Node, e draft.Expr, role facts.Role) {
	if name, _ := r.Resolve(n); r.Draft.NameOf(e) != 0 && !name.Empty() {
		r.Take(name.Start)
		r.Draft.Refer(name.Start, draft.Ref{Expr: e, Role: role, Arguments: facts.AnyCount})
	}
}

// Import gives a value a name in the present scope. If it is passed on, other files can take it from this one.
func (r *Recorder) Import(name facts.Name, at uint32, value draft.Expr, passedOn bool) {
	scope := r.innermost(blockScope)
	r.Take(at)
	v := draft.Variable{Scope: scope.span, Holds: r.after(at), Value: value, Kind: draft.Imported, Outer: scope.kind == outerScope}
	if r.Draft.Declare(name, at, v); passedOn && v.Outer {
		r.Draft.Bind(at, facts.Binding{Name: name, Value: value, Exported: true})
	}
}

// ImportAs is Import for the name that a node spells.
func (r *Recorder) ImportAs(name treesitter.Node, value draft.Expr, passedOn bool) {
	r.Import(r.NameOf(name), name.StartByte(), value, passedOn)
}

// ImportAll brings all the names of a value into the scope around a node.
func (r *Recorder) ImportAll(n treesitter.Node, value draft.Expr, passedOn bool) {
	r.Draft.Bind(n.StartByte(), facts.Binding{Value: value, Exported: passedOn})
}

// Export lets other files take a value from this one by a name, or all its members if the name is zero.
func (r *Recorder) Export(name facts.Name, value draft.Expr) {
	r.Draft.Bind(draft.Everywhere.End, facts.Binding{Name: name, Value: value, Exported: true, Hidden: true})
}

// Defined returns the definition whose name a node is, or a value if there turns out to be none.
func (r *Recorder) Defined(name treesitter.Node, otherwise draft.Expr) draft.Expr {
	return r.Draft.At(chars.Unquote(r.Source, SpanOf(name)).Start, facts.Expr{Op: facts.Defined, A: otherwise})
}

// OpenNamespaces returns the List of the namespaces around the walk, innermost first.
func (r *Recorder) OpenNamespaces() draft.Expr {
	return max(r.blocks[len(r.blocks)-1].namespaces, r.Draft.Package())
}
