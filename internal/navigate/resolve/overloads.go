package resolve

import (
	"slices"

	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/symbol"
)

// withInheritedOverloads returns a type's own methods that fit a call, and those of its bases that they do not
// override, as alternatives. Languages with headers hide a base's overloads.
func (r *Resolver) withInheritedOverloads(d Def, own value, q ask, rules *lang.Library) value {
	if !rules.Looks(lang.Overloads) || rules.Looks(lang.ThroughHeaders) || q.want > wantCallee {
		return own
	}
	all := slices.Clone(own)
	for _, base := range r.bases(d) {
		if q.arguments == facts.AnyCount {
			break
		}
		nearer := slices.Clone(all)
		for _, a := range r.find(&base, q, rules, 0) {
			if a.kind != definition || r.Definition(a.def).Traits&symbol.Private != 0 {
				continue
			}
			if i := slices.IndexFunc(nearer, func(b atom) bool { return b.kind == definition && r.mayHaveSameParameters(a.def, b.def) }); i >= 0 {
				nearer = slices.Delete(nearer, i, i+1) // A method overrides only one of a base's.
			} else {
				a.depth++
				all = all.with(value{a})
			}
		}
	}
	return all.changed(func(a *atom) {
		a.rival = a.kind == definition && r.Definition(a.def).Kind.IsCallable() && r.Definition(a.def).Traits&symbol.Partial == 0
	})
}

// mayHaveSameParameters compares the types of two functions' parameters as they are written.
func (r *Resolver) mayHaveSameParameters(a, b Def) bool {
	if r.library(a.File).Looks(lang.ThroughHeaders | lang.Labelled) { // One type often has several names.
		return true
	}
	f, g := r.facts(a.File), r.facts(b.File)
	x, _ := r.signature(a)
	y, _ := r.signature(b)
	for p, q := f.Expr(x.B), g.Expr(y.B); p.Op == facts.List && q.Op == facts.List; p, q = f.Expr(p.B), g.Expr(q.B) {
		if one, other := writtenAs(f, p.A), writtenAs(g, q.A); one != other && one != 0 && other != 0 {
			return false
		}
	}
	return true
}

// writtenAs returns a name for a type, or zero for one that depends on a type parameter or has none.
func writtenAs(f *facts.File, id facts.ExprID) facts.Name {
	if e := f.Expr(id); e.Op == facts.Sequence {
		if element := writtenAs(f, e.A); element != 0 {
			return element.Join(element)
		}
	}
	return f.LastName(id)
}

// hasRival reports whether a call that may mean one atom of a value may as well mean an overload that is defined
// elsewhere and, if there is a test, fails it.
func (r *Resolver) hasRival(v value, a *atom, isWanted func(Def) bool) bool {
	return a.rival && slices.ContainsFunc(v, func(b atom) bool {
		return b.rival && !r.areOne(a.def, b.def) && (isWanted == nil || !isWanted(b.def))
	})
}

// A fit says how well a value suits a parameter.
type fit uint8

const (
	misfit fit = iota
	mayFit
	converts // It has the parameter's type among others.
	fitsExactly
)

// applicable drops the alternatives that a call cannot mean, for the types of its arguments. Since the call compiles, that
// includes those which another suits better. If none would be left, it drops none.
func (r *Resolver) applicable(callee value, args *arguments) value {
	if len(callee) < 2 || !r.library(args.file).Looks(lang.TypedCalls) {
		return callee
	}
	fits := make([][]fit, len(callee))
	for i := range callee {
		if callee[i].rival {
			fits[i] = r.fitsOf(&callee[i], args)
		}
	}
	for i, own := range fits {
		if own == nil || callee[i].added || slices.Min(own) < converts {
			continue
		}
		// A method that surely fits comes before extension methods and, unless it overrides one, before those of bases.
		for j, other := range callee {
			if fits[j] != nil && (other.added || other.depth > callee[i].depth && r.Definition(callee[i].def).Traits&symbol.Override == 0) {
				fits[j][0] = misfit
			}
		}
	}
	var kept value
	for i, own := range fits {
		loses := slices.Contains(own, misfit)
		for j, other := range fits {
			loses = loses || own != nil && !callee[j].doubt && isBetter(other, own)
		}
		if !loses {
			kept = append(kept, callee[i])
		}
	}
	if !slices.ContainsFunc(kept, isDefinition) {
		return callee
	}
	return kept
}

