package syntax

import (
	"slices"

	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/facts/draft"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/parse/treesitter"
)

// described is the kind of a variable that is not declared, but only gives a definition its type.
const described = draft.TypeName + 1

func (r *Recorder) bind(n node, b *compiledBinding) {
	names := r.push(b.names, n)
	values := r.push(b.values, n)
	end := len(r.found)
	declared := r.anyOf(b.types, n, draft.AsType)
	for i := names; i < min(values, names+maxNames); i++ {
		pattern := r.found[i]
		if b.Kind == TypeParameters {
			r.bindTypeParameter(n, pattern, i-names, declared)
			continue
		}
		var value draft.Expr
		after := pattern.EndByte()
		if end > values {
			source := r.found[min(values+i-names, end-1)]
			if value, after = r.Value(source), max(after, r.found[end-1].EndByte()); b.Through != 0 {
				value = r.Draft.Apply(b.Through, value)
			}
			if end-values < values-names {
				value = r.Draft.Part(value, i-names)
			}
		} else if b.Value != "" && declared == 0 {
			value = r.Draft.Add(facts.Expr{Op: facts.Nothing})
		}
		v := r.variable(b.Kind, after)
		if within := r.last(b.within, n); !within.IsZero() {
			v.Scope, v.Holds, v.Outer = SpanOf(within), SpanOf(within), false
		}
		if v.Value = r.Draft.FirstKnown(declared, value); declared != 0 && v.Kind == draft.Inferred {
			v.Kind = draft.Typed
		}
		r.destructure(pattern, v, 0)
	}
	r.found = r.found[:names]
}

// variable returns a variable in the present scope, whose declaration ends at an offset.
func (r *Recorder) variable(kind BindingKind, end uint32) draft.Variable {
	scope := r.innermost(blockScope)
	if kind == InFunction {
		scope = r.innermost(functionScope)
	}
	v := draft.Variable{Scope: scope.span, Holds: r.after(end), Outer: scope.kind == outerScope}
	switch {
	case kind == Assigns:
		v.Kind = draft.Assigned
	case kind == Describes:
		v.Kind = described
	case r.Facts.Sequential && !v.Outer:
		v.Scope.Start = min(end, v.Scope.End)
	}
	return v
}

// Bind declares the variables of a pattern in the present block, from an offset on.
func (r *Recorder) Bind(pattern treesitter.Node, value draft.Expr, from uint32) {
	v := r.variable(InBlock, from)
	v.Value = value
	r.destructure(pattern, v, 0)
}

// BindWithin declares a name, which need not be in the text, for the whole of a span.
func (r *Recorder) BindWithin(name facts.Name, value draft.Expr, within symbol.Span) {
	r.Draft.Declare(name, within.Start, draft.Variable{Scope: within, Holds: within, Value: value})
}

func (r *Recorder) bindTypeParameter(n, name node, position int, bound draft.Expr) {
	for sibling := range n.Parent().Children() {
		if sibling == n || position > mostItems {
			break
		} else if sibling.Symbol() == n.Symbol() || len(r.roleOf(sibling).bindings) > 0 {
			position++
		}
	}
	r.DeclareTypeParameter(name, position, bound)
}

// DeclareTypeParameter declares a type parameter of the definition around the walk.
func (r *Recorder) DeclareTypeParameter(name treesitter.Node, position int, bound draft.Expr) {
	r.declareTypeParameter(r.innermost(blockScope).span, name, position, bound)
}

// DeclareTypeParameterWithin is DeclareTypeParameter for a definition whose scope the walk has not entered.
func (r *Recorder) DeclareTypeParameterWithin(scope symbol.Span, name treesitter.Node, position int, bound draft.Expr) {
	r.declareTypeParameter(scope, name, position, bound)
}

// AddBound gives a type parameter a further bound.
func (r *Recorder) AddBound(name treesitter.Node, bound draft.Expr) {
	scope := r.innermost(blockScope).span
	r.Draft.Declare(r.NameOf(name), name.StartByte(), draft.Variable{Scope: scope, Holds: span{Start: scope.Start, End: scope.Start}, Value: bound, Kind: draft.TypeName})
}

func (r *Recorder) declareTypeParameter(scope span, name node, position int, bound draft.Expr) {
	value := r.Draft.At(name.StartByte(), facts.Expr{Op: facts.TypeParameter, Name: facts.Name(position), A: bound})
	r.Take(name.StartByte())
	r.Draft.Declare(r.NameOf(name), name.StartByte(), draft.Variable{Scope: scope, Holds: span{Start: scope.Start, End: scope.Start}, Value: value, Kind: draft.TypeName})
}

