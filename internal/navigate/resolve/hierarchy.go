package resolve

import (
	"slices"

	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/symbol"
)

// ancestors returns the types in the repository that a type descends from. The set is shared.
func (r *Resolver) ancestors(d Def) map[Def]bool {
	all := r.ancestry[d]
	if all == nil {
		all = map[Def]bool{}
		for queue := []Def{d}; len(queue) > 0; queue = queue[1:] {
			for _, base := range r.bases(queue[0]) {
				if base.kind == instance && !all[base.def] {
					all[base.def], queue = true, append(queue, base.def)
				}
			}
		}
		if r.depth == 0 { // Otherwise some bases may still be being worked out.
			r.ancestry[d] = all
		}
	}
	return all
}

// hasLibraryBase reports whether a type or an ancestor has a base that is not in the repository and passes a test.
func (r *Resolver) hasLibraryBase(d Def, test func(atom) bool) bool {
	has := func(d Def) bool {
		return slices.ContainsFunc(r.bases(d), func(base atom) bool { return base.kind != instance && test(base) })
	}
	for ancestor := range r.ancestors(d) {
		if has(ancestor) {
			return true
		}
	}
	return has(d)
}

// ownersOf returns the types in the repository that a member belongs to.
func (r *Resolver) ownersOf(member Def) (owners []Def) {
	holder, ok := member, true
	if r.Definition(member).Owner == 0 {
		holder, ok = r.parent(member)
	}
	if r.steps = 0; !ok || holder != member && !r.holdsMembers(holder) {
		return nil
	}
	for _, a := range r.self(holder) {
		if a.kind == instance {
			owners = append(owners, a.def)
		}
	}
	return owners
}

// membersOf returns a type's own members of a name, wherever they stand.
func (r *Resolver) membersOf(d Def, name facts.Name) (members []Def) {
	q := asking(wantAny).named(name)
	var found value
	if r.steps = 0; r.Definition(d).Kind == symbol.Extension {
		found = r.ownMembers(d, q, true)
	} else {
		for _, part := range r.partsOf(d) {
			found = found.with(r.ownMembers(part, q, true))
		}
		found = found.with(r.addedTo(&atom{kind: instance, def: d}, q))
	}
	for _, a := range found {
		if a.kind == definition && !a.held {
			members = append(members, a.def)
		}
	}
	return members
}

// overrides reports whether a member can stand in for one of its name in an ancestor.
func (r *Resolver) overrides(member, above Def) bool {
	a, aIsFunction := r.signature(member)
	b, bIsFunction := r.signature(above)
	if x := r.Definition(member); !r.library(member.File).Looks(lang.Overloads) {
		return true
	} else if y := r.Definition(above); (x.Traits|y.Traits)&symbol.Static != 0 && y.Traits&symbol.Abstract == 0 ||
		y.Traits&symbol.Private != 0 && !r.library(member.File).Looks(lang.ThroughHeaders) {
		return false
	}
	return !aIsFunction || !bIsFunction || a.Arity().Most == b.Arity().Most && uint16(a.Name) == uint16(b.Name) && r.mayHaveSameParameters(member, above)
}

// Overridden returns the members of ancestors and interfaces that a member overrides or implements.
func (r *Resolver) Overridden(d Def) (above []Def) {
	x := r.Definition(d)
	if r.library(d.File).Looks(lang.Structural) {
		return r.implementedMethods(d)
	}
	starts := r.ownersOf(d)
	if parent, ok := r.parent(d); ok && r.Definition(parent).Kind == symbol.Extension && r.library(d.File).Looks(lang.ClosedModules) {
		starts = nil // It implements the trait of its block, and no other.
		for _, base := range r.declaredBases(parent) {
			if base.kind == instance {
				above = append(above, r.membersOf(base.def, x.Name)...)
			}
		}
	}
	for _, base := range r.anonymousBases(d) {
		starts, above = append(starts, base), append(above, r.membersOf(base, x.Name)...)
	}
	for _, owner := range starts {
		for ancestor := range r.ancestors(owner) {
			above = append(above, r.membersOf(ancestor, x.Name)...)
		}
	}
	above = slices.DeleteFunc(above, func(other Def) bool { return other == d || !r.overrides(d, other) })
	slices.SortFunc(above, compareDefs)
	return slices.Compact(above)
}

// anonymousBases returns the bases in the repository of the anonymous class, if any, that has a member.
func (r *Resolver) anonymousBases(member Def) (bases []Def) {
	for b := range r.facts(member.File).BindingsOf(member.Index, facts.Extended.Join(r.Definition(member).Name)) {
		r.steps = 0
		for _, a := range r.valueOf(member.File, b.Value) {
			if a.kind == instance || a.kind == definition {
				bases = append(bases, a.def)
			}
		}
	}
	return bases
}

