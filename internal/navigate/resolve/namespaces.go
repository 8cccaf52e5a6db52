package resolve

import (
	"slices"

	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/symbol"
)

// inNamespaces looks for a name in the first of a list of namespaces or, if outwards, in each in turn.
func (r *Resolver) inNamespaces(from FileID, list facts.ExprID, q ask, outwards bool) value {
	f := r.facts(from)
	for id := range f.Items(list) {
		if found := r.inNamespace(from, f.Expr(id).Name, q); len(found) > 0 || !outwards {
			return found
		}
	}
	return nil
}

type spaceKey struct {
	language    *lang.Language
	space, name facts.Name
}

// inSpace returns the definitions of a name in a namespace, which are the same for all the files of a language.
func (r *Resolver) inSpace(from FileID, space, name facts.Name) []Def {
	key, rules := spaceKey{r.language(from), space, name}, r.library(from)
	found, known := r.members[key]
	if !known {
		cuts := r.cuts
		for _, d := range r.Definitions(name) {
			if r.related(from, d.File) && r.isIn(space, d, rules) && (!rules.Looks(lang.GlobalInScripts) || r.isScript(d.File)) {
				found = append(found, d)
			}
		}
		if r.cuts == cuts { // Otherwise an owner may be found from elsewhere.
			r.members[key] = found
		}
	}
	return found
}

// inNamespace returns the members of a namespace, or of the outermost, that a file can mean by a name.
func (r *Resolver) inNamespace(from FileID, space facts.Name, q ask) (found value) {
	rules := r.library(from)
	members, mayBeOther := r.inSpace(from, space, q.name), false
	if len(members) > mostAtoms && rules.Looks(lang.ThroughHeaders) {
		members, mayBeOther = r.withinReach(from, spaceKey{r.language(from), space, q.name}, members)
	}
	found = slices.Grow(found, len(members))
	for _, d := range members {
		found = append(found, atom{kind: definition, def: d})
	}
	if rules.Looks(lang.ThroughHeaders) {
		found = r.best(r.linked(from, found), q, rules)
	} else if found = r.best(r.withoutPrivate(from, found), q, rules); !r.areParts(found) {
		found = r.nearest(from, found, false)
	}
	if rules.Looks(lang.GlobalInScripts) && !r.isScript(from) || rules.Looks(lang.Global) && rules.Is(q.name, lang.Predeclared) {
		found = found.changed(func(a *atom) { a.doubt = a.doubt || a.def.File != from })
	}
	if mayBeOther {
		return append(found, atom{kind: missing})
	}
	if len(found) == 0 && rules.Looks(lang.InNamespace) {
		if inner := space.Join(q.name); r.isOpened(inner) {
			return value{{kind: namespace, name: inner}}
		}
		return r.boundIn(from, space, q)
	}
	return found
}

// boundIn returns what declarations such as "using a::b" have added to a namespace.
func (r *Resolver) boundIn(from FileID, space facts.Name, q ask) (found value) {
	rules := r.library(from)
	if !rules.Looks(lang.Global | lang.ThroughHeaders) {
		return nil
	}
	for _, file := range r.index.Files(facts.Defines.Of(q.name)) {
		for _, b := range r.facts(file).Bindings {
			if b.Name == q.name && b.Exported && r.related(from, file) && r.namespaceOf(Def{file, b.Scope}) == space &&
				(!rules.Looks(lang.ThroughHeaders) || r.includes(from, file)) {
				found = found.with(r.evaluate(file, b.Value, q))
			}
		}
	}
	return found
}

// namespaceOf returns the namespace that a module or the top of a file opens.
func (r *Resolver) namespaceOf(scope Def) facts.Name {
	if f := r.facts(scope.File); scope.Index == facts.TopLevel {
		return f.Expr(f.Expr(f.Package).A).Name
	}
	return r.qualifiedName(scope)
}

// isIn reports whether a definition is a member of a namespace.
func (r *Resolver) isIn(space facts.Name, d Def, rules *lang.Library) bool {
	x := r.Definition(d)
	parent, nested := r.parent(d)
	switch {
	case x.Local || x.Kind == symbol.Extension || x.Kind > symbol.Macro || x.Kind == symbol.Module && rules.Looks(lang.InNamespace):
		return false
	case x.Traits&symbol.Test != 0 && x.Kind.IsCallable() && rules.Looks(lang.ThroughHeaders): // A macro gives it another name.
		return false
	case x.Kind == symbol.Macro && rules.Looks(lang.ThroughHeaders):
		return space == 0
	case x.Owner != 0:
		return rules.Looks(lang.InNamespace) && slices.ContainsFunc(r.owner(d), func(a atom) bool { return a.kind == namespace && a.name == space })
	case nested && rules.Looks(lang.ThroughHeaders) && (x.Kind == symbol.EnumMember || x.Kind.IsType() && !rules.Looks(lang.InNamespace)):
		return r.isIn(space, parent, rules)
	case x.Kind == symbol.Method || nested && (r.Definition(parent).Kind != symbol.Module || !rules.Looks(lang.InNamespace)):
		return false
	}
	return r.namespaceOf(parent) == space
}

