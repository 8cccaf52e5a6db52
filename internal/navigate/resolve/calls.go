package resolve

import (
	"slices"

	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/symbol"
)

// arguments are the first ones of a call, which are evaluated only if the result depends on them.
type arguments struct {
	r    *Resolver
	file FileID
	list facts.ExprID
	// count is that of all the arguments, or AnyCount.
	count int
}

func (a *arguments) at(position int) value {
	if a.list != 0 {
		for item := range a.r.facts(a.file).Items(a.list) {
			if position--; position < 0 {
				return a.r.valueOf(a.file, item)
			}
		}
	}
	return unknownValue
}

// all reports whether the arguments that are kept pass a test.
func (a *arguments) all(test func(value) bool) bool {
	for i := range min(a.count, facts.KeptArguments) {
		if !test(a.at(i)) {
			return false
		}
	}
	return true
}

var callOperators = [...]facts.Name{facts.Invoked, facts.Named("__call__"), facts.Named("operator()"), facts.Default}

// resultOf returns what a Call gives.
func (r *Resolver) resultOf(file FileID, call facts.Expr) value {
	f, rules := r.facts(file), r.library(file)
	callee := r.evaluate(file, call.A, ask{labels: facts.Labels(call.Name), arguments: uint8(call.N), want: wantCallee})
	if given := f.Expr(call.A); given.Op == facts.Given && !slices.ContainsFunc(callee, isDefinition) {
		switch name, first := f.LastName(given.A), f.Expr(given.B).A; {
		case rules.Is(name, lang.Gathers):
			return sequenceOf(r.valueOf(file, first))
		case rules.Is(name, lang.Makes) && !slices.ContainsFunc(r.valueOf(file, first), isOpenContainer):
			return r.valueOf(file, first)
		}
	}
	args := &arguments{r: r, file: file, list: call.B, count: int(call.N)}
	return r.call(r.applicable(callee, args), args, 0)
}

// isOpenContainer is true of a type such as Vec<_>, whose elements follow from elsewhere.
func isOpenContainer(a atom) bool {
	return a.kind == library && !slices.ContainsFunc(a.args, value.isKnown)
}

// call returns the result of calling a value.
func (r *Resolver) call(callee value, args *arguments, depth int) value {
	if depth >= deepest {
		return unknownValue
	}
	return r.contents(callee).each(func(a *atom) value {
		switch a.kind {
		case definition:
			return r.callDefinition(a, args, depth)
		case function:
			return r.callFunction(a, args)
		case outside:
			return r.callOutside(a, args)
		case libraryMember:
			return r.callLibraryMember(a, args, depth)
		case parameter:
			return r.call(r.valueOf(a.def.File, a.expr), args, depth+1)
		case instance, object, module:
			for _, name := range callOperators {
				if operator := r.find(a, asking(wantCallee).named(name), r.rulesOf(a, args), 0); len(operator) > 0 {
					return r.call(operator, args, depth+1)
				}
			}
			if a.kind == instance && r.Definition(a.def).Kind == symbol.Type {
				return r.call(r.basesOf(a), args, depth+1)
			} else if a.kind == instance && r.Definition(a.def).Kind.IsData() {
				return nil
			}
		case library, foreign:
			return foreignValue
		}
		return unknownValue
	}).orUnknown()
}

func (r *Resolver) rulesOf(a *atom, args *arguments) *lang.Library {
	if a.kind == module {
		return r.library(args.file)
	}
	return r.library(a.def.File)
}

func (r *Resolver) callDefinition(a *atom, args *arguments, depth int) value {
	x := r.Definition(a.def)
	parent, hasParent := r.parent(a.def)
	switch {
	case hasParent && (x.Kind == symbol.EnumMember || x.Kind == symbol.Constructor):
		return value{{kind: instance, def: parent}}
	case x.Kind.IsType():
		return r.instanceOfDefinition(a, nil, r.library(a.def.File), depth+1)
	case (x.Kind.IsCallable() || x.Kind == symbol.Macro && r.library(a.def.File).Looks(lang.ClosedModules)) && r.facts(a.def.File).Expr(x.Type).Op == facts.Function:
		return r.callFunction(&atom{def: a.def, expr: x.Type, env: a.env}, args)
	}
	return unknownValue
}