// mayOverride reports whether a definition is a member of a class, which need have no name.
func (r *Resolver) mayOverride(d Def) bool { return r.isMember(d) || len(r.anonymousBases(d)) > 0 }

func compareDefs(a, b Def) int {
	if a.File != b.File {
		return int(a.File) - int(b.File)
	}
	return int(a.Index - b.Index)
}

// Implementations returns the types that extend or implement some types directly or, for members, all that override
// or implement them.
func (r *Resolver) Implementations(of []Def) (found Found) {
	if len(of) == 0 {
		return found
	} else if x := r.Definition(of[0]); r.isMember(of[0]) && !x.Kind.IsType() && x.Kind != symbol.Module {
		return r.overriders(of)
	} else if callbacks := r.callbacks(of); len(callbacks) > 0 {
		return Found{Links: r.onePerLine(callbacks)}
	}
	types := slices.DeleteFunc(slices.Clone(of), func(d Def) bool { return r.Definition(d).Kind == symbol.Constructor })
	for _, d := range types {
		if r.Definition(d).Kind == symbol.Interface && r.library(d.File).Looks(lang.Structural) {
			found.Links = append(found.Links, r.implementers(d)...)
		}
	}
	if len(found.Links) > 0 {
		found.Links = r.onePerLine(found.Links)
		return found
	}
	return r.Subtypes(r.Definition(of[0]).Name, types)
}

// Subtypes returns the types that name some definitions of a name as a base. Without definitions it returns those
// whose base of that name leads to none.
func (r *Resolver) Subtypes(name facts.Name, of []Def) Found {
	found := r.newSearch(name, of, false).run(func(ref facts.Ref) bool {
		return ref.Role == facts.Inherits && (ref.From != facts.TopLevel || ref.Labels == facts.Anonymous)
	})
	for i := range found.Links {
		l := &found.Links[i]
		if l.To = (Def{l.File, l.Ref.From}); !l.IsAnonymous() && r.Definition(l.To).Kind.IsCallable() {
			l.Ref.Labels = facts.Anonymous // The heir lies in the function.
		}
	}
	return found
}

// LineOf returns the line of an implementer.
func (r *Resolver) LineOf(l Link) uint32 {
	if l.IsAnonymous() {
		return l.Ref.Line
	}
	return r.Definition(l.To).Line
}

// callbacks returns the functions that implement the abstract ones of a module, in the modules that name it as a base.
func (r *Resolver) callbacks(of []Def) (links []Link) {
	for _, above := range of {
		x := r.Definition(above)
		module, ok := r.parent(above)
		if !ok || x.Traits&symbol.Abstract == 0 || !x.Kind.IsCallable() {
			continue
		}
		for _, adopter := range r.Subtypes(r.Definition(module).Name, []Def{module}).Links {
			for _, d := range r.DefinitionsIn(adopter.File, x.Name) {
				if r.Definition(d).Parent == adopter.To.Index && r.overrides(d, above) {
					links = append(links, r.linkTo(d, adopter.Match))
				}
			}
		}
	}
	return links
}

// linkTo returns a link that stands at a definition.
func (r *Resolver) linkTo(d Def, m Match) Link {
	x := r.Definition(d)
	return Link{File: d.File, Ref: facts.Ref{Name: x.Name, Line: x.Line, From: d.Index, Role: facts.Inherits}, Match: m, To: d}
}

func (r *Resolver) overriders(of []Def) (found Found) {
	name := r.Definition(of[0]).Name
	for _, d := range r.Definitions(name) {
		if r.ctx.Err() != nil {
			break
		} else if !r.related(d.File, of[0].File) || !r.mayOverride(d) {
			continue
		}
		above := slices.DeleteFunc(slices.Clone(r.Overridden(d)), func(above Def) bool { return !slices.Contains(of, above) })
		if len(above) > 0 {
			found.Links = append(found.Links, r.linkTo(d, r.overrideMatch(d, above)))
		} else if !slices.Contains(of, d) && r.hasVagueBase(d) && slices.ContainsFunc(of, func(above Def) bool { return r.overrides(d, above) }) {
			found.Links = append(found.Links, r.linkTo(d, NameOnly))
		}
	}
	found.Links = r.onePerLine(found.Links)
	return found
}

// hasVagueBase reports whether a member's type has a base that could not be resolved.
func (r *Resolver) hasVagueBase(member Def) bool {
	if !r.index.Language(member.File).HasGrammar() {
		parent, ok := r.parent(member)
		return ok && slices.ContainsFunc(r.refsIn(parent), func(ref facts.Ref) bool { return ref.Role == facts.Inherits })
	}
	return slices.ContainsFunc(r.ownersOf(member), func(owner Def) bool {
		return slices.ContainsFunc(r.bases(owner), func(base atom) bool { return base.kind == missing })
	})
}
