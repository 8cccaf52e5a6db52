package resolve

import (
	"slices"
	"strings"

	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/symbol"
)

func (r *Resolver) isExtensionMethod(d Def) bool {
	return r.Definition(d).Owner != 0 && r.library(d.File).Looks(lang.ExtensionMethods)
}

// withExtensionMethods adds to a value's own members of a name the extension methods that it may fit.
func (r *Resolver) withExtensionMethods(from FileID, own value, on *atom, q ask) value {
	rules := r.library(from)
	if !rules.Looks(lang.ExtensionMethods) || on.kind == definition || on.kind == missing ||
		q.want != wantCallee && (q.want != wantValue || on.kind != instance || len(own) > 0) {
		return own
	}
	var byReach [declared + 1]value
	hasNamesake := false
	for _, d := range r.Definitions(q.name) {
		x := r.Definition(d)
		if !r.isExtensionMethod(d) {
			hasNamesake = hasNamesake || x.Kind == symbol.Method && x.Traits&symbol.Static == 0
			continue
		}
		signature, _ := r.signature(d)
		if arity := signature.Arity(); q.arguments != facts.AnyCount && (q.arguments < arity.Least || q.arguments > arity.Most) || !isOfForm(x, q) {
			continue
		}
		owner := r.valueOf(d.File, x.Owner)
		if suits, reach := r.fit(value{*on}, owner, rules), r.reachOf(d, from); suits != misfit {
			byReach[reach] = append(byReach[reach], atom{
				kind: definition, def: d, rival: true, added: true, doubt: suits == mayFit || reach == unopened, env: r.unify(owner, value{*on}, nil, 0),
			})
		}
	}
	found := byReach[declared]
	for _, a := range byReach[imported] {
		if !slices.ContainsFunc(byReach[declared], func(b atom) bool { return !b.doubt && r.mayHaveSameParameters(a.def, b.def) }) {
			found = append(found, a)
		}
	}
	if len(found)+len(own) == 0 && !rules.Is(q.name, lang.Common) { // A project's settings may open a namespace too.
		found = slices.DeleteFunc(byReach[unopened], func(a atom) bool { return r.index.IsTest(a.def.File) && !r.index.IsTest(from) })
	}
	// Whether a library's type, or one that is not known, has such a method itself cannot be seen.
	isTyped := on.kind == instance || on.kind == library || on.kind == sequence
	if hasNamesake && !isTyped || rules.Is(q.name, lang.Common) && !r.isClosed(on) {
		found = found.doubted()
	}
	return slices.Clip(own).with(found)
}

// reach says how a file sees a namespace. What it declares hides what it imports.
type reach uint8

const (
	unopened reach = iota
	imported
	declared
)

// reachOf returns how a file sees the namespace of an extension method.
func (r *Resolver) reachOf(method Def, from FileID) reach {
	class, ok := r.parent(method)
	if !ok {
		return unopened
	}
	outer, _ := r.parent(class)
	space, f := r.namespaceOf(outer), r.facts(from)
	if space == 0 {
		return imported
	} else if slices.Contains(f.Exprs, facts.Expr{Op: facts.Namespace, Name: space}) {
		return declared
	}
	opens := func(a atom) bool {
		return a.kind == namespace && a.name == space || a.kind == definition && a.def == class
	}
	if slices.ContainsFunc(r.shared(from), opens) || slices.ContainsFunc(f.Bindings, func(b facts.Binding) bool {
		return b.Name == 0 && slices.ContainsFunc(r.valueOf(from, b.Value), opens)
	}) {
		return imported
	}
	return unopened
}

func (r *Resolver) isExtension(a atom) bool {
	return a.kind == definition && r.Definition(a.def).Owner != 0
}

// withoutUnimported drops the extension functions that a file cannot mean: those private to another and, if it has
// any of the name in scope, the rest. One in a class may be in scope in ways that are not followed.
func (r *Resolver) withoutUnimported(from FileID, found value) value {
	if !slices.ContainsFunc(found, r.isExtension) {
		return found
	}
	inScope := func(a atom) bool { return r.isExtension(a) && r.hasInScope(from, a.def) }
	hasAny := slices.ContainsFunc(found, inScope)
	return slices.DeleteFunc(slices.Clone(found), func(a atom) bool {
		return r.isExtension(a) && !inScope(a) && (hasAny || r.Definition(a.def).Traits&symbol.Private != 0)
	})
}

// hasInScope reports whether a file has a definition, or another platform's, itself, in its package or by an import.
func (r *Resolver) hasInScope(from FileID, d Def) bool {
	x := r.Definition(d)
	if d.File == from || x.Traits&symbol.Private != 0 {
		return d.File == from
	}
	holder, nested := r.parent(d)
	if !nested && r.namespaceOf(holder) == r.namespaceOf(Def{from, facts.TopLevel}) ||
		slices.ContainsFunc(r.DefinitionsIn(from, x.Name), func(own Def) bool { return r.qualifiedName(own) == r.qualifiedName(d) }) {
		return true
	}
	forwards := r.library(from).Forwards // An import may spell a companion in another way than its definition.
	if nested && slices.Contains(forwards, r.Definition(holder).Name) {
		holder, _ = r.parent(holder)
	}
	space := r.namespaceOf(holder)
	return slices.ContainsFunc(r.facts(from).Imports, func(i facts.Import) bool {
		var path facts.Name
		for part := range strings.SplitSeq(i.Path, ".") {
			if name := facts.Named(part); !slices.Contains(forwards, name) {
				path = path.Join(name)
			}
		}
		return path == space.Join(x.Name) || path == space && !nested
	})
}
