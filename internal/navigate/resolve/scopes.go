package resolve

import (
	"path"
	"slices"

	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/symbol"
)

// free returns what a name means in a scope. It is first looked for among the members of one expression, and if it
// is not found at all it means another. Either may be zero.
func (r *Resolver) free(scope Def, first, otherwise facts.ExprID, q ask) value {
	rules := r.library(scope.File)
	var found value
	if first != 0 {
		found = r.valueOf(scope.File, first).each(func(a *atom) value { return r.find(a, q, rules, 0) })
	}
	if q.want == wantValue && rules.Looks(lang.ImportedExtensions) { // A base's extension function hides no property.
		found = slices.DeleteFunc(slices.Clone(found), func(a atom) bool { return r.isExtension(a) && r.Definition(a.def).Kind.IsCallable() })
	}
	if len(found) == 0 {
		found = r.visible(scope, q)
	}
	if rules.Looks(lang.ImportedExtensions) {
		found = r.withoutUnimported(scope.File, found)
	}
	if len(found) == 0 && q.arguments != facts.AnyCount && rules.Looks(lang.Overloads) {
		found = r.visible(scope, asking(q.want).named(q.name)).doubted()
	}
	switch {
	case len(found) > 0:
		return found
	case otherwise != 0:
		return r.evaluate(scope.File, otherwise, q)
	case rules.Is(q.name, lang.Predeclared):
	case !rules.Looks(lang.GlobalInScripts) && slices.ContainsFunc(r.Definitions(q.name), func(d Def) bool {
		x := r.Definition(d)
		return !x.Local && x.Kind != symbol.Extension && r.related(scope.File, d.File) && (!r.isMember(d) || rules.Looks(lang.ThroughReceiver)) &&
			(q.want != wantType || x.Kind.IsType() && !r.isMember(d)) && (!r.index.IsTest(d.File) || r.index.IsTest(scope.File))
	}):
		return value{{kind: missing}}
	case q.want == wantValue && rules.Looks(lang.LateNames):
		return unknownValue
	case q.want == wantValue && (!rules.Looks(lang.TypedCalls) || r.inheritsFromLibrary(scope)):
		return foreignValue
	}
	return value{{kind: outside, name: q.name, source: r.outsideWildcard(scope.File)}}
}

// inheritsFromLibrary reports whether a name in a scope may be a member that a library's generic type passes down.
func (r *Resolver) inheritsFromLibrary(scope Def) bool {
	for at := scope; at.Index != facts.TopLevel; at, _ = r.parent(at) {
		if r.holdsMembers(at) && r.hasLibraryBase(at, func(base atom) bool { return len(base.args) > 0 }) {
			return true
		}
	}
	return false
}

// visible returns what a name means in a scope, if that is in the repository or imported by name.
func (r *Resolver) visible(scope Def, q ask) value {
	return r.remember(memoKey{q, scope, ofFreeName}, func() value {
		rules := r.library(scope.File)
		if rules.Looks(lang.ThroughHeaders) && !rules.Looks(lang.ThroughReceiver) { // Nothing in the file's facts can matter.
			return r.inNamespace(scope.File, 0, q)
		}
		for at := scope; at.Index != facts.TopLevel; at, _ = r.parent(at) {
			if found := r.inDefinition(at, at == scope, q, rules); len(found) > 0 {
				return found
			} else if r.Definition(at).Kind == symbol.Module && rules.Looks(lang.ClosedModules) {
				return r.macro(scope.File, q)
			}
		}
		return r.inFile(scope.File, q, rules)
	})
}

// inDefinition looks for a name in one of the definitions around it.
func (r *Resolver) inDefinition(at Def, innermost bool, q ask, rules *lang.Library) (found value) {
	switch x := r.Definition(at); {
	case (r.holdsMembers(at) || x.Owner != 0 && !rules.Looks(lang.ExtensionMethods)) && rules.Looks(lang.ThroughReceiver):
		found = r.self(at).each(func(a *atom) value { return r.inOpened(at.File, a, q) })
	case x.Kind == symbol.Module && rules.Looks(lang.InNamespace):
		found = r.inNamespaces(at.File, x.Type, q, rules.Looks(lang.InOuterNamespaces))
	case x.Kind == symbol.Module:
		found = r.declaredIn(at, q, false)
	case innermost && x.Kind.IsType() && rules.Looks(lang.Submodules): // the body of a class is code
		found = r.ownMembers(at, q, true)
	}
	if len(found) > 0 {
		return found
	}
	return r.throughWildcards(at, q, false)
}

// inFile looks for a name at the top of a file, and then in all that the file sees.
func (r *Resolver) inFile(file FileID, q ask, rules *lang.Library) (found value) {
	top := Def{file, facts.TopLevel}
	switch {
	case rules.Looks(lang.InNamespace):
		found = r.inNamespaces(file, r.facts(file).Package, q, rules.Looks(lang.InOuterNamespaces))
	case rules.Looks(lang.InFolder):
		found = r.inFolder(path.Dir(r.index.Path(file)), file, q)
	case !rules.Looks(lang.OpenTypes):
		found = r.declaredIn(top, q, false)
	}
	if len(found) == 0 {
		found = r.throughWildcards(top, q, false)
	}
	if len(found) == 0 && rules.Looks(lang.ExtensionMethods) {
		found = r.shared(file).each(func(a *atom) value { return r.inOpened(file, a, q) })
	}
	switch {
	case rules.Looks(lang.ThroughHeaders): // A using directive adds to the global names.
		return found.with(r.inNamespace(file, 0, q))
	case len(found) > 0:
		return found
	case rules.Looks(lang.ClosedModules):
		return r.macro(file, q)
	case rules.Looks(lang.InNamespace | lang.Global | lang.GlobalInScripts):
		return r.inNamespace(file, 0, q)
	case rules.Looks(lang.GlobalClasses):
		return slices.DeleteFunc(r.inNamespace(file, 0, q), func(a atom) bool { return a.kind != definition || r.Definition(a.def).Kind != symbol.Class })
	}
	return nil
}

