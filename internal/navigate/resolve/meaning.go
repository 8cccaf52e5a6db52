package resolve

import (
	"path"
	"slices"
	"strings"

	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/symbol"
)

// Meaning is what a reference means.
type Meaning struct {
	// Defs are the definitions that it means: overloads, declarations, variants, an alias and what that stands for,
	// or the members of each type in a union.
	Defs []Def
	// Sure says that scopes, imports and types bear all of Defs out.
	Sure bool
	// Outside says that it means something that is not in the repository, and Import through which, if that is known.
	Outside bool
	Import  *facts.Import
}

// Meaning returns what a reference in a file means. If nothing is known, that is the zero value.
func (r *Resolver) Meaning(file FileID, ref facts.Ref) (m Meaning) {
	m.Sure = true
	v := r.resolve(file, ref)
	for _, a := range v {
		switch {
		case a.held:
		case a.kind == definition:
			m.Defs, m.Sure = append(m.Defs, a.def), m.Sure && !a.doubt && !r.hasRival(v, &a, nil)
		case a.kind == outside || a.kind == libraryMember:
			if m.Outside = true; a.source != nil {
				m.Import = &a.source.Import
			}
		}
	}
	m.Sure, m.Outside = m.Sure && len(m.Defs) > 0, m.Outside && len(m.Defs) == 0
	return m
}

func askOf(ref facts.Ref) ask {
	q := ask{name: ref.Name, labels: ref.Labels, arguments: ref.Arguments}
	switch ref.Role {
	case facts.Calls:
		q.want = wantCallee
	case facts.Inherits, facts.Mentions:
		q.want = wantType
	case facts.Imports, facts.Renames:
		q.want = wantAny
	case facts.Reads:
		if ref.Labels == facts.HandedOver {
			q.want, q.labels = wantCallee, 0
		}
	}
	return q
}

// resolve returns all that a reference may mean.
func (r *Resolver) resolve(file FileID, ref facts.Ref) (v value) {
	r.steps = 0
	q := askOf(ref)
	if ref.Labels&facts.Constructs != 0 && r.library(file).Looks(lang.TypedCalls) {
		q.want, q.arguments = wantType, facts.AnyCount
	}
	switch ref.Form {
	case facts.Bare:
		scope := Def{file, ref.From}
		if rules := r.library(file); rules.Looks(lang.ThroughHeaders) && !rules.Looks(lang.ThroughReceiver) {
			scope.Index = facts.TopLevel
		} else if int(ref.From) >= len(r.facts(file).Definitions) { // The file could not be read.
			return unknownValue
		} else if ref.Role == facts.Inherits && ref.Labels != facts.Anonymous && ref.From != facts.TopLevel && !rules.Looks(lang.OpenTypes) {
			scope, _ = r.parent(scope)
		}
		v = r.free(scope, ref.On, 0, q)
	case facts.Selected:
		v = r.selected(file, ref.On, q)
	case facts.Bound:
		v = r.evaluate(file, ref.On, q)
	default:
		return value{{kind: unknown}, {kind: missing}}
	}
	if len(v) > 1 && r.library(file).Looks(lang.TypedCalls) && ref.Role == facts.Calls {
		f, args := r.facts(file), &arguments{r: r, file: file, count: int(ref.Arguments)}
		if on := f.Expr(ref.On); on.Op == facts.Applied {
			args.list = f.Expr(on.B).B
		}
		v = r.applicable(v, args)
	}
	return r.withAliased(v, q, 0)
}

// withAliased adds what the constants and aliases in a value are other names of.
func (r *Resolver) withAliased(v value, q ask, depth int) value {
	for _, a := range v {
		if a.kind == module && q.want == wantCallee && depth < deepest { // as by "import f from" a file with "module.exports = f"
			v = slices.Clip(v).with(r.withAliased(r.inSource(a.source, q.named(facts.Default)), q, depth+1))
		}
		if a.kind != definition || a.held || depth >= deepest || !r.isAlias(a.def) {
			continue
		}
		x := r.Definition(a.def)
		target := slices.DeleteFunc(slices.Clone(r.evaluate(a.def.File, x.Type, q)), func(b atom) bool { return b.kind != definition })
		if a.doubt {
			target = target.doubted()
		}
		v = slices.Clip(v).with(r.withAliased(target, q, depth+1))
	}
	return v
}

// isAlias reports whether a definition is a variable whose value is just a name.
func (r *Resolver) isAlias(d Def) bool {
	x := r.Definition(d)
	op := r.facts(d.File).Expr(x.Type).Op
	return x.Kind.IsData() && x.Kind != symbol.EnumMember && (op == facts.Free || op == facts.Member || op == facts.Defined)
}

