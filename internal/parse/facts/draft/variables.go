package draft

import (
	"cmp"
	"slices"

	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/symbol"
)

// A group is the declarations and assignments of one variable: a run of the sorted variables.
type group struct {
	name       facts.Name
	scope      span
	first, end int32
	// outer is the group of the same name whose scope holds this one's, or -1.
	outer int32
}

// sortVariables keeps the variables that the resolver cannot find for itself, and groups them.
func (l *linker) sortVariables() {
	clear(l.imported)
	for i := range l.variables {
		if v := &l.variables[i]; v.Kind == Imported {
			l.imported[v.name] = true
		}
	}
	l.assignments = l.assignments[:0]
	l.variables = slices.DeleteFunc(l.variables, func(v Variable) bool { return !l.isLexical(&v) })
	l.group()
	declared := len(l.variables)
	for _, v := range l.assignments {
		if g := l.find(v.name, v.at, AsValue); g != nil {
			v.Scope = g.scope
			l.variables = append(l.variables, v)
		} else {
			l.bindings = append(l.bindings, binding{Binding: facts.Binding{Name: v.name, Value: v.Value}, at: Everywhere.End})
		}
	}
	if len(l.variables) > declared {
		l.group()
	}
}

// isLexical reports whether a variable is to be looked up here. It notes what the variable says of a definition.
func (l *linker) isLexical(v *Variable) bool {
	if v.name == 0 {
		return false
	} else if v.Kind == Assigned {
		l.assignments = append(l.assignments, *v)
		return false
	}
	i := l.definitionNamedAt(v.at, v.name)
	if i < 0 {
		return v.Kind != Defined
	}
	if d := &l.file.Definitions[i]; !v.Outer {
		d.Local = true
		return true
	}
	// A definition must still hide an import of its name.
	return l.imported[v.name] && (l.Scoping.VisibleMembers || !l.isMember(i))
}

func (l *linker) isMember(definition int32) bool {
	parent := l.file.Definitions[definition].Parent
	return parent != facts.TopLevel && hasMembers(l.file.Definitions[parent].Kind)
}

func hasMembers(k symbol.Kind) bool { return k.IsType() || k == symbol.Extension }

func (l *linker) group() {
	slices.SortFunc(l.variables, func(a, b Variable) int {
		if a.name != b.name {
			return cmp.Compare(a.name, b.name)
		}
		return cmp.Or(cmp.Compare(a.Scope.Start, b.Scope.Start), cmp.Compare(b.Scope.End, a.Scope.End),
			cmp.Compare(a.Holds.Start, b.Holds.Start), cmp.Compare(a.at, b.at), cmp.Compare(a.Kind, b.Kind))
	})
	l.groups = l.groups[:0]
	for i := range l.variables {
		v, last := &l.variables[i], int32(len(l.groups)-1)
		if last >= 0 && l.groups[last].name != v.name {
			last = -1
		}
		if last >= 0 && l.groups[last].scope == v.Scope {
			l.groups[last].end++
			continue
		}
		for last >= 0 && l.groups[last].scope.End < v.Scope.End {
			last = l.groups[last].outer
		}
		l.groups = append(l.groups, group{v.name, v.Scope, int32(i), int32(i + 1), last})
	}
}

// find returns the variable that a name means at an offset, or nil.
func (l *linker) find(name facts.Name, at uint32, mode Mode) *group {
	low, high := 0, len(l.groups)
	for low < high {
		if middle := (low + high) / 2; l.groups[middle].name < name || l.groups[middle].name == name && l.groups[middle].scope.Start <= at {
			low = middle + 1
		} else {
			high = middle
		}
	}
	const farthest = 64
	for i, steps := int32(low-1), 0; i >= 0 && l.groups[i].name == name && steps < farthest; i, steps = l.groups[i].outer, steps+1 {
		if g := &l.groups[i]; at < g.scope.End && l.isSeen(&l.variables[g.first], mode) {
			return g
		}
	}
	return nil
}

// isSeen reports whether a name in a mode can mean a variable.
func (l *linker) isSeen(v *Variable, mode Mode) bool {
	switch {
	case mode == AsMacro:
		return v.Kind == Imported || v.Kind == Defined
	case mode == AsValue || v.Kind == Imported || v.Kind == Defined || v.Kind == TypeName:
		return true
	case mode == AsCallee:
		return v.Kind != NotCalled && !l.Scoping.SeparateCalls
	}
	// In a language whose types are values, a variable may hold one: new Widget(), after const { Widget } = parts.
	return l.Scoping.OpenFields && (v.Kind == Destructured || l.isClassName(v.at) || l.isFromModule(v.Value))
}

func (l *linker) isClassName(at uint32) bool {
	return int(at) < len(l.text) && l.text[at] >= 'A' && l.text[at] <= 'Z'
}

// isFromModule reports whether an expression of the draft is a module, or a path into one.
func (l *linker) isFromModule(id Expr) bool {
	e := l.exprs[id]
	for depth := 0; depth < maxDepth && (e.Op == facts.Member || e.Op == facts.Await); depth++ {
		e = l.exprs[e.A]
	}
	return e.Op == facts.Module
}

// mostValues bounds how many assignments are taken to reach one use of a variable.
const mostValues = 4

// reaching appends the declarations and assignments whose value a variable may have at an offset. It reports false if
// there may be more.
func (l *linker) reaching(to []*Variable, g *group, at uint32) (_ []*Variable, all bool) {
	values := l.variables[g.first:g.end]
	if first := &values[0]; len(values) == 1 || first.Kind == Typed {
		return append(to, first), true
	} else if l.Scoping.ImportsAddUp && (first.Kind == Imported || first.Kind == Defined) {
		for i := range values[:min(len(values), mostValues)] {
			to = append(to, &values[i])
		}
		return to, true
	}
	before, _ := slices.BinarySearchFunc(values, at+1, func(v Variable, at uint32) int { return cmp.Compare(v.Holds.Start, at) })
	for i := before - 1; i >= 0 && i >= before-2*mostValues && len(to) < mostValues; i-- {
		if v := &values[i]; !l.isNothing(v.Value) {
			if to = append(to, v); at < v.Holds.End {
				return to, true
			}
		}
	}
	if len(to) > 0 {
		return to, before <= mostValues
	}
	// The use lies in a function or a loop, which runs after what follows it.
	for i := before; i < min(len(values), before+mostValues); i++ {
		to = append(to, &values[i])
	}
	return to, len(to) > 0 && len(values)-before <= mostValues
}

func (l *linker) isNothing(id Expr) bool {
	e := l.exprs[id]
	return e.Op == facts.Nothing || isName(e.Op) && l.Scoping.Words[e.Name] == facts.Nothing
}