// isBetter reports whether a function takes some argument exactly that another does not, and is nowhere worse.
func isBetter(a, b []fit) (better bool) {
	for i := range a {
		if a[i] == misfit || a[i] != fitsExactly && b[i] == fitsExactly {
			return false
		}
		better = better || a[i] == fitsExactly && b[i] != fitsExactly
	}
	return better
}

// fitsOf returns how each argument that facts keep suits a function, after whether it can be called at all.
func (r *Resolver) fitsOf(f *atom, args *arguments) []fit {
	signature, ok := r.signature(f.def)
	if !ok {
		return nil
	}
	x, declared := r.Definition(f.def), r.valuesOf(f.def.File, signature.B)
	if signature.Arity().Receiver && !f.added {
		declared = slices.Insert(declared, 0, r.owner(f.def))
	}
	fits := []fit{converts}
	// Type arguments that are not given must follow from the arguments.
	if x.Traits&symbol.Generic != 0 && len(f.args) == 0 && x.Owner == 0 &&
		!slices.ContainsFunc(declared, func(v value) bool { return !v.isKnown() || hasParameter(v, 0) }) {
		fits[0] = misfit
	}
	for i := range min(args.count, facts.KeptArguments) {
		suits := r.fit(args.at(i), f.env.apply(parameterAt(declared, i, signature)), r.library(args.file))
		if signature.Arity().Most == facts.AnyCount && i == len(declared)-1 { // It may be all the rest.
			suits = max(suits, r.fit(args.at(i), f.env.apply(declared[i]), r.library(args.file)))
		}
		fits = append(fits, suits)
	}
	return fits
}

// fit returns how well the best reading of a value suits a declared type. Several types are a type parameter's bounds.
func (r *Resolver) fit(actual, declared value, rules *lang.Library) fit {
	if len(actual) == 0 { // null
		return converts
	} else if len(declared) == 0 {
		return mayFit
	}
	worst := fitsExactly
	for i := range declared {
		best := misfit
		for j := range actual {
			best = max(best, r.fitOfAtom(&actual[j], &declared[i], rules))
		}
		worst = min(worst, best)
	}
	return worst
}

func (r *Resolver) fitOfAtom(a, to *atom, rules *lang.Library) fit {
	isTyped := !a.doubt && (a.kind == instance || a.kind == library || a.kind == sequence || a.kind == parameter)
	isTo := func(base atom) bool { return base.kind == library && base.name == to.name }
	switch {
	case to.kind == library && rules.Is(to.name, lang.Top) && !isTo(*a), to.kind == parameter && !isTyped:
		return converts
	case !isTyped || to.doubt:
		return mayFit
	case to.kind == parameter, a.kind == to.kind && a.def == to.def && a.name == to.name && r.haveSameArguments(a, to, rules):
		return fitsExactly
	case a.kind == parameter:
		return mayFit
	case a.kind == instance && to.kind == instance && (r.ancestors(a.def)[to.def] || slices.Contains(r.partsOf(a.def), to.def)),
		a.kind == instance && to.kind == library && r.hasLibraryBase(a.def, isTo):
		return converts
	case to.kind == library && rules.Is(to.name, lang.Sequence) && (a.kind == sequence || a.kind == library && len(a.args) > 0):
		return converts
	case r.mayConvert(a) || r.mayConvert(to):
		return mayFit
	case to.kind == instance && (a.kind != instance || !r.hasLibraryBase(a.def, func(base atom) bool { return base.isVague() })),
		a.kind == instance && (to.kind == sequence || to.kind == library && r.isClosed(a)):
		return misfit
	}
	return mayFit
}

// haveSameArguments reports whether nothing tells the type arguments of two values apart.
func (r *Resolver) haveSameArguments(a, b *atom, rules *lang.Library) bool {
	for i := range min(len(a.args), len(b.args)) {
		if x, y := a.args[i], b.args[i]; x.isKnown() && y.isKnown() && r.fit(x, y, rules) != fitsExactly {
			return false
		}
	}
	return true
}

// mayConvert reports whether a value's type declares a conversion.
func (r *Resolver) mayConvert(a *atom) bool {
	if a.kind != instance {
		return false
	}
	for _, part := range r.partsOf(a.def) {
		for range r.facts(part.File).BindingsOf(part.Index, facts.Converted) {
			return true
		}
	}
	return false
}
