package draft

import (
	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/symbol"
)

// maxDepth bounds the recursion through an expression and the variables in it.
const maxDepth = 400

// inProgress marks an expression that is being linked, so that a variable whose value depends on itself ends.
const inProgress = ^Expr(0)

// This is the name of the variable that a function or class may declare to give its receiver another value.
var This = facts.Named("this")

// make returns the number of an expression of the facts.
func (l *linker) make(e facts.Expr) Expr {
	id, known := l.numbers[e]
	if !known {
		id, l.made = Expr(len(l.made)), append(l.made, e)
		l.numbers[e] = id
	}
	return id
}

// link returns the expression of the facts for one of the draft.
func (l *linker) link(id Expr) Expr {
	if id == 0 || l.linked[id] == inProgress || l.depth > maxDepth {
		return 0
	} else if l.linked[id] == 0 {
		l.linked[id] = inProgress
		l.depth++
		l.linked[id] = 1 + l.convert(l.exprs[id])
		l.depth--
	}
	return l.linked[id] - 1
}

func (l *linker) convert(e facts.Expr) Expr {
	switch at := uint32(e.N); {
	case isName(e.Op):
		return l.lookUp(e.Name, at, Mode(e.Op-opName))
	case e.Op == opFirstKnown:
		if first := l.link(e.A); first != 0 {
			return first
		}
		return l.link(e.B)
	case e.Op == facts.Self || e.Op == facts.Super:
		return l.self(e.Op, at)
	case e.Op == facts.Defined:
		if e.N = l.definitionAt(at); e.N < 0 {
			return l.link(e.A)
		}
		e.A = 0
	case e.Op == facts.TypeParameter:
		e.N = l.enclosing(at)
	case e.Op == facts.Enclosing:
		e.N = l.moduleAround(at)
	case e.Op == facts.Module:
		e.N = l.importOf[e.N]
	}
	e.A, e.B = l.link(e.A), l.link(e.B)
	return l.simplify(e)
}

// simplify makes an expression whose operands are linked, or a shorter one that says as much.
func (l *linker) simplify(e facts.Expr) Expr {
	operand := l.made[e.A].Op
	switch e.Op {
	case facts.Unknown:
		return 0
	case facts.Either:
		return l.either(e.A, e.B)
	case facts.List:
		if e.A == 0 && e.B == 0 {
			return 0
		}
	case facts.Instance:
		if operand == facts.TypeOf {
			return l.made[e.A].A
		} else if operand != facts.Free && operand != facts.Member && operand != facts.Defined && operand != facts.Module && operand != facts.Either {
			return e.A
		}
	case facts.Await:
		if operand == facts.Module || e.A == 0 {
			return e.A
		}
	case facts.Member, facts.Call, facts.TypeOf, facts.Element, facts.Each, facts.Part, facts.Parameter, facts.Given:
		if e.A == 0 {
			return 0
		}
	}
	return l.make(e)
}

func (l *linker) either(a, b Expr) Expr {
	if a == b || l.made[b].Op == facts.Nothing {
		return a
	} else if l.made[a].Op == facts.Nothing {
		return b
	}
	return l.make(facts.Expr{Op: facts.Either, A: a, B: b})
}

// self returns a Self or Super for the type whose code holds an offset.
func (l *linker) self(op facts.Op, at uint32) Expr {
	for i := l.enclosing(at); i != facts.TopLevel; i = l.table[i].Parent {
		d := &l.table[i]
		if hasMembers(d.Kind) || d.Kind == symbol.Module || !d.Owner.Empty() && l.scoped[i] && at >= d.Name.Start {
			return l.make(facts.Expr{Op: op, N: i})
		}
	}
	return 0
}

func (l *linker) moduleAround(at uint32) int32 {
	i := l.enclosing(at)
	for i != facts.TopLevel && l.table[i].Kind != symbol.Module {
		i = l.table[i].Parent
	}
	return i
}

