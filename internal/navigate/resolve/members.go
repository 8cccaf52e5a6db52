package resolve

import (
	"iter"
	"slices"

	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/symbol"
)

// selected returns a member of an expression.
func (r *Resolver) selected(file FileID, of facts.ExprID, q ask) value {
	w := wantValue
	if q.want == wantType {
		w = wantType
	}
	rules, on := r.library(file), r.asValue(file, r.evaluate(file, of, asking(w)))
	found := on.each(func(a *atom) value {
		if a.kind == namespace {
			return r.inNamespace(file, a.name, q)
		}
		return r.withExtensionMethods(file, r.find(a, q, rules, 0), a, q)
	})
	if rules.Looks(lang.ImportedExtensions) {
		found = r.withoutUnimported(file, found)
	}
	if len(found) == 0 && q.arguments != facts.AnyCount && rules.Looks(lang.Overloads) {
		if all := r.selected(file, of, asking(q.want).named(q.name)); slices.ContainsFunc(all, isDefinition) && !rules.Is(q.name, lang.Common) {
			return all.doubted()
		}
	}
	return found.with(on.each(func(a *atom) value {
		// Of the alternatives in a union, those that lack the member are ruled out.
		if len(found) > 0 && !a.isVague() {
			return nil
		}
		if only, ok := r.onlyOwner(file, a, q); ok {
			return value{{kind: definition, def: only}}
		}
		return notFound(a, q.name, rules)
	})).orUnknown()
}

// onlyOwner returns what a path means that stays in the repository, but leads through a module that a macro declares.
// The type's or module's name, the method's and the path's start must then all fit for a reference to be taken for sure.
func (r *Resolver) onlyOwner(from FileID, in *atom, q ask) (only Def, ok bool) {
	if q.want == wantCallee || in.kind != missing || in.source != nil || !r.library(from).Looks(lang.ClosedModules) {
		return only, false
	}
	for _, d := range r.Definitions(q.name) {
		if kind := r.Definition(d).Kind; (kind.IsType() || kind == symbol.Module) && !r.isMember(d) && r.maySee(from, d.File) && r.related(from, d.File) && !r.index.IsTest(d.File) {
			if ok {
				return only, false
			}
			only, ok = d, true
		}
	}
	return only, ok
}

func isDefinition(a atom) bool { return a.kind == definition }

// notFound returns what a member is that the repository does not give a value.
func notFound(a *atom, name facts.Name, rules *lang.Library) value {
	const deepestOutside = 2
	switch a.kind {
	case outside:
		if a.depth < deepestOutside || rules.Looks(lang.InNamespace|lang.ClosedModules) {
			return value{{kind: outside, name: name, depth: a.depth + 1, source: a.source, args: []value{{*a}}}}
		}
	case namespace:
		return value{{kind: outside, name: name}}
	case library, sequence, tuple, function:
		if a.kind == library && len(a.args) > 0 && rules.Looks(lang.GlobalInScripts) && !rules.Is(name, lang.Common) {
			return unknownValue // A library's generic type may be computed from its arguments.
		}
		return value{{kind: libraryMember, name: name, source: a.source, args: []value{{*a}}}}
	case module, missing:
		return value{{kind: missing}}
	case unknown:
		return unknownValue
	}
	if a.kind == instance && rules.Looks(lang.ThroughHeaders) && !rules.Looks(lang.ThroughReceiver) {
		return value{{kind: unknown, held: true}} // A struct of C has no members but those in it.
	} else if rules.Is(name, lang.Common) && (a.kind != instance || !rules.Looks(lang.Submodules)) {
		return value{{kind: libraryMember, name: name, args: []value{{*a}}}}
	}
	return unknownValue
}

