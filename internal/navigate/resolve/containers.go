package resolve

import (
	"slices"

	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/symbol"
)

var indexOperators = [...]facts.Name{facts.Named("__getitem__"), facts.Named("operator[]"), facts.Named("this")}

// element returns what indexing a value gives.
func (r *Resolver) element(v value, rules *lang.Library, depth int) value {
	return v.each(func(a *atom) value {
		switch {
		case depth >= deepest:
		case a.kind == definition: // with type arguments
			return value{*a}
		case a.kind == sequence:
			return a.arg(0)
		case a.kind == tuple:
			var all value
			for _, part := range a.args {
				all = all.with(part)
			}
			return all
		case a.kind == library && len(a.args) > 1 && rules.Is(a.name, lang.Map):
			return a.args[1]
		case a.kind == library && len(a.args) > 1 && rules.Looks(lang.SettledResults) && !rules.Is(a.name, lang.Predeclared):
			return slices.Concat(a.args...).doubted() // It may be an iterator over any of them.
		case a.kind == library && len(a.args) > 0:
			return a.args[0]
		case a.kind == library || a.kind == foreign || a.kind == outside || a.kind == libraryMember:
			return foreignValue
		case a.kind == parameter:
			return r.element(r.valueOf(a.def.File, a.expr), rules, depth+1)
		case a.kind == instance:
			return r.elementOfInstance(a, rules, depth)
		}
		return unknownValue
	}).orUnknown()
}

func (r *Resolver) elementOfInstance(a *atom, rules *lang.Library, depth int) value {
	for _, name := range indexOperators {
		if operator := r.find(a, asking(wantCallee).named(name), rules, 0); len(operator) > 0 && operator[0].kind == definition {
			if r.holdsValue(operator[0].def) {
				return r.contents(operator)
			}
			return r.call(operator, &arguments{r: r, file: a.def.File}, depth+1)
		}
	}
	if item := r.itemOf(a, rules); len(item) > 0 {
		return item
	} else if rules.Looks(lang.ThroughHeaders) { // It is a pointer or an array, which facts do not tell from their element.
		return value{*a}
	}
	return r.basesOf(a).each(func(base *atom) value {
		if base.kind == library && len(base.args) == 0 || base.kind == tuple {
			return nil
		}
		return r.element(value{*base}, rules, depth+1)
	})
}

// itemOf returns what an instance gives if it is an iterator.
func (r *Resolver) itemOf(a *atom, rules *lang.Library) value {
	if rules.Item == 0 {
		return nil
	}
	return r.instanceOf(r.inType(a, asking(wantType).named(rules.Item), rules), nil, rules, 0)
}

// looped returns what a loop over a value gives.
func (r *Resolver) looped(v value, rules *lang.Library, depth int) value {
	return v.each(func(a *atom) value {
		switch {
		case a.kind == instance && depth < deepest && r.Definition(a.def).Kind == symbol.Type:
			return r.looped(r.basesOf(a), rules, depth+1)
		case a.kind == library && len(a.args) > 1 && rules.Is(a.name, lang.Map):
			if rules.Looks(lang.LoopsOverKeys) {
				return a.args[0]
			}
			return pairOf(a.args[0], a.args[1])
		case a.kind == sequence && rules.Looks(lang.Structural):
			return pairOf(a.arg(1), a.arg(0))
		case a.kind == definition && r.Definition(a.def).Kind == symbol.Enum:
			return value{{kind: instance, def: a.def}}
		case a.kind == definition || a.kind == instance && rules.Looks(lang.ThroughHeaders):
			return unknownValue
		}
		return r.element(value{*a}, rules, depth)
	}).orUnknown()
}

// mayForward reports whether a value is of a library's generic type that, for all that is known, has the members of
// what it holds, as a smart pointer or a guard does.
func mayForward(a *atom, rules *lang.Library) bool {
	return a.kind == library && len(a.args) > 0 && len(rules.Forwards) > 0 && !rules.Is(a.name, lang.Predeclared|lang.Map|lang.Transparent)
}

func awaited(v value, rules *lang.Library) value {
	return v.each(func(a *atom) value {
		if a.kind == library && rules.Is(a.name, lang.Future) {
			return a.arg(0)
		}
		return value{*a}
	})
}

// part returns the value at a position of a tuple.
func (r *Resolver) part(v value, position int, rules *lang.Library) value {
	return v.each(func(a *atom) value {
		switch {
		case a.kind == tuple:
			return a.arg(position)
		case a.kind == instance:
			for _, base := range r.basesOf(a) {
				if base.kind == tuple {
					return base.arg(position)
				}
			}
		case a.kind == library && len(a.args) > 1:
			return a.arg(position)
		}
		switch {
		case rules.Looks(lang.Structural) && position == 0: // "a, ok := b" takes no tuple apart
			return value{*a}
		case a.kind == library && len(a.args) == 0 && rules.Looks(lang.ClosedModules): // The pattern does not say what it holds.
			return unknownValue
		case a.kind == instance || a.kind == definition || rules.Looks(lang.Structural) && a.kind != foreign:
			return unknownValue
		}
		return r.element(value{*a}, rules, 0)
	}).orUnknown()
}