// destructure gives each variable in a pattern its part of the value of v.
func (r *Recorder) destructure(n node, v draft.Variable, depth int) {
	if n.IsZero() || depth > MaxNameDepth {
		return
	}
	role := r.roleOf(n)
	for i := range role.patterns {
		if p := &role.patterns[i]; r.holds(&p.guard, n) {
			r.takeApart(n, p, v, depth)
			return
		}
	}
	name, qualifier := r.Resolve(n)
	if name.Empty() {
		return
	}
	if v.Outer || v.Kind == described || !qualifier.Empty() || r.mayDefine(name) {
		r.Draft.Describe(name.Start, v.Value, 0)
	}
	switch {
	case !qualifier.Empty():
		if r.scoping.OpenFields {
			r.Draft.SetMember(name.Start, r.Value(n), r.Draft.At(name.Start, facts.Expr{Op: facts.Defined, A: v.Value}))
		}
	case v.Kind != described && role.identifier:
		if v.Kind != draft.Assigned || !r.Draft.Minor {
			r.Take(name.Start)
		}
		r.Draft.Declare(facts.NameOf(name.Of(r.Source)), name.Start, v)
	}
}

// mayDefine reports whether a name inside a function may be that of a definition too.
func (r *Recorder) mayDefine(name span) bool {
	const near = 8
	for i := len(r.candidates) - 1; i >= max(r.firstOfPass, len(r.candidates)-near); i-- {
		if r.candidates[i].Name.Start == name.Start {
			return true
		}
	}
	return r.scope().place != Local
}

func (r *Recorder) takeApart(n node, p *compiledPattern, v draft.Variable, depth int) {
	d := r.Draft
	if declared := r.last(p.types, n); !declared.IsZero() {
		v.Value = r.Type(declared)
	}
	if value := r.last(p.values, n); !value.IsZero() {
		if r.Facts.Sequential && !v.Outer {
			v.Scope.Start = min(value.EndByte(), v.Scope.End)
		}
		// The value matters only where the type is left out or is a word such as "var".
		v.Value = d.FirstKnown(v.Value, r.Value(value))
	}
	skipped, base := r.last(p.skip, n), r.push(p.inner, n)
	r.found = r.found[:base+len(slices.DeleteFunc(r.found[base:], func(inner node) bool { return inner == skipped }))]
	for i, end := base, min(len(r.found), base+maxNames); i < end; i++ {
		inner, part := r.found[i], v
		switch p.Op {
		case Same:
		case facts.Part:
			part.Value = d.Part(v.Value, i-base)
		case facts.Member:
			key := r.last(p.key, n)
			if part.Value = d.Member(v.Value, r.NameOf(key)); v.Kind <= draft.Typed {
				part.Kind = draft.Destructured
			}
			if r.Take(key.StartByte()) && !chars.HasPrefix(r.TextOf(key), "[") {
				d.Refer(key.StartByte(), draft.Ref{Expr: part.Value, Role: r.roleOfKey(v.Value), Arguments: facts.AnyCount})
			}
			if key == inner {
				r.declareLeaf(inner, part)
				continue
			}
		case facts.Function:
			if part.Value = r.function(n, r.roleOf(n).function, v.Value); !v.Outer && v.Kind != described && r.roleOf(inner).identifier {
				part.Value, part.Kind = v.Value, draft.NotCalled // "A a(b);" declares a function or a variable
			}
		case facts.Sequence:
			part.Value = d.Add(facts.Expr{Op: facts.Sequence, A: v.Value})
		case facts.Unknown:
			part.Value = 0
		default:
			part.Value = d.Apply(p.Op, v.Value)
		}
		r.destructure(inner, part, depth+1)
	}
	r.found = r.found[:base]
}

// roleOfKey tells the items of an import, as in "const { a } = require(b)", from reads of an object's members.
func (r *Recorder) roleOfKey(object draft.Expr) facts.Role {
	e := r.Draft.Expr(object)
	if e.Op == facts.Await {
		e = r.Draft.Expr(e.A)
	}
	if e.Op == facts.Module {
		return facts.Imports
	}
	return facts.Reads
}

func (r *Recorder) declareLeaf(n node, v draft.Variable) {
	if v.Kind != described {
		r.Draft.Declare(r.NameOf(n), n.StartByte(), v)
	}
}

// Narrow says that a test has shown a variable to have a value within a span.
func (r *Recorder) Narrow(variable treesitter.Node, value draft.Expr, within symbol.Span) {
	if !within.Empty() {
		r.Draft.Declare(r.NameOf(variable), within.Start, draft.Variable{Scope: within, Holds: within, Value: value, Kind: draft.Narrowed})
	}
}