// mayMean reports whether a reference that has not been resolved may mean a definition of its name. The reference has
// come to the vague atom a.
func (r *Resolver) mayMean(file FileID, ref facts.Ref, a *atom, d Def) bool {
	x, rules := r.Definition(d), r.library(file)
	isMember := r.isMember(d) || x.Kind == symbol.Function && rules.Looks(lang.LateNames|lang.AttachedScripts) // A script may be such a value.
	switch {
	case a.held || x.Kind == symbol.Extension:
		return false
	case ref.Form == facts.Guessed:
		return (!x.Local && x.Traits&symbol.Private == 0 || file == d.File) && (r.related(file, d.File) || r.index.Language(file).Has(lang.EmbedsCode))
	case r.facts(d.File).Expr(x.Owner).Op == facts.Field: // Only its whole address means it.
		return false
	case x.Local || !r.related(file, d.File) || x.Traits&symbol.Private != 0 && file != d.File && !rules.Looks(lang.Submodules):
		return false
	case r.index.IsTest(d.File) && !r.index.IsTest(file):
		return false
	case a.kind == unknown && r.needsImport(ref.Name, rules) && !r.includes(file, d.File) && (rules.Looks(lang.Submodules) || !r.isScript(d.File) && !r.isScript(file)):
		return false
	case ref.Form == facts.Bare && isMember && !rules.Looks(lang.ThroughReceiver):
		return false
	case ref.Form == facts.Selected && !isMember && a.kind != missing:
		return false
	case a.kind == unknown && isMember && x.Traits&symbol.Static != 0 && (rules.Looks(lang.TypedCalls) || r.isInherent(d)):
		// No value has it, or it is an extension method and would have been found.
		return false
	case !r.maySee(file, d.File) || x.Traits&symbol.Exported == 0 && r.isInherent(d) && !r.isBelow(file, d.File):
		return false
	case rules.Looks(lang.ThroughHeaders) && !rules.Looks(lang.ThroughReceiver) && isMember != (ref.Form == facts.Selected):
		return false
	case rules.Looks(lang.SeparateMembers) && ref.Role == facts.Calls && !isOfSort(x.Kind, askOf(ref), rules):
		return false
	case rules.Looks(lang.Structural) && x.Traits&symbol.Exported == 0 && !sameFolder(r.index.Path(file), r.index.Path(d.File)):
		return false
	}
	return ref.Role != facts.Calls || rules.Looks(lang.AnyArguments) || r.library(d.File).Looks(lang.AnyArguments) && !rules.Looks(lang.Labelled) ||
		x.Traits&symbol.Decorated != 0 && rules.Looks(lang.Submodules) || r.fitsUnknownReceiver(d, ref)
}

// maySee reports whether the manifests let the code in one file use what another defines.
func (r *Resolver) maySee(from, other FileID) bool {
	return from == other || !r.library(from).Looks(lang.ClosedModules) || r.modules.MayUse(r.index.Path(from), r.index.Path(other))
}

// isInherent reports whether a member lies in a block that implements no trait, where modules keep their names.
func (r *Resolver) isInherent(d Def) bool {
	block, ok := r.parent(d)
	return ok && r.library(d.File).Looks(lang.ClosedModules) && r.Definition(block).Kind == symbol.Extension && r.Definition(block).Type == 0
}

// isBelow reports whether a file may be a module inside another's.
func (r *Resolver) isBelow(inner, outer FileID) bool {
	folder, _ := path.Split(r.index.Path(outer))
	return strings.HasPrefix(r.index.Path(inner), folder)
}

// needsImport reports whether a member of an unknown value is taken only for those that a chain of imports leads to.
// Where types are declared it can be no other, and elsewhere the methods of containers are too common for a guess.
func (r *Resolver) needsImport(name facts.Name, rules *lang.Library) bool {
	return rules.Looks(lang.GlobalInScripts|lang.Submodules) && (rules.Is(name, lang.Keeps|lang.Yields|lang.Pairs) || !rules.Looks(lang.AnyArguments|lang.Submodules))
}

// fitsUnknownReceiver is fits for a call on a value, which does not pass that value as an argument as well.
func (r *Resolver) fitsUnknownReceiver(d Def, ref facts.Ref) bool {
	if e, ok := r.signature(d); ok && e.Name != 0 { // It has labels, even if its header counts as C.
		return r.fits(d, ref.Arguments, ref.Labels)
	}
	if rules := r.library(d.File); rules.Looks(lang.ThroughHeaders) && !rules.Looks(lang.Labelled) { // Its declaration may have defaults.
		e, ok := r.signature(d)
		return !ok || ref.Arguments == facts.AnyCount || ref.Arguments <= e.Arity().Most
	}
	return r.fits(d, ref.Arguments, ref.Labels) || r.library(d.File).Looks(lang.Structural) && ref.Arguments == 1 // f(g()) passes all of g's results
}