// find returns the members of an atom that are in the repository.
func (r *Resolver) find(a *atom, q ask, rules *lang.Library, depth int) value {
	within := func(v value) value {
		return v.each(func(b *atom) value { return r.find(b, q, rules, depth+1) })
	}
	if depth >= deepest {
		return nil
	}
	switch a.kind {
	case definition:
		switch x := r.Definition(a.def); {
		case x.Kind == symbol.Module && !r.holdsMembers(a.def):
			return r.inModule(a.def, q).with(r.ownMembers(a.def, q, false))
		case x.Kind == symbol.Function:
			for b := range r.facts(a.def.File).BindingsOf(a.def.Index, facts.Decorated) {
				return within(r.valueOf(a.def.File, b.Value))
			}
		case x.Kind == symbol.Type && !rules.Looks(lang.Structural):
			if found := within(r.instanceOfDefinition(a, nil, rules, 0)); len(found) > 0 || !rules.Looks(lang.ClosedModules) {
				return found
			}
			return r.addedToAlias(a.def, q)
		}
		return r.inType(&atom{kind: instance, def: a.def, args: a.args, exact: true}, q, rules)
	case instance:
		return r.inType(a, q, rules)
	case parameter:
		return within(r.valueOf(a.def.File, a.expr)).changed(func(m *atom) { m.env = m.env.with(Def{}, receiver, value{*a}) })
	case module:
		return r.inSource(a.source, q)
	case object:
		return r.inObject(a, q, rules, depth)
	case foreign:
		if len(a.args) > 0 {
			return within(a.args[0]).doubted()
		}
	case library, outside:
		if found := r.best(r.addedTo(a, q), q, rules); len(found) == 0 && mayForward(a, rules) {
			return within(a.args[0]).doubted()
		} else if len(found) > 0 || a.kind == outside || !rules.Is(a.name, lang.Transparent) {
			return found
		}
		return within(a.arg(0))
	}
	return nil
}

func (r *Resolver) inObject(a *atom, q ask, rules *lang.Library, depth int) (found value) {
	f := r.facts(a.def.File)
	var lent []facts.ExprID
	for id := range f.Items(f.Expr(a.expr).A) {
		if field := f.Expr(id); field.Name == q.name {
			found = found.with(r.evaluate(a.def.File, field.A, q).orUnknown().changed(func(m *atom) { m.held = m.kind != definition }))
		} else if field.Name == 0 {
			lent = append(lent, field.A)
		}
	}
	for i := len(lent) - 1; i >= 0 && len(found) == 0; i-- {
		found = r.valueOf(a.def.File, lent[i]).each(func(b *atom) value { return r.find(b, q, rules, depth+1) })
	}
	return a.env.apply(found)
}

// inType returns the members of an instance: its own, or else those of its bases.
func (r *Resolver) inType(a *atom, q ask, rules *lang.Library) value {
	found := r.remember(memoKey{q, a.def, ofTypeMember}, func() value { return r.searchType(a.def, q, rules) })
	if len(found) == 0 {
		return nil
	}
	me := *a
	me.doubt, me.held = false, false
	given := r.argumentsOf(a)
	return found.each(func(m *atom) value {
		if m.kind != definition {
			return given.with(Def{}, receiver, value{me}).apply(value{*m}).changed(func(b *atom) { b.held = m.held })
		}
		member := *m
		member.env, member.exact = given, a.exact
		for e := m.env; e != nil; e = e.next { // The type arguments of a base may be type parameters of this type.
			if e.position != receiver {
				member.env = member.env.with(e.of, e.position, given.apply(e.value))
			}
		}
		member.env = r.withOwnerArguments(member.env, m.def, a).with(Def{}, receiver, value{me})
		return value{member}
	})
}

// argumentsOf gives the type parameters of an instance's type their values. Where those are variables of their own,
// the type has them in the order in which its bases name them.
func (r *Resolver) argumentsOf(a *atom) *env {
	given := withArguments(nil, a.def, a.args)
	if len(a.args) == 0 || !r.library(a.def.File).Looks(lang.Submodules) {
		return given
	}
	position := 0
	for _, base := range r.bases(a.def) {
		for _, arg := range base.args {
			if len(arg) == 1 && arg[0].kind == parameter && given.find(arg[0].def, arg[0].name) == nil {
				given, position = given.with(arg[0].def, arg[0].name, a.arg(position)), position+1
			}
		}
	}
	return given
}