func (r *Resolver) callFunction(f *atom, args *arguments) value {
	signature := r.facts(f.def.File).Expr(f.expr)
	result, e := r.valueOf(f.def.File, signature.A), f.env
	if args.list != 0 && hasParameter(result, 0) {
		for i, declared := range r.valuesOf(f.def.File, signature.B) {
			if hasParameter(declared, 0) {
				e = r.unify(declared, args.at(i), e, 0)
			}
		}
	}
	return e.apply(result)
}

func hasParameter(v value, depth int) bool {
	return depth < deepest && slices.ContainsFunc(v, func(a atom) bool {
		return a.kind == parameter || a.kind == function ||
			slices.ContainsFunc(a.args, func(arg value) bool { return hasParameter(arg, depth+1) })
	})
}

// unify adds to e the values that the type parameters in a declared type must have for it to fit an actual value.
func (r *Resolver) unify(declared, actual value, e *env, depth int) *env {
	if depth > 2 || !actual.isKnown() {
		return e
	}
	for i := range declared {
		d := &declared[i]
		if d.kind == parameter && !e.find(d.def, d.name).isKnown() {
			e = e.with(d.def, d.name, actual.changed(func(a *atom) { a.self = false }))
		}
		for j := range actual {
			switch a := &actual[j]; {
			case d.kind == function && (a.kind == function || a.kind == definition):
				e = r.unify(r.valueOf(d.def.File, r.facts(d.def.File).Expr(d.expr).A), r.call(value{*a}, &arguments{r: r, file: d.def.File}, deepest-2), e, depth+1)
			case d.kind == a.kind && d.def == a.def, d.kind == sequence && a.kind == library, d.kind == library && a.kind == sequence:
				for k, arg := range d.args {
					e = r.unify(arg, a.arg(k), e, depth+1)
				}
			}
		}
	}
	return e
}

// callOutside returns the result of a library's function.
func (r *Resolver) callOutside(f *atom, args *arguments) value {
	switch rules := r.library(args.file); {
	case rules.Looks(lang.SettledResults) && !rules.Is(f.name, lang.Wraps) && args.all(value.isPlain):
		return plainValue
	case args.list == 0:
	case rules.Is(f.name, lang.Wraps):
		return sequenceOf(args.at(0))
	case rules.Is(f.name, lang.Passes) || len(f.args) > 0 && rules.Is(f.args[0][0].name, lang.Transparent):
		return args.at(0).each(func(a *atom) value {
			if a.kind == library && len(a.args) > 0 && rules.Is(a.name, lang.Transparent) {
				return a.args[0]
			}
			return value{*a}
		})
	case rules.Looks(lang.GlobalInScripts): // What is made of an object often has its members.
		if given := args.at(0); len(given) == 1 && given[0].kind == object {
			return value{{kind: foreign, args: []value{given}}}
		}
	}
	return foreignValue
}

// callLibraryMember returns the result of a method of a library's value.
func (r *Resolver) callLibraryMember(method *atom, args *arguments, depth int) value {
	if len(method.args) == 0 {
		return foreignValue
	}
	rules, on := r.library(args.file), method.args[0]
	holder := &on[0]
	isContainer := holder.kind == sequence || len(holder.args) > 0 && holder.kind != instance && holder.kind != foreign || holder.kind == instance && r.isContainer(holder, rules)
	switch name := method.name; {
	case holder.kind == definition && rules.Looks(lang.ClosedModules): // a derived constructor, such as A::default()
		return r.instanceOf(on, nil, rules, depth)
	case rules.Is(name, lang.Pairs) && args.list != 0: // It zips two containers.
		return sequenceOf(pairOf(r.element(on, rules, 0), r.element(args.at(0), rules, 0)))
	case !isContainer && holder.kind == instance && rules.Is(name, lang.Keeps):
		return on
	case !isContainer && rules.Looks(lang.SettledResults) && on.isPlain() && !rules.Is(name, lang.Keeps|lang.Pairs|lang.Visits) &&
		args.all(func(v value) bool {
			return !rules.Is(name, lang.Yields) && !slices.ContainsFunc(v, isFunction) || v.isPlain()
		}):
		return plainValue
	case !isContainer:
	case rules.Is(name, lang.Pairs) || rules.Is(name, lang.Loops) && rules.Is(holder.name, lang.Map):
		key := foreignValue
		if rules.Is(holder.name, lang.Map) {
			key = holder.arg(0)
		}
		return sequenceOf(pairOf(key, r.element(on, rules, 0)))
	case rules.Is(name, lang.Keeps) && (rules.Is(holder.name, lang.Map) || holder.kind == tuple):
		return sequenceOf(r.element(on, rules, 0))
	case rules.Is(name, lang.Keeps):
		return on
	case rules.Is(name, lang.Yields):
		return r.element(on, rules, 0)
	case rules.Is(name, lang.Converts):
		converted := r.call(args.at(0), &arguments{r: r, file: args.file}, depth+1)
		if rules.Is(name, lang.Flattens) {
			converted = r.element(converted, rules, 0)
		} else if rules.Is(holder.name, lang.Future) {
			return value{{kind: library, name: holder.name, args: []value{converted}}}
		}
		return sequenceOf(converted)
	case mayForward(holder, rules): // It may give a guard of what it holds.
		return on.doubted().with(foreignValue)
	}
	return foreignValue
}

