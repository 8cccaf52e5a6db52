package resolve

import (
	"slices"

	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/symbol"
)

// This file serves the languages in which a type implements an interface by having its methods.

// methodsOf returns the methods of an interface with those that it embeds, and whether those are all.
func (r *Resolver) methodsOf(d Def) (methods []Def, all bool) {
	interfaces := []Def{d}
	for ancestor := range r.ancestors(d) {
		interfaces = append(interfaces, ancestor)
	}
	slices.SortFunc(interfaces, compareDefs)
	all = true
	for _, i := range interfaces {
		methods = slices.AppendSeq(methods, r.children(i))
		all = all && !slices.ContainsFunc(r.bases(i), func(base atom) bool { return base.kind != instance })
	}
	return methods, all
}

// implements says whether a type has all of some methods.
func (r *Resolver) implements(d Def, methods []Def) Match {
	match, rules := Sure, r.library(d.File)
	for _, wanted := range methods {
		r.steps = 0
		x := r.Definition(wanted)
		found := r.inType(&atom{kind: instance, def: d}, asking(wantCallee).named(x.Name), rules)
		switch {
		case slices.ContainsFunc(found, func(a atom) bool { return a.kind == definition && r.isSameMethod(a.def, wanted) }):
		case len(found) == 0 && !r.isClosed(&atom{kind: instance, def: d}) && r.Definition(d).Kind != symbol.Type && x.Traits&symbol.Exported != 0:
			match = NameOnly // It may come from an embedded type of a library.
		default:
			return noMatch
		}
	}
	return match
}

func (r *Resolver) isSameMethod(a, b Def) bool {
	x, xOK := r.signature(a)
	y, yOK := r.signature(b)
	visible := r.Definition(a).Traits&symbol.Exported != 0 || sameFolder(r.index.Path(a.File), r.index.Path(b.File))
	return xOK && yOK && visible && r.isSameFunction(a.File, x, b.File, y, 0)
}

func (r *Resolver) isSameFunction(a FileID, x facts.Expr, b FileID, y facts.Expr, depth int) bool {
	same := func(v, w value) bool { return r.isSameType(v, w, depth+1) }
	return x.Arity() == y.Arity() && (x.A == 0) == (y.A == 0) && same(r.valueOf(a, x.A), r.valueOf(b, y.A)) &&
		slices.EqualFunc(r.valuesOf(a, x.B), r.valuesOf(b, y.B), same)
}

// isSameType is false only if two types are known to differ.
func (r *Resolver) isSameType(v, w value, depth int) bool {
	if len(v) == 0 || len(w) == 0 || depth > deepest {
		return true
	}
	a, b := &v[0], &w[0]
	switch {
	case a.isVague() || b.isVague() || a.kind == parameter || b.kind == parameter || a.kind == object || b.kind == object:
		return true
	case a.kind != b.kind:
		return false
	case a.kind == instance:
		return r.Definition(a.def).Name == r.Definition(b.def).Name && sameFolder(r.index.Path(a.def.File), r.index.Path(b.def.File))
	case a.kind == function:
		return r.isSameFunction(a.def.File, r.facts(a.def.File).Expr(a.expr), b.def.File, r.facts(b.def.File).Expr(b.expr), depth)
	}
	return a.name == b.name && slices.EqualFunc(a.args, b.args, func(x, y value) bool { return r.isSameType(x, y, depth+1) })
}

// implementers returns the types that have all the methods of an interface.
func (r *Resolver) implementers(d Def) (links []Link) {
	methods, all := r.methodsOf(d)
	if len(methods) == 0 {
		return nil
	}
	rarest := slices.MinFunc(methods, func(a, b Def) int {
		return len(r.index.Files(facts.Defines.Of(r.Definition(a).Name))) - len(r.index.Files(facts.Defines.Of(r.Definition(b).Name)))
	})
	var queue []Def
	for _, method := range r.Definitions(r.Definition(rarest).Name) {
		if r.related(d.File, method.File) && r.isSameMethod(method, rarest) {
			queue = append(queue, r.ownersOf(method)...)
		}
	}
	for seen := map[Def]bool{}; len(queue) > 0 && r.ctx.Err() == nil; queue = queue[1:] {
		candidate := queue[0]
		if seen[candidate] {
			continue
		}
		seen[candidate] = true
		if r.Definition(candidate).Kind == symbol.Interface {
			if r.ancestors(candidate)[d] {
				links = append(links, r.linkTo(candidate, Sure))
			}
		} else if match := r.implements(candidate, methods); match != noMatch {
			if !all {
				match = NameOnly
			}
			links = append(links, r.linkTo(candidate, match))
		}
		for _, embedder := range r.Subtypes(r.Definition(candidate).Name, []Def{candidate}).Links {
			if r.holdsMembers(embedder.To) {
				queue = append(queue, embedder.To)
			}
		}
	}
	return links
}

// implementedMethods returns the methods of interfaces that a method implements.
func (r *Resolver) implementedMethods(d Def) (above []Def) {
	owners := r.ownersOf(d)
	for _, other := range r.Definitions(r.Definition(d).Name) {
		holder, ok := r.parent(other)
		if !ok || other == d || r.Definition(holder).Kind != symbol.Interface || !r.related(d.File, other.File) || !r.isSameMethod(d, other) {
			continue
		}
		methods, _ := r.methodsOf(holder)
		if slices.ContainsFunc(owners, func(owner Def) bool {
			return r.Definition(owner).Kind != symbol.Interface && r.implements(owner, methods) != noMatch
		}) {
			above = append(above, other)
		}
	}
	return above
}

// overrideMatch says how sure it is that a method overrides one of those above it. A type that embeds a library's
// may or may not get the rest of an interface from there.
func (r *Resolver) overrideMatch(d Def, above []Def) (best Match) {
	if !r.library(d.File).Looks(lang.Structural) {
		return Sure
	}
	for _, method := range above {
		holder, _ := r.parent(method)
		methods, _ := r.methodsOf(holder)
		for _, owner := range r.ownersOf(d) {
			best = max(best, r.implements(owner, methods))
		}
	}
	return best
}