// withOwnerArguments gives values to the type parameters of a member, or of an extension, that stands apart from its type.
func (r *Resolver) withOwnerArguments(e *env, member Def, on *atom) *env {
	if len(on.args) == 0 {
		return e
	} else if r.Definition(member).Owner != 0 {
		return withArguments(e, member, on.args)
	} else if parent, ok := r.parent(member); ok && r.Definition(parent).Kind == symbol.Extension {
		return r.unify(r.owner(parent), value{*on}, e, 0)
	}
	return e
}

func (r *Resolver) searchType(d Def, q ask, rules *lang.Library) (found value) {
	parts := r.partsOf(d)
	for _, part := range parts {
		found = found.with(r.ownMembers(part, q, true))
	}
	found = r.best(found.with(r.addedTo(&atom{kind: instance, def: d}, q)), q, rules)
	if slices.ContainsFunc(found, func(a atom) bool { return !a.held }) {
		return r.withInheritedOverloads(d, found, q, rules)
	}
	if enum, ok := r.parent(d); ok && r.Definition(d).Kind == symbol.EnumMember {
		return r.inType(&atom{kind: instance, def: enum}, q, rules)
	}
	for _, base := range r.bases(d) {
		if base.kind != instance && slices.ContainsFunc(base.arg(0), func(a atom) bool { return a.kind == instance && slices.Contains(parts, a.def) }) {
			base.args = nil // Comparable<A> would lead back to each part of A, in every order.
		}
		if inherited := r.find(&base, q, rules, 0); len(inherited) > 0 && !inherited[0].added {
			if base.doubt {
				inherited = inherited.doubted()
			}
			return found.with(inherited)
		}
	}
	if len(found) > 0 {
		return found
	}
	if found = r.forwarded(d, q, rules); len(found) > 0 && !found[0].added {
		return found
	}
	return found.with(r.addedToAll(d, q, rules))
}

// ownMembers returns the members that a definition holds or that are assigned to it.
func (r *Resolver) ownMembers(d Def, q ask, defined bool) (found value) {
	f := r.facts(d.File)
	for i := range f.DefinitionsOf(q.name) {
		// A constructor that is named after its class is not what that name means.
		if x := &f.Definitions[i]; defined && (x.Parent == d.Index && !x.Local || isPromotedTo(f, x, d.Index)) &&
			(r.holdsMembers(d) || f.Definitions[d.Index].Kind == symbol.EnumMember) &&
			(x.Kind != symbol.Constructor || x.Name != f.Definitions[d.Index].Name) {
			found = append(found, atom{kind: definition, def: Def{d.File, i}})
		}
	}
	if len(found) > 0 {
		return found
	}
	for b := range f.BindingsOf(d.Index, q.name) {
		found = found.with(r.evaluate(d.File, b.Value, asking(wantValue)).changed(func(a *atom) {
			a.held = !b.Exported && (a.kind != definition || r.Definition(a.def).Name != q.name || a.def.File != d.File)
		}))
	}
	return found
}

// isPromotedTo reports whether a definition is a parameter of a type's constructor that also declares a member.
func isPromotedTo(f *facts.File, x *facts.Definition, owner int32) bool {
	return x.Local && (x.Kind == symbol.Field || x.Kind == symbol.Property) && x.Parent != facts.TopLevel &&
		f.Definitions[x.Parent].Kind == symbol.Constructor && f.Definitions[x.Parent].Parent == owner
}

