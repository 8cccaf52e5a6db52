package resolve

import (
	"slices"

	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/symbol"
)

// An ask is a name with what its place says about it.
type ask struct {
	name      facts.Name
	labels    facts.Labels
	arguments uint8
	want      want
}

// want is the sort of thing that a name must be, where a language has several of one name.
type want uint8

const (
	wantValue want = iota
	wantCallee
	wantType
	wantAny
)

func asking(w want) ask { return ask{arguments: facts.AnyCount, want: w} }

func (q ask) named(name facts.Name) ask {
	q.name = name
	return q
}

// evaluate returns what an expression stands for. A name gives its definition, and not the value that this holds.
func (r *Resolver) evaluate(file FileID, id facts.ExprID, q ask) value {
	if id == 0 {
		return unknownValue
	}
	e := r.facts(file).Expr(id)
	if q.name = 0; e.Op != facts.Free && e.Op != facts.Member && e.Op != facts.Either && e.Op != facts.Given && e.Op != facts.Applied {
		q = ask{}
	}
	return r.remember(memoKey{q, Def{file, int32(id)}, ofExpr}, func() value { return r.compute(file, id, e, q) })
}

// valueOf is evaluate with the variables replaced by their values.
func (r *Resolver) valueOf(file FileID, id facts.ExprID) value {
	return r.asValue(file, r.evaluate(file, id, asking(wantValue)))
}

// asValue is contents for a name that stands in a file, where naming a function may call it.
func (r *Resolver) asValue(file FileID, v value) value {
	if v = r.contents(v); !r.library(file).Looks(lang.CallsByName) {
		return v
	}
	return v.each(func(a *atom) value {
		if a.kind == definition && r.Definition(a.def).Kind.IsCallable() {
			return r.callDefinition(a, &arguments{r: r, file: file}, 0)
		}
		return value{*a}
	})
}

func (r *Resolver) valuesOf(file FileID, list facts.ExprID) (values []value) {
	for item := range r.facts(file).Items(list) {
		values = append(values, r.valueOf(file, item))
	}
	return values
}

func (r *Resolver) compute(file FileID, id facts.ExprID, e facts.Expr, q ask) value {
	switch def, rules := (Def{file, e.N}), r.library(file); e.Op {
	case facts.Builtin:
		return value{{kind: library, name: e.Name}}
	case facts.Nothing:
		return nil
	case facts.Free:
		return r.free(def, e.A, e.B, q.named(e.Name))
	case facts.Defined:
		return value{{kind: definition, def: def}}
	case facts.Module:
		return r.imported(file, r.facts(file).Imports[e.N])
	case facts.Namespace:
		return value{{kind: namespace, name: e.Name}}
	case facts.Enclosing:
		return r.moduleAt(def)
	case facts.Member:
		return r.selected(file, e.A, q.named(e.Name))
	case facts.Call:
		return r.resultOf(file, e)
	case facts.Applied:
		return r.evaluate(file, e.A, q)
	case facts.Given:
		return r.given(file, e, q)
	case facts.Instance:
		if q = asking(wantType); e.B != 0 && rules.Looks(lang.TypedCalls) {
			q.labels = facts.HasTypeArguments
		}
		return r.instanceOf(r.evaluate(file, e.A, q), r.valuesOf(file, e.B), rules, 0)
	case facts.Self:
		return r.self(def)
	case facts.Super:
		return r.super(def)
	case facts.TypeOf:
		return r.valueOf(file, e.A).each(typeOf)
	case facts.Either:
		return r.evaluate(file, e.A, q).with(r.evaluate(file, e.B, q))
	case facts.Sequence:
		return value{{kind: sequence, args: []value{r.valueOf(file, e.A), r.valueOf(file, e.B)}}}
	case facts.Element:
		return r.element(r.valueOf(file, e.A), rules, 0)
	case facts.Each:
		return r.looped(r.valueOf(file, e.A), rules, 0)
	case facts.Await:
		return awaited(r.valueOf(file, e.A), rules)
	case facts.Tuple:
		return value{{kind: tuple, args: r.valuesOf(file, e.A)}}
	case facts.Part:
		return r.part(r.valueOf(file, e.A), int(e.N), rules)
	case facts.Function:
		return value{{kind: function, def: Def{File: file}, expr: id}}
	case facts.Object:
		return value{{kind: object, def: Def{File: file}, expr: id}}
	case facts.Parameter:
		return r.passed(r.evaluate(file, e.A, asking(wantCallee)), int(e.N>>8), int(e.N&0xFF), rules)
	case facts.TypeParameter:
		return value{{kind: parameter, def: def, name: e.Name, expr: e.A}}
	}
	return unknownValue
}

