package resolve

import (
	"cmp"
	"slices"

	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/symbol"
)

// Callees returns the definitions that one calls, each once: the sure ones first, in the order of their calls.
func (r *Resolver) Callees(d Def) Found {
	out := outgoing{Resolver: r, seen: map[Def]int{}, accepts: func(x *facts.Definition) bool { return x.Kind != symbol.Module }}
	for _, ref := range firstOfEach(r.refsIn(d)) {
		if ref.Role == facts.Calls {
			out.follow(d.File, ref, true)
		} else if ref.Role == facts.Reads && ref.Labels == facts.HandedOver {
			out.follow(d.File, ref, false)
		}
	}
	return out.sorted()
}

// Dependencies returns the types that a definition names, each once. A type's members count wherever they are defined.
func (r *Resolver) Dependencies(d Def) Found {
	parts := []Def{d}
	if r.holdsMembers(d) {
		parts = r.partsOf(d)
		for _, added := range r.extending(r.Definition(d).Name) {
			if added != d && r.extends(added, &atom{kind: instance, def: d}) {
				parts = append(parts, added)
			}
		}
	}
	out := outgoing{Resolver: r, seen: map[Def]int{}}
	out.accepts = func(x *facts.Definition) bool {
		return x.Kind.IsType() || x.Kind == symbol.Module && r.library(d.File).Looks(lang.OpenTypes)
	}
	for _, part := range parts {
		for _, ref := range r.refsIn(part) {
			isType := ref.Role == facts.Mentions || ref.Role == facts.Inherits
			if isType || ref.Role == facts.Calls || ref.Role == facts.Reads {
				out.follow(part.File, ref, isType)
			}
			if ref.Form == facts.Selected { // such as the Files of Files.read()
				out.add(part.File, ref, r.evaluate(part.File, ref.On, asking(wantValue)))
			}
		}
	}
	out.Links = slices.DeleteFunc(out.Links, func(l Link) bool {
		return slices.ContainsFunc(parts, func(part Def) bool { return r.isWithin(l.To, part) })
	})
	return out.sorted()
}

// isWithin reports whether a definition is another or lies in it.
func (r *Resolver) isWithin(inner, outer Def) bool {
	for inner.File == outer.File && inner.Index > outer.Index {
		inner, _ = r.parent(inner)
	}
	return inner == outer
}

// refsIn returns the references in a definition.
func (r *Resolver) refsIn(d Def) []facts.Ref {
	all, end := r.facts(d.File).Definitions, d.Index+1
	for int(end) < len(all) && all[end].Parent >= d.Index {
		end++
	}
	return r.index.RefsIn(d.File, d.Index, end)
}

// outgoing gathers the definitions that some references lead to.
type outgoing struct {
	*Resolver
	Found
	accepts func(*facts.Definition) bool
	// seen holds the place of each definition among the links.
	seen map[Def]int
}

// follow adds what a reference means. If that is not known and it may guess, it adds the likeliest of its name.
func (o *outgoing) follow(file FileID, ref facts.Ref, mayGuess bool) {
	if o.ctx.Err() != nil {
		return
	}
	v := o.resolve(file, ref)
	if o.add(file, ref, v) || !mayGuess || slices.ContainsFunc(v, func(a atom) bool { return a.held || a.kind == definition }) {
		return
	}
	var guesses value
	for i := range v {
		for _, d := range o.Definitions(ref.Name) {
			if len(guesses) > mostAtoms || !v[i].isVague() {
				break
			} else if o.mayMean(file, ref, &v[i], d) && (ref.Role != facts.Calls || !o.Definition(d).Kind.IsData()) {
				guesses = guesses.with(value{{kind: definition, def: d, doubt: true}})
			}
		}
	}
	const mostUnresolved = 200
	if !o.add(file, ref, guesses) && len(o.Unresolved) < mostUnresolved && (ref.Form != facts.Guessed || !o.index.Language(file).Has(lang.BareCalls)) &&
		!slices.ContainsFunc(o.Unresolved, func(l Link) bool { return l.Ref.Name == ref.Name }) {
		o.Unresolved = append(o.Unresolved, Link{File: file, Ref: ref})
	}
}

// add adds the definitions in a value: each sure one, or else the nearest of the doubtful. It reports whether there
// are any.
func (o *outgoing) add(file FileID, ref facts.Ref, v value) bool {
	all := v
	v = v.changed(func(a *atom) { a.doubt = a.doubt || o.hasRival(all, a, nil) })
	v = slices.DeleteFunc(v, func(a atom) bool { return a.held || a.kind != definition || !o.accepts(o.Definition(a.def)) })
	for _, worse := range []func(atom) bool{
		func(a atom) bool { return a.doubt },
		func(a atom) bool { return o.isAlias(a.def) },
		func(a atom) bool { return o.Definition(a.def).Traits&symbol.Declaration != 0 },
	} {
		if slices.ContainsFunc(v, func(a atom) bool { return !worse(a) }) {
			v = slices.DeleteFunc(v, worse)
		}
	}
	here := o.index.Path(file)
	slices.SortStableFunc(v, func(a, b atom) int {
		return cmp.Compare(closeness(here, o.index.Path(b.def.File)), closeness(here, o.index.Path(a.def.File)))
	})
	v = slices.CompactFunc(v, func(a, b atom) bool { return o.areOne(a.def, b.def) })
	for _, a := range v {
		link := Link{File: file, Ref: ref, Match: Sure, To: a.def}
		if a.doubt {
			link.Match, link.Alternatives = NameOnly, len(v)-1
		}
		if i, known := o.seen[a.def]; !known {
			o.seen[a.def], o.Links = len(o.Links), append(o.Links, link)
		} else if link.Match > o.Links[i].Match {
			o.Links[i] = link
		}
		if a.doubt {
			break
		}
	}
	return len(v) > 0
}

// areOne reports whether two definitions of a name are overloads, parts or variants of one thing.
func (r *Resolver) areOne(a, b Def) bool {
	x, y := r.Definition(a), r.Definition(b)
	return x.Name == y.Name && (a.File == b.File && x.Parent == y.Parent && r.facts(a.File).LastName(x.Owner) == r.facts(b.File).LastName(y.Owner) ||
		x.Kind.IsType() && slices.Contains(r.partsOf(a), b))
}

func (o *outgoing) sorted() Found {
	slices.SortStableFunc(o.Links, func(a, b Link) int { return cmp.Compare(b.Match, a.Match) })
	return o.Found
}