// partsOf returns the definitions that together are a type.
func (r *Resolver) partsOf(d Def) []Def {
	parts, x, rules := []Def{d}, r.Definition(d), r.library(d.File)
	everywhere := x.Traits&symbol.Partial != 0 || rules.Looks(lang.OpenTypes)
	if !everywhere && !rules.Looks(lang.GlobalInScripts) || x.Local {
		return parts
	}
	for _, other := range r.Definitions(x.Name) {
		if other != d && (everywhere || other.File == d.File) && r.holdsMembers(other) && r.Definition(other).Kind != symbol.Extension &&
			!r.Definition(other).Local && r.related(d.File, other.File) && r.qualifiedName(other) == r.qualifiedName(d) {
			parts = append(parts, other)
		}
	}
	return parts
}

// qualifiedName returns a hash of a definition's name and those around it.
func (r *Resolver) qualifiedName(d Def) facts.Name {
	x, f := r.Definition(d), r.facts(d.File)
	if x.Kind == symbol.Module && f.Expr(f.Expr(x.Type).A).Op == facts.Namespace {
		return f.Expr(f.Expr(x.Type).A).Name
	}
	outer := f.Expr(f.Expr(f.Package).A).Name
	if parent, ok := r.parent(d); ok {
		outer = r.qualifiedName(parent)
	}
	return joinPath(f, outer, x.Owner).Join(x.Name)
}

func joinPath(f *facts.File, outer facts.Name, path facts.ExprID) facts.Name {
	switch e := f.Expr(path); e.Op {
	case facts.Free:
		return outer.Join(e.Name)
	case facts.Member:
		return joinPath(f, outer, e.A).Join(e.Name)
	}
	return outer
}

// extending returns the extensions of the types of a name, and the members that stand apart from them.
func (r *Resolver) extending(name facts.Name) []Def {
	found, known := r.extensions[name]
	if !known {
		for _, file := range r.index.Files(facts.Extends.Of(name)) {
			f := r.facts(file)
			for i := range f.Definitions {
				if d := &f.Definitions[i]; d.Owner != 0 && f.OwnerName(d) == name {
					found = append(found, Def{file, int32(i)})
				}
			}
		}
		r.extensions[name] = found
	}
	return found
}

// extends reports whether a definition with an Owner adds to the type of an instance, or to a library's.
func (r *Resolver) extends(d Def, to *atom) bool {
	return slices.ContainsFunc(r.owner(d), func(a atom) bool {
		if to.kind == instance {
			return a.kind == instance && (a.def == to.def || r.Definition(a.def).Name == r.Definition(to.def).Name && slices.Contains(r.partsOf(a.def), to.def))
		}
		return a.kind == library && a.name == to.name
	})
}

// addedTo returns the members that a type has from outside its definition.
func (r *Resolver) addedTo(a *atom, q ask) (found value) {
	name := a.name
	if a.kind == instance {
		name = r.Definition(a.def).Name
	}
	for _, d := range r.extending(name) {
		if x := r.Definition(d); x.Kind == symbol.Extension {
			if members := r.ownMembers(d, q, true); len(members) > 0 && r.extends(d, a) {
				found = found.with(members)
			}
		} else if x.Name == q.name && !r.isExtensionMethod(d) && (x.Kind != symbol.Constructor || x.Name != name) && r.extends(d, a) {
			found = append(found, atom{kind: definition, def: d})
		}
	}
	if a.kind != instance { // Whether the library's type has a member of that name itself is not known.
		return found.changed(func(m *atom) { m.doubt = r.library(m.def.File).Is(q.name, lang.Common) })
	}
	return found
}

// addedToAlias returns the members of the extensions that name a type by an alias.
func (r *Resolver) addedToAlias(alias Def, q ask) (found value) {
	for _, d := range r.extending(r.Definition(alias).Name) {
		if d.File == alias.File {
			found = found.with(r.ownMembers(d, q, true))
		}
	}
	return found
}