// lookUp returns what a name means at an offset.
func (l *linker) lookUp(name facts.Name, at uint32, mode Mode) Expr {
	g := l.find(name, at, mode)
	if g == nil {
		return l.unbound(name, at, mode)
	}
	var room [mostValues]*Variable
	values, all := l.reaching(room[:0], g, at)
	value := l.make(facts.Expr{Op: facts.Nothing})
	for _, v := range values {
		if v.Kind == Imported && l.linked[v.Value] == inProgress { // as in "use log::log"
			return l.free(name, at, mode)
		}
		value = l.either(value, l.valueOf(v, at, mode))
	}
	if !all || len(values) == 0 {
		value = l.either(value, 0)
	}
	return value
}

func (l *linker) valueOf(v *Variable, at uint32, mode Mode) Expr {
	switch i := l.definitionNamedAt(v.at, v.name); {
	case i < 0:
		return l.link(v.Value)
	case v.Outer:
		return l.free(v.name, at, mode)
	default:
		return l.make(facts.Expr{Op: facts.Defined, N: i})
	}
}

func (l *linker) word(name facts.Name, mode Mode) (op facts.Op, known bool) {
	if op, known = l.Scoping.TypeWords[name]; known && mode == AsType {
		return op, true
	}
	op, known = l.Scoping.Words[name]
	return op, known
}

// unbound returns what a name means that is no variable's.
func (l *linker) unbound(name facts.Name, at uint32, mode Mode) Expr {
	switch op, known := l.word(name, mode); {
	case !known:
		return l.free(name, at, mode)
	case op == facts.Self || op == facts.Super:
		return l.self(op, at)
	case op == facts.TypeOf:
		return l.simplify(facts.Expr{Op: op, A: l.self(facts.Self, at)})
	case op == facts.Enclosing:
		return l.make(facts.Expr{Op: facts.Member, Name: name, A: l.make(facts.Expr{Op: op, N: l.moduleAround(at)})})
	case op == facts.Builtin:
		return l.make(facts.Expr{Op: op, Name: name})
	default:
		return l.simplify(facts.Expr{Op: op})
	}
}

func (l *linker) free(name facts.Name, at uint32, mode Mode) Expr {
	e := facts.Expr{Op: facts.Free, Name: name, N: l.scopeAt(at), A: l.otherReceiver(at, mode)}
	if int(at) < len(l.text) && l.mayNameModule(at, mode) {
		if l.implied[name] == 0 {
			path := string(l.text[at:chars.SkipWord(l.text, at, chars.Size(l.text))])
			l.implied[name] = l.make(facts.Expr{Op: facts.Module, N: int32(len(l.file.Imports))})
			l.file.Imports = append(l.file.Imports, facts.Import{Path: path, Line: l.lineOf(at), Kind: facts.Implied})
		}
		e.B = l.implied[name]
	}
	return l.make(e)
}

// mayNameModule reports whether the name at an offset may be that of a module which the file does not import.
func (l *linker) mayNameModule(at uint32, mode Mode) bool {
	if l.Scoping.ReceiversNameModules {
		return chars.IsUpper(l.text[at]) && chars.HasPrefix(l.text[chars.SkipWord(l.text, at, chars.Size(l.text)):], ".")
	}
	return mode == AsType && l.Scoping.PathsNamePackages && chars.IsLower(l.text[at])
}

// otherReceiver returns the value whose members can be named at an offset, if that is not the definition around it.
func (l *linker) otherReceiver(at uint32, mode Mode) Expr {
	if !l.Scoping.VisibleMembers || mode == AsType || l.find(This, at, AsValue) == nil {
		return 0
	}
	return l.lookUp(This, at, AsValue)
}

// scopeAt returns the definition from which a lookup at an offset starts. It passes over those that cannot matter,
// so that more expressions are the same.
func (l *linker) scopeAt(at uint32) int32 {
	i := l.enclosing(at)
	if i == facts.TopLevel {
		return i
	}
	d := &l.table[i]
	if at < d.Name.Start || hasMembers(d.Kind) && at < d.Signature.End || !hasMembers(d.Kind) && d.Kind != symbol.Module && !l.scoped[i] &&
		(l.Scoping.VisibleMembers || !l.isMember(i)) {
		return d.Parent
	}
	return i
}