// given returns a function or a type with its type arguments.
func (r *Resolver) given(file FileID, e facts.Expr, q ask) value {
	if q.labels = facts.HasTypeArguments; q.want == wantValue {
		q.want = wantType
	}
	args := r.valuesOf(file, e.B)
	return r.evaluate(file, e.A, q).changed(func(a *atom) {
		if a.kind == definition {
			a.args, a.env = args, withArguments(a.env, a.def, args)
		} else if q.want == wantCallee && (a.kind == libraryMember && len(a.args) > 0 && a.args[0].isPlain() || a.kind == outside) {
			a.kind, a.args = foreign, nil // Its result may be of those types.
		}
	})
}

// typeOf returns the type of a value, as a thing that can be called and has members.
func typeOf(a *atom) value {
	switch a.kind {
	case instance:
		return value{{kind: definition, def: a.def}}
	case library:
		return value{{kind: outside, name: a.name, source: a.source}}
	}
	return value{*a}
}

// contents replaces the variables, fields and properties in a value with what they hold.
func (r *Resolver) contents(v value) value {
	isData := func(a atom) bool { return a.kind == definition && r.holdsValue(a.def) }
	if !slices.ContainsFunc(v, isData) {
		return v
	}
	return v.each(func(a *atom) value {
		if !isData(*a) {
			return value{*a}
		}
		return a.env.apply(r.remember(memoKey{about: a.def, question: ofHeld}, func() value { return r.heldBy(a.def) }))
	})
}

func (r *Resolver) holdsValue(d Def) bool {
	x := r.Definition(d)
	switch op := r.facts(d.File).Expr(x.Type).Op; x.Kind {
	case symbol.EnumMember:
		return op != facts.Tuple
	case symbol.Module: // Its text is in another file, or it is a table.
		return x.Traits&symbol.Declaration != 0 || x.Type != 0 && op != facts.List
	}
	return x.Kind.IsData()
}

// heldBy returns the value of a definition for which holdsValue is true.
func (r *Resolver) heldBy(d Def) value {
	x, f := r.Definition(d), r.facts(d.File)
	if parent, ok := r.parent(d); ok && x.Kind == symbol.EnumMember {
		return value{{kind: instance, def: parent}}
	}
	t := f.Expr(x.Type)
	if x.Kind == symbol.Property && t.Op == facts.Function && t.Arity().Most <= 1 && r.isAccessor(d) {
		if t.Arity().Most == 1 {
			return nil // a setter
		}
		return r.valueOf(d.File, t.A)
	}
	held := r.valueOf(d.File, x.Type)
	if !held.isKnown() && !x.Local {
		for b := range f.BindingsOf(x.Parent, x.Name) {
			if !b.Exported {
				held = held.with(r.valueOf(d.File, b.Value))
			}
		}
	}
	if x.Kind == symbol.Variable || x.Kind == symbol.Constant || x.Kind == symbol.Module && x.Traits&symbol.Declaration == 0 {
		if len(r.extending(x.Name)) > 0 || r.hasBindings(d) {
			held = held.with(value{{kind: instance, def: d}})
		}
	}
	return held.orUnknown()
}

// isAccessor tells a property that is a function from one that holds a function.
func (r *Resolver) isAccessor(d Def) bool {
	parent, ok := r.parent(d)
	return !ok || r.Definition(parent).Kind != symbol.Interface && r.Definition(parent).Kind != symbol.Type
}