// addedToAll returns the members that a type has from an extension of every type within some bounds.
func (r *Resolver) addedToAll(d Def, q ask, rules *lang.Library) (found value) {
	for _, extension := range r.extending(facts.AnyType) {
		if r.Definition(extension).Kind != symbol.Extension || !r.related(d.File, extension.File) {
			continue
		}
		members := r.ownMembers(extension, q, true)
		if len(members) == 0 {
			members = r.declaredBases(extension).each(func(base *atom) value {
				if base.kind != instance {
					return nil
				}
				return r.ownMembers(base.def, q, true)
			})
		}
		if len(members) > 0 && r.isWithinBounds(d, r.owner(extension), rules.Is(q.name, lang.Common)) {
			found = found.with(members)
		}
	}
	return found.changed(func(a *atom) { a.rival, a.added = true, true })
}

// isWithinBounds reports whether a type has all the bounds of a type parameter that are in the repository. If
// strict, there must be one.
func (r *Resolver) isWithinBounds(d Def, owner value, strict bool) bool {
	for _, a := range owner.each(func(a *atom) value {
		if a.kind == parameter {
			return r.valueOf(a.def.File, a.expr)
		}
		return value{*a}
	}) {
		if a.kind == function || a.kind == instance && a.def != d && !r.ancestors(d)[a.def] {
			return false
		}
		strict = strict && a.kind != instance
	}
	return !strict && slices.ContainsFunc(owner, func(a atom) bool { return a.kind == parameter })
}

// forwarded returns the members that a type has through a pointer's operator or the like.
func (r *Resolver) forwarded(d Def, q ask, rules *lang.Library) (found value) {
	if slices.Contains(rules.Forwards, q.name) {
		return nil
	}
	for _, name := range rules.Forwards {
		found = found.with(r.inType(&atom{kind: instance, def: d}, asking(wantAny).named(name), rules).each(func(through *atom) value {
			if through.kind == definition && r.Definition(through.def).Kind.IsCallable() {
				return r.call(value{*through}, &arguments{r: r, file: d.File}, 0)
			}
			return r.instanceOf(value{*through}, nil, rules, 0)
		}).each(func(target *atom) value { return r.find(target, q, rules, 0) }))
	}
	return found
}

// bases returns an instance of each base of a type, in the order in which members are looked for.
func (r *Resolver) bases(d Def) value {
	return r.remember(memoKey{about: d, question: ofBases}, func() (all value) {
		for _, part := range r.partsOf(d) {
			all = all.with(r.declaredBases(part))
		}
		for _, extension := range r.extending(r.Definition(d).Name) {
			if x := r.Definition(extension); x.Kind == symbol.Extension && x.Type != 0 && r.extends(extension, &atom{kind: instance, def: d}) {
				all = all.with(r.declaredBases(extension))
			}
		}
		return slices.DeleteFunc(slices.Clone(all), func(a atom) bool { return a.kind == instance && a.def == d })
	})
}

// basesOf is bases with the type arguments of an instance.
func (r *Resolver) basesOf(a *atom) value {
	return r.argumentsOf(a).apply(r.bases(a.def))
}

func (r *Resolver) declaredBases(d Def) (all value) {
	x, f, rules := r.Definition(d), r.facts(d.File), r.library(d.File)
	if x.Type == 0 || !r.holdsMembers(d) && x.Kind != symbol.EnumMember {
		return nil
	} else if f.Expr(x.Type).Op != facts.List {
		return r.valueOf(d.File, x.Type)
	}
	for base := range f.Items(x.Type) {
		all = all.with(r.evaluate(d.File, base, asking(wantType)).each(func(a *atom) value {
			if a.kind == definition || a.kind == outside {
				return r.instanceOf(value{*a}, nil, rules, 0)
			}
			return value{*a}
		}))
	}
	return all
}

// children yields the definitions directly inside one.
func (r *Resolver) children(d Def) iter.Seq[Def] {
	return func(yield func(Def) bool) {
		all := r.facts(d.File).Definitions
		for i := d.Index + 1; int(i) < len(all) && all[i].Parent >= d.Index; i++ {
			if all[i].Parent == d.Index && !yield(Def{d.File, i}) {
				return
			}
		}
	}
}