func isFunction(a atom) bool { return a.kind == function || a.kind == definition }

// isContainer reports whether one of the repository's types has a library's generic type as a base, or
// is an iterator.
func (r *Resolver) isContainer(a *atom, rules *lang.Library) bool {
	if rules.Item != 0 {
		return len(r.itemOf(a, rules)) > 0
	}
	return r.element(value{*a}, rules, 0).isKnown() && !rules.Looks(lang.ThroughHeaders)
}

// passed returns what a callee passes, at a position, to the function that is one of its arguments.
func (r *Resolver) passed(callee value, argument, position int, rules *lang.Library) value {
	return r.contents(callee).each(func(a *atom) value {
		if a.kind == libraryMember && len(a.args) > 0 && position == 0 && argument <= 1 && rules.Is(a.name, lang.Visits) &&
			!rules.Is(a.args[0][0].name, lang.Map) {
			return r.element(a.args[0], rules, 0)
		}
		if a.kind == libraryMember && len(a.args) > 0 && position == 0 && rules.Looks(lang.SettledResults) && a.args[0].isPlain() {
			return plainValue
		}
		return r.parameterOf(a, argument, rules, 0).each(func(callback *atom) value { return r.parameterOf(callback, position, rules, 0) })
	}).orUnknown()
}

// parameterOf returns the type of a parameter of something that can be called.
func (r *Resolver) parameterOf(a *atom, position int, rules *lang.Library, depth int) value {
	inner := func(v value) value {
		return v.each(func(b *atom) value { return r.parameterOf(b, position, rules, depth+1) })
	}
	switch {
	case depth >= deepest:
	case a.kind == function:
		signature := r.facts(a.def.File).Expr(a.expr)
		return a.env.apply(parameterAt(r.valuesOf(a.def.File, signature.B), position, signature))
	case a.kind == definition && r.Definition(a.def).Kind.IsType():
		var constructors value
		for child := range r.children(a.def) {
			if r.Definition(child).Kind == symbol.Constructor {
				constructors = append(constructors, atom{kind: definition, def: child, env: a.env})
			}
		}
		return inner(constructors)
	case a.kind == definition && r.Definition(a.def).Kind.IsCallable():
		return inner(a.env.apply(r.valueOf(a.def.File, r.Definition(a.def).Type)))
	case a.kind == parameter:
		return inner(r.valueOf(a.def.File, a.expr))
	case a.kind == instance:
		if method, ok := r.onlyMethod(a.def); ok {
			return inner(value{{kind: definition, def: method, env: withArguments(nil, a.def, a.args)}})
		}
		return inner(r.basesOf(a))
	case a.kind == library && len(a.args) == 1 && rules.Is(a.name, lang.Transparent):
		return a.args[0].each(func(b *atom) value { return r.parameterOf(b, position, rules, depth) })
	case a.kind == library && depth == 0 && position < len(a.args): // such as Consumer<T>
		return a.args[position]
	}
	return nil
}

// parameterAt returns the type that a function declares for an argument, or nil.
func parameterAt(declared []value, position int, signature facts.Expr) value {
	last := len(declared) - 1
	if last >= 0 && position >= last && signature.Arity().Most == facts.AnyCount && len(declared[last]) == 1 && declared[last][0].kind == sequence {
		return declared[last][0].arg(0)
	} else if position <= last {
		return declared[position]
	}
	return nil
}

// onlyMethod returns the one abstract method of an interface that a function can stand in for.
func (r *Resolver) onlyMethod(d Def) (method Def, ok bool) {
	count := 0
	for child := range r.children(d) {
		if x := r.Definition(child); x.Kind == symbol.Method && x.Traits&symbol.Abstract != 0 {
			method, count = child, count+1
		}
	}
	return method, count == 1
}
