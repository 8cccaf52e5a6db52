package resolve

import (
	"slices"

	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/symbol"
)

// best keeps those of the definitions of a name in one scope that suit what is asked.
func (r *Resolver) best(found value, q ask, rules *lang.Library) value {
	if len(found) == 0 {
		return nil
	}
	keep := func(suits func(*facts.Definition, Def) bool) value {
		return slices.DeleteFunc(slices.Clone(found), func(a atom) bool { return a.kind == definition && !suits(r.Definition(a.def), a.def) })
	}
	prefer := func(suits func(*facts.Definition, Def) bool) {
		if len(found) > 1 {
			if kept := keep(suits); len(kept) > 0 {
				found = kept
			}
		}
	}
	if rules.Looks(lang.SeparateMembers) && q.want != wantAny {
		found = keep(func(d *facts.Definition, _ Def) bool { return isOfSort(d.Kind, q, rules) })
	}
	if rules.Looks(lang.TypedCalls) {
		found = keep(func(d *facts.Definition, _ Def) bool { return isOfForm(d, q) })
		prefer(func(d *facts.Definition, _ Def) bool {
			return !d.Kind.IsType() || q.want == wantAny || q.labels&facts.HasTypeArguments != 0 || d.Traits&symbol.Generic == 0
		})
	}
	switch q.want {
	case wantType:
		prefer(func(d *facts.Definition, _ Def) bool { return d.Kind.IsType() || d.Kind == symbol.Module })
	case wantCallee:
		prefer(func(d *facts.Definition, _ Def) bool {
			return d.Kind != symbol.Interface && d.Kind != symbol.Type && d.Kind != symbol.Module && d.Kind != symbol.Struct
		})
		if rules.Looks(lang.Overloads) && q.arguments != facts.AnyCount {
			fits := r.fittingOverloads(found, q)
			found = keep(func(_ *facts.Definition, d Def) bool { return fits(d) })
		}
	case wantValue:
		prefer(func(d *facts.Definition, _ Def) bool { return d.Kind != symbol.Interface && d.Kind != symbol.Type })
		if rules.Looks(lang.SeparateMembers) {
			prefer(func(d *facts.Definition, _ Def) bool { return !d.Kind.IsCallable() })
		}
	}
	prefer(func(d *facts.Definition, _ Def) bool { return !d.Kind.IsType() || d.Traits&symbol.Declaration == 0 })
	return found
}

// isOfSort applies to a language in which a field, a function, a type and a macro may share a name.
func isOfSort(kind symbol.Kind, q ask, rules *lang.Library) bool {
	switch isMacro := kind == symbol.Macro; {
	case rules.Looks(lang.ClosedModules) && isMacro != (q.labels == facts.MacroCall):
		return false
	case q.want == wantCallee:
		return kind != symbol.Field && kind != symbol.Module && (kind != symbol.Constant || !rules.Looks(lang.Overloads))
	case q.want == wantType:
		return !kind.IsCallable() && kind != symbol.Field
	}
	return !kind.IsCallable() || !rules.Looks(lang.Overloads)
}

// isOfForm applies to a language in which a name is looked up as a type, or with type arguments.
func isOfForm(d *facts.Definition, q ask) bool {
	return (q.want != wantType || d.Kind.IsType() || d.Kind == symbol.Module || d.Kind.IsCallable() && q.labels == facts.HasTypeArguments) &&
		(q.labels&facts.HasTypeArguments == 0 || d.Traits&symbol.Generic != 0)
}

// signature returns the Function of a definition, if it has one.
func (r *Resolver) signature(d Def) (facts.Expr, bool) {
	x := r.Definition(d)
	e := r.facts(d.File).Expr(x.Type)
	return e, e.Op == facts.Function && x.Kind.IsCallable()
}

// fits reports whether a definition takes a number of arguments with some labels, as far as that is known.
func (r *Resolver) fits(d Def, count uint8, labels facts.Labels) bool {
	e, ok := r.signature(d)
	if !ok || count == facts.AnyCount {
		return true
	}
	arity := e.Arity()
	if accepted, required := e.Labels(); accepted != 0 || r.library(d.File).Looks(lang.Labelled) {
		// The last argument may be a closure that stands after the call, without its label.
		if lacking := required &^ labels; labels&^accepted != 0 || lacking&(lacking-1) != 0 || lacking != 0 && int(count) <= labels.Count() {
			return false
		}
	}
	return count >= arity.Least && (count <= arity.Most || arity.Receiver && count-1 <= arity.Most)
}

// fittingOverloads returns the test for one of some overloads. It allows for defaults that only a declaration has.
func (r *Resolver) fittingOverloads(all value, q ask) func(Def) bool {
	var declared [256]bool // by the most arguments that a fitting declaration takes
	for _, a := range all {
		if a.kind == definition && r.Definition(a.def).Traits&symbol.Declaration != 0 {
			if e, ok := r.signature(a.def); ok && r.fits(a.def, q.arguments, q.labels) {
				declared[e.Arity().Most] = true
			}
		}
	}
	return func(d Def) bool {
		own, _ := r.signature(d)
		return r.fits(d, q.arguments, q.labels) || declared[own.Arity().Most]
	}
}

// nearest settles which of the definitions of one name in several files a file means. Those in the nearest folders
// are sure, unless there are alternatives among them and they are not variants of one thing.
func (r *Resolver) nearest(from FileID, found value, variants bool) value {
	if !slices.ContainsFunc(found, func(a atom) bool { return a.def.File != found[0].def.File }) {
		return found
	}
	here, best, files := r.index.Path(from), -1, map[FileID]bool{}
	for _, a := range found {
		if n := closeness(here, r.index.Path(a.def.File)); n > best {
			best, files = n, map[FileID]bool{a.def.File: true}
		} else if n == best {
			files[a.def.File] = true
		}
	}
	return found.changed(func(a *atom) { a.doubt = a.doubt || !files[a.def.File] || len(files) > 1 && !variants })
}

// closeness is greatest for the same file, and otherwise grows with the folders that two paths have in common.
func closeness(a, b string) (n int) {
	if a == b {
		return 1 << 16
	}
	for i := 0; i < min(len(a), len(b)) && a[i] == b[i]; i++ {
		if a[i] == '/' {
			n++
		}
	}
	return n
}