func (r *Resolver) isOpened(space facts.Name) bool {
	opened, known := r.namespaces[space]
	if !known {
		opened = slices.ContainsFunc(r.index.Files(facts.Opens.Of(space)), func(file FileID) bool {
			return slices.Contains(r.facts(file).Exprs, facts.Expr{Op: facts.Namespace, Name: space})
		})
		r.namespaces[space] = opened
	}
	return opened
}

// isScript reports whether a file neither imports nor exports anything.
func (r *Resolver) isScript(file FileID) bool {
	f := r.facts(file)
	return len(f.Imports) == 0 && !slices.ContainsFunc(f.Bindings, func(b facts.Binding) bool { return b.Exported }) &&
		!slices.ContainsFunc(f.Definitions, func(d facts.Definition) bool { return d.Traits&symbol.Exported != 0 })
}

// withoutPrivate drops what other files keep to themselves, and all of other files if a file has the name itself.
func (r *Resolver) withoutPrivate(from FileID, found value) value {
	own := slices.ContainsFunc(found, func(a atom) bool { return a.def.File == from }) && !r.areParts(found)
	return slices.DeleteFunc(found, func(a atom) bool {
		return a.def.File != from && (own || r.Definition(a.def).Traits&symbol.Private != 0)
	})
}

// areParts reports whether some definitions are parts of one type, or overloads that may lie in several files.
func (r *Resolver) areParts(found value) bool {
	return !slices.ContainsFunc(found, func(a atom) bool {
		x, rules := r.Definition(a.def), r.library(a.def.File)
		isPart := x.Traits&symbol.Partial != 0 || rules.Looks(lang.OpenTypes) && r.holdsMembers(a.def) ||
			rules.Looks(lang.Overloads) && x.Kind == symbol.Function
		return !isPart
	})
}

// linked keeps the definitions that a file of C can mean: its own, those in what it includes, and those that the
// linker finds.
func (r *Resolver) linked(from FileID, found value) value {
	var own, headers, external value
	for _, a := range found {
		switch x := r.Definition(a.def); {
		case a.def.File == from:
			own = append(own, a)
		case r.isExternal(a.def, x):
			external = append(external, a)
		default:
			headers = append(headers, a)
		}
	}
	isProper := func(a atom) bool { return r.Definition(a.def).Traits&symbol.Declaration == 0 }
	if len(external) == 1 && !slices.ContainsFunc(own, isProper) && !slices.ContainsFunc(headers, isProper) {
		return found // There is one thing of the name, whichever header declares it.
	}
	included := slices.DeleteFunc(slices.Clone(headers), func(a atom) bool { return !r.includes(from, a.def.File) })
	seen := slices.Concat(own, included)
	switch declared := slices.ContainsFunc(seen, func(a atom) bool { return !isProper(a) }); {
	case slices.ContainsFunc(own, func(a atom) bool { return isProper(a) && r.Definition(a.def).Kind != symbol.Macro }):
		return seen
	case len(seen) > 0 && !declared:
		return seen
	case len(seen) > 0 && r.Definition(seen[0].def).Kind.IsType() && !slices.ContainsFunc(seen, isProper): // It is only announced.
		return append(seen, r.nearest(from, slices.DeleteFunc(headers, func(a atom) bool { return !isProper(a) }), false)...)
	case len(seen) > 0 || len(external) > 0:
		return append(seen, r.nearest(from, external, true)...)
	}
	// The file may count on what those that include it have included.
	headers = slices.DeleteFunc(headers, func(a atom) bool {
		return lang.IsCompiled(r.index.Path(a.def.File)) && lang.IsCompiled(r.index.Path(from))
	})
	if lang.IsCompiled(r.index.Path(from)) {
		return headers.doubted()
	}
	return r.nearest(from, headers, false)
}

// isExternal reports whether a definition is one that the linker gives to other files.
func (r *Resolver) isExternal(d Def, x *facts.Definition) bool {
	isLinked := x.Kind.IsCallable() || x.Kind == symbol.Variable || x.Kind == symbol.Constant || x.Traits&symbol.Partial != 0
	return isLinked && x.Traits&(symbol.Static|symbol.Declaration) == 0 && lang.IsCompiled(r.index.Path(d.File))
}

func (r *Resolver) includedBy(file FileID) []FileID {
	files, known := r.included[file]
	if !known {
		for _, i := range r.index.Imports(file) {
			if i.Item == "" {
				files = r.appendFiles(files, r.modules.Resolve(r.index.Path(file), i))
				continue
			}
			module := r.imported(file, i)[0].source
			if files = append(files, module.files...); module.folder != "" {
				for _, inner := range r.submodule(module, facts.Named(i.Item)) {
					files = append(files, inner.source.files...)
				}
			}
		}
		r.included[file] = files
	}
	return files
}
