package draft

import (
	"slices"

	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/symbol"
)

func (l *linker) linkRefs() {
	l.found = l.found[:0]
	for i := range l.refs {
		r := &l.refs[i]
		e := l.exprs[r.Expr]
		for e.Op == facts.Instance { // a base, with its type arguments
			e = l.exprs[e.A]
		}
		var g *group
		if isName(e.Op) && !r.guessed {
			mode := Mode(e.Op - opName)
			if g = l.find(e.Name, r.at, mode); g != nil && !l.mayLeadOut(g) {
				continue
			} else if _, isWord := l.word(e.Name, mode); g == nil && isWord {
				continue
			}
		}
		ref := facts.Ref{Name: e.Name, Line: l.lineOf(r.at), From: l.enclosing(r.at), Labels: r.Labels, Arguments: r.Arguments, Role: r.Role}
		switch {
		case l.isBeingDefined(ref, r.at):
		case r.guessed:
			l.addGuess(ref, r.at, e)
		case e.Op == facts.Member:
			ref.Form, ref.On = facts.Selected, l.link(e.A)
			l.add(l.applied(ref, r.Call))
		case g != nil:
			l.addThrough(g, ref, r)
		case isName(e.Op):
			ref.On = l.otherReceiver(r.at, Mode(e.Op-opName))
			l.add(l.applied(ref, r.Call))
		}
	}
	l.file.Refs = slices.Clone(l.found)
}

// applied gives a reference its call, if anything is known of the arguments.
func (l *linker) applied(ref facts.Ref, call Expr) facts.Ref {
	if call != 0 && l.link(l.exprs[call].B) != 0 && l.link(call) != 0 {
		ref.On = l.make(facts.Expr{Op: facts.Applied, A: ref.On, B: l.link(call)})
	}
	return ref
}

func (l *linker) isBeingDefined(ref facts.Ref, at uint32) bool {
	if ref.From == facts.TopLevel || ref.Role == facts.Inherits {
		return false
	}
	d := &l.table[ref.From]
	// The call of a macro may have been taken for a declaration.
	isMacroCall := ref.Role == facts.Calls && d.Kind != symbol.Macro && chars.IsShouted(d.Name.Of(l.text)) && chars.StartsLine(l.text, at)
	return d.Name.Start == at && d.Kind != symbol.Extension && !isMacroCall
}

// add keeps a reference unless the line has one that says the same.
func (l *linker) add(ref facts.Ref) {
	const near = 8
	if !slices.Contains(l.found[max(0, len(l.found)-near):], ref) {
		l.found = append(l.found, ref)
	}
}

// mayLeadOut is false of most variables: those whose uses cannot be references to any definition.
func (l *linker) mayLeadOut(g *group) bool {
	if g.end-g.first > 1 {
		return true
	}
	v := &l.variables[g.first]
	return l.isAlias(v) || v.Kind != TypeName && l.definitionNamedAt(v.at, v.name) >= 0
}

func (l *linker) isAlias(v *Variable) bool {
	return v.Kind == Imported || v.Kind == Destructured || v.Kind == Inferred && l.isFromModule(v.Value)
}

// addThrough adds the references to what a variable stands for, if that is an import or a definition.
func (l *linker) addThrough(g *group, ref facts.Ref, r *Ref) {
	var room [mostValues]*Variable
	values, _ := l.reaching(room[:0], g, r.at)
	for _, v := range values {
		through := ref
		if i := l.definitionNamedAt(v.at, v.name); i >= 0 {
			if !v.Outer {
				through.Form, through.On = facts.Bound, l.make(facts.Expr{Op: facts.Defined, N: i})
			}
			l.add(l.applied(through, r.Call))
			continue
		} else if !l.isAlias(v) || v.Kind == Destructured && ref.Role == facts.Reads && !l.isFromModule(v.Value) {
			continue
		}
		switch source, id := l.exprs[v.Value], l.link(v.Value); {
		case source.Op == facts.Member:
			through.Name, through.Form, through.On = source.Name, facts.Selected, l.link(source.A)
		case l.made[id].Op == facts.Free:
			through.Name = l.made[id].Name
		case l.made[id].Op == facts.Module && (ref.Role == facts.Calls || ref.Role == facts.Inherits):
			through.Name, through.Form, through.On = facts.Default, facts.Selected, id
		default:
			continue
		}
		l.add(through)
	}
}

// addGuess adds a reference that was read without a grammar. Of its receiver it keeps only the name.
func (l *linker) addGuess(ref facts.Ref, at uint32, e facts.Expr) {
	if ref.Form = facts.Guessed; e.Op == facts.Member && l.NameOf(e.A) != 0 {
		ref.On = l.make(facts.Expr{Op: facts.Free, Name: l.NameOf(e.A), N: facts.TopLevel})
	}
	if ref.From != facts.TopLevel {
		switch d := &l.table[ref.From]; {
		case d.Name.Start <= at && at < d.Name.End:
			return
		case hasMembers(d.Kind) && d.Name.End <= at && at < d.Signature.End && chars.IsUpper(l.text[at]):
			ref.Role = facts.Inherits
		case ref.Name == l.file.Definitions[ref.From].Name && l.columnOf(at) == l.columnOf(d.Name.Start):
			return // It starts a further clause of the definition.
		}
	}
	l.add(ref)
}

func (l *linker) columnOf(at uint32) uint32 { return at - l.lineStarts[l.lineOf(at)-1] }
