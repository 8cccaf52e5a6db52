package syntax

import (
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/facts/draft"
	"sindexer/internal/parse/treesitter"
)

// EnterType makes a node the body of a type that has no name, whose members other code can reach even if it lies in a
// function.
func (r *Recorder) EnterType(n treesitter.Node) {
	r.blocks = append(r.blocks, lexicalScope{span: SpanOf(n), kind: outerScope})
}

// AnonymousClass records a class that has no name, and so is no definition, as an heir of its bases.
func (r *Recorder) AnonymousClass(class, body treesitter.Node, bases ...treesitter.Node) {
	for _, base := range bases {
		name, _ := r.Resolve(base)
		if name.Empty() {
			continue
		}
		if len(r.roleOf(class).uses) == 0 { // Otherwise the name is also the call of a constructor.
			r.Take(name.Start)
		}
		r.InheritAnonymously(name.End, base)
	}
	r.AnonymousBody(body, bases...)
}

// AnonymousBody lets the members in a body override those of some bases, and gives them a receiver that has both.
func (r *Recorder) AnonymousBody(body treesitter.Node, bases ...treesitter.Node) {
	if body.IsZero() {
		return
	}
	var fields []draft.Expr
	for _, base := range bases {
		fields = append(fields, r.Draft.Field(0, r.Type(base)))
	}
	for member := range body.Children() {
		name := r.Field(member, "name")
		if name.IsZero() {
			continue
		}
		fields = append(fields, r.Draft.Field(r.NameOf(name), r.Defined(name, 0)))
		for _, base := range bases {
			r.LetOverride(name, base)
		}
	}
	r.BindWithin(draft.This, r.Draft.Object(fields), SpanOf(body))
	if len(bases) > 0 {
		r.BindWithin(facts.Named("super"), r.Type(bases[0]), SpanOf(body))
	}
}

// InheritAnonymously notes at an offset that something without a name extends or implements a base.
func (r *Recorder) InheritAnonymously(at uint32, base treesitter.Node) {
	r.Draft.Refer(at, draft.Ref{Expr: r.Entity(base), Role: facts.Inherits, Labels: facts.Anonymous, Arguments: facts.AnyCount})
}

// LetOverride notes that the member with a name stands in for its namesake in a base, if there is one.
func (r *Recorder) LetOverride(name, base treesitter.Node) {
	r.Draft.Bind(name.StartByte(), facts.Binding{Name: facts.Extended.Join(r.NameOf(name)), Value: r.Type(base)})
}