func (r *Resolver) hasBindings(d Def) bool {
	return slices.ContainsFunc(r.facts(d.File).Bindings, func(b facts.Binding) bool { return b.Scope == d.Index })
}

// deepest bounds the steps through aliases, bounds and bases that are not remembered.
const deepest = 8

// instanceOf returns a value of a type.
func (r *Resolver) instanceOf(types value, args []value, rules *lang.Library, depth int) value {
	return types.each(func(a *atom) value {
		switch a.kind {
		case outside:
			if len(args) > 0 && rules.Is(a.name, lang.Transparent) && !rules.Looks(lang.ThroughReceiver) {
				return args[0]
			}
			return value{{kind: library, name: a.name, args: args, source: a.source}}
		case definition:
			return r.instanceOfDefinition(a, args, rules, depth)
		case instance, object, module: // a constructor that is a value
			if made := r.find(a, asking(wantCallee).named(a.constructorName()), rules, 0); len(made) > 0 && depth < deepest {
				if a.kind == module {
					return r.instanceOf(made, args, rules, depth+1)
				}
				return r.call(made, &arguments{r: r}, depth+1)
			}
			return value{*a}
		case function:
			if rules.Looks(lang.ClosedModules) { // It is a bound, and constructs nothing.
				return value{*a}
			}
			return r.call(value{*a}, &arguments{r: r}, depth+1)
		case parameter, library, sequence, tuple:
			return value{*a}
		}
		return unknownValue
	})
}

func (a *atom) constructorName() facts.Name {
	if a.kind == module {
		return facts.Default
	}
	return facts.Invoked
}

func (r *Resolver) instanceOfDefinition(a *atom, args []value, rules *lang.Library, depth int) value {
	switch x := r.Definition(a.def); {
	case depth >= deepest:
		return unknownValue
	case x.Kind == symbol.Type && !r.library(a.def.File).Looks(lang.Structural):
		return withArguments(a.env, a.def, args).apply(r.valueOf(a.def.File, x.Type))
	case x.Kind != symbol.EnumMember && r.holdsValue(a.def):
		return r.instanceOf(r.contents(value{*a}), args, rules, depth+1)
	case x.Kind.IsCallable() && rules.Looks(lang.Structural): // f[T](x) looks like a conversion
		return withArguments(nil, a.def, args).apply(r.callDefinition(a, &arguments{r: r, file: a.def.File}, depth))
	case x.Kind == symbol.Macro:
		return unknownValue
	}
	return value{{kind: instance, def: a.def, args: args}}
}

func withArguments(e *env, of Def, args []value) *env {
	for i, arg := range args {
		e = e.with(of, facts.Name(i), arg)
	}
	return e
}

// self returns the receiver of the code in a type, an extension, or a member that stands apart from its type.
func (r *Resolver) self(d Def) value {
	x := r.Definition(d)
	if x.Owner == 0 || x.Kind != symbol.Extension && r.holdsMembers(d) {
		if !r.holdsMembers(d) {
			return unknownValue
		}
		return value{{kind: instance, def: d, self: true}}
	}
	return r.owner(d).changed(func(a *atom) { a.self = true }).orUnknown()
}

// owner returns a value of the type that a definition with an Owner adds to.
func (r *Resolver) owner(d Def) value {
	rules := r.library(d.File)
	return r.evaluate(d.File, r.Definition(d).Owner, asking(wantType)).each(func(a *atom) value {
		switch {
		case a.kind == definition && r.holdsValue(a.def):
			return value{{kind: instance, def: a.def}}
		case a.kind == definition || a.kind == outside:
			return r.instanceOf(value{*a}, nil, rules, 0)
		}
		return value{*a}
	})
}

func (r *Resolver) super(d Def) value {
	return r.self(d).each(func(a *atom) value {
		if a.kind != instance {
			return unknownValue
		}
		return r.bases(a.def).changed(func(base *atom) { base.exact = true })
	}).orForeign()
}

func (v value) orForeign() value {
	if len(v) == 0 {
		return foreignValue
	}
	return v
}