// declaredIn returns what a file or a module in it defines or imports under a name.
func (r *Resolver) declaredIn(scope Def, q ask, fromOutside bool) (found value) {
	f, rules := r.facts(scope.File), r.library(scope.File)
	for b := range f.BindingsOf(scope.Index, q.name) {
		if b.Exported && (fromOutside || !b.Hidden) {
			if found = found.with(r.evaluate(scope.File, b.Value, q)); b.Hidden {
				return found.changed(func(a *atom) { a.held = a.kind == unknown })
			}
		}
	}
	for i := range f.DefinitionsOf(q.name) {
		x := &f.Definitions[i]
		if x.Parent == scope.Index && isFree(x) && (!fromOutside || x.Traits&symbol.Exported != 0 || !rules.Looks(lang.GlobalInScripts)) {
			found = found.with(value{{kind: definition, def: Def{scope.File, i}}})
		}
	}
	if slices.ContainsFunc(found, isDefinition) {
		found = slices.DeleteFunc(slices.Clone(found), func(a atom) bool { return a.isVague() })
	}
	return r.best(found, q, rules)
}

// isFree reports whether a definition can be named without a receiver in the scope that holds it.
func isFree(d *facts.Definition) bool {
	return !d.Local && d.Owner == 0 && d.Kind != symbol.Method && d.Kind != symbol.Extension && d.Kind <= symbol.Macro
}

// throughWildcards looks for a name in the values all of whose names a scope imports or exports.
func (r *Resolver) throughWildcards(scope Def, q ask, fromOutside bool) (found value) {
	f := r.facts(scope.File)
	if len(f.Bindings) == 0 || q.name == facts.Default && fromOutside {
		return nil
	}
	for b := range f.BindingsOf(scope.Index, 0) {
		if fromOutside && !b.Exported || !fromOutside && b.Hidden {
			continue
		}
		found = found.with(r.valueOf(scope.File, b.Value).each(func(a *atom) value { return r.inOpened(scope.File, a, q) }))
	}
	return found
}

// inOpened returns the members of a namespace or of anything else.
func (r *Resolver) inOpened(from FileID, a *atom, q ask) value {
	if a.kind == namespace {
		return r.inNamespace(from, a.name, q)
	}
	rules := r.library(from)
	found := r.find(a, q, rules, 0)
	if rules.Looks(lang.ClosedModules) && a.kind == definition && r.Definition(a.def).Kind == symbol.Enum { // Only its variants are opened.
		return slices.DeleteFunc(slices.Clone(found), func(m atom) bool { return m.kind != definition || r.Definition(m.def).Kind != symbol.EnumMember })
	}
	return found
}

// shared returns the values whose names a project opens in all its files. The nearest files that open any stand for
// a file's project.
func (r *Resolver) shared(file FileID) value {
	return r.remember(memoKey{about: Def{File: file}, question: ofShared}, func() (all value) {
		best := 0
		for _, other := range r.index.Files(facts.Defines.Of(facts.Shared)) {
			n := closeness(r.index.Path(file), path.Dir(r.index.Path(other))+"/")
			if n > best {
				best, all = n, nil
			} else if n < best {
				continue
			}
			for b := range r.facts(other).BindingsOf(facts.TopLevel, facts.Shared) {
				all = all.with(r.valueOf(other, b.Value))
			}
		}
		return all
	})
}

// outsideWildcard returns the one import from outside all of whose names a file has, if there is just one.
func (r *Resolver) outsideWildcard(file FileID) (only *source) {
	if r.library(file).Looks(lang.ThroughHeaders) {
		return nil
	}
	f := r.facts(file)
	for b := range f.BindingsOf(facts.TopLevel, 0) {
		if e := f.Expr(b.Value); e.Op == facts.Module && !b.Hidden {
			if v := r.imported(file, f.Imports[e.N]); v[0].kind == outside && only != nil {
				return nil
			} else if v[0].kind == outside {
				only = v[0].source
			}
		}
	}
	return only
}

// macro returns the macros of a name, which are visible far beyond their module.
func (r *Resolver) macro(from FileID, q ask) (found value) {
	if q.labels != facts.MacroCall || r.library(from).Is(q.name, lang.Predeclared) {
		return nil
	}
	for _, d := range r.Definitions(q.name) {
		if r.Definition(d).Kind == symbol.Macro && r.related(from, d.File) {
			found = append(found, atom{kind: definition, def: d})
		}
	}
	return r.nearest(from, found, false)
}

// inFolder returns the definitions of a name in the package that a folder is. If a file of it asks, only those count
// that declare the same package.
func (r *Resolver) inFolder(folder string, from FileID, q ask) (found value) {
	packageOf := func(f *facts.File) facts.Name { return f.Expr(f.Expr(f.Package).A).Name }
	inside := path.Dir(r.index.Path(from)) == folder
	for _, file := range r.index.Files(facts.Defines.Of(q.name)) {
		if path.Dir(r.index.Path(file)) == folder && r.related(from, file) && (!inside || packageOf(r.facts(file)) == packageOf(r.facts(from))) {
			own := r.declaredIn(Def{file, facts.TopLevel}, q, false)
			if file == from && len(own) > 0 && r.library(from).Is(q.name, lang.Predeclared) {
				return own
			}
			found = found.with(own)
		}
	}
	return found
}
