package lang

import (
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/facts/draft"
	"sindexer/internal/parse/syntax"
)

// An address is a name with dots whose front is no value, as Terraform's var.zone and R's print.cart are. Its
// definition goes by the last part. So the whole address is bound to an object whose one member is that definition, and
// a use of it selects that member.
type address struct{ front, last facts.Name }

func (a address) whole() facts.Name { return a.front.Join(a.last) }

// bind gives the address to the definition whose last part is named at an offset.
// Its owner is a Field, which tells the resolver that the front is no type.
func (a address) bind(r *syntax.Recorder, at uint32) {
	defined := r.Draft.At(at, facts.Expr{Op: facts.Defined})
	r.Draft.Describe(at, 0, r.Draft.Add(facts.Expr{Op: facts.Field, Name: a.front}))
	bindForAll(r, a.whole(), r.Draft.Object([]draft.Expr{r.Draft.Field(a.last, defined)}))
}

// value returns what the address means at an offset.
func (a address) value(r *syntax.Recorder, at uint32) draft.Expr {
	return r.Draft.Member(r.Draft.Name(a.whole(), at, draft.AsValue), a.last)
}

// in returns what the address means in a module.
func (a address) in(r *syntax.Recorder, module draft.Expr) draft.Expr {
	return r.Draft.Member(r.Draft.Member(module, a.whole()), a.last)
}

// bindForAll gives a value a name that this file and others see.
func bindForAll(r *syntax.Recorder, name facts.Name, value draft.Expr) {
	r.Draft.Bind(draft.Everywhere.End, facts.Binding{Name: name, Value: value, Exported: true})
}

// referAt records a reference whose name is at an offset, unless that name is accounted for.
func referAt(r *syntax.Recorder, at uint32, to draft.Expr, role facts.Role) {
	if r.Take(at) {
		r.Draft.Refer(at, draft.Ref{Expr: to, Role: role, Arguments: facts.AnyCount})
	}
}
