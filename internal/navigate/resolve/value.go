package resolve

import (
	"slices"

	"sindexer/internal/parse/facts"
)

// A value is all that an expression may stand for. It is empty if a lookup has found nothing. Values are shared, and
// are never changed.
type value []atom

// An atom is one thing that an expression may stand for.
type atom struct {
	kind kind
	// doubt says that it is only the likeliest reading.
	doubt bool
	// self says that it is the receiver of the code that it came from, and exact that its methods are not overridden.
	self, exact bool
	// held says that it is the content of a member which is no definition.
	held bool
	// rival says that it is one of some overloads, of which a call means only one. added says that it is a method
	// which is added to any type that fits, and is called on a value.
	rival, added bool
	// depth counts the members between an outside atom and its import, or the bases that a rival is inherited through.
	depth uint8
	expr  facts.ExprID
	def   Def
	name  facts.Name
	args  []value
	env   *env
	// source is the module, or for what comes from outside, the import.
	source *source
}

type kind uint8

const (
	unknown       kind = iota
	missing            // a name that may be in the repository, but is not where it was looked for
	outside            // name, which a library defines; args holds the outside atom that it is a member of
	foreign            // what a library made, which may still be of one of the repository's types
	library            // a value of the library's type name, with the type arguments args
	libraryMember      // the member name of a library's value, which is args[0] if that is known
	definition         // def itself
	instance           // a value of the type def, with the type arguments args
	parameter          // a value of the type parameter at position name of def, with the bound expr
	module             // source
	namespace          // name
	sequence           // the elements args[0], by the keys args[1]
	tuple              // args
	function           // the Function expr of def.File
	object             // the Object expr of def.File
)

var (
	unknownValue = value{{kind: unknown}}
	foreignValue = value{{kind: foreign}}
	// plainValue is of some type of a library's, and holds nothing of the repository's.
	plainValue = value{{kind: library}}
)

// mostAtoms bounds the alternatives of a value.
const mostAtoms = 64

func (a *atom) isVague() bool { return a.kind == unknown || a.kind == missing }

// isKnown reports whether anything is known of a value.
func (v value) isKnown() bool {
	return slices.ContainsFunc(v, func(a atom) bool { return !a.isVague() })
}

// isPlain reports whether a value is surely of a library's type without type arguments.
func (v value) isPlain() bool {
	return !slices.ContainsFunc(v, func(a atom) bool { return a.kind != library || len(a.args) > 0 })
}

// with returns v and the atoms of more that it lacks. It may use the room behind v.
func (v value) with(more value) value {
	if len(v) == 0 {
		return slices.Clip(more)
	}
	for i := range more {
		a := &more[i]
		switch {
		case slices.ContainsFunc(v, func(b atom) bool {
			return a.kind == b.kind && a.def == b.def && a.name == b.name && a.expr == b.expr && a.held == b.held && a.doubt == b.doubt &&
				(a.kind != module || a.source == b.source) && len(a.args)+len(b.args) == 0
		}):
		case len(v) < mostAtoms:
			v = append(v, *a)
		case len(v) == mostAtoms:
			v = append(v, atom{kind: unknown})
		}
	}
	return v
}

// each returns all that the atoms of v lead to. What a doubtful atom leads to is doubtful.
func (v value) each(step func(*atom) value) (all value) {
	for i := range v {
		next := step(&v[i])
		if v[i].doubt {
			next = next.doubted()
		}
		all = all.with(next)
	}
	return all
}

// changed returns a copy of v with a change to each atom.
func (v value) changed(change func(*atom)) value {
	v = slices.Clone(v)
	for i := range v {
		change(&v[i])
	}
	return slices.Clip(v)
}

func (v value) doubted() value { return v.changed(func(a *atom) { a.doubt = true }) }

func (v value) orUnknown() value {
	if len(v) == 0 {
		return unknownValue
	}
	return v
}

// arg returns a type argument or a part.
func (a *atom) arg(i int) value {
	if i < 0 || i >= len(a.args) {
		return unknownValue
	}
	return a.args[i]
}

func sequenceOf(element value) value { return value{{kind: sequence, args: []value{element}}} }

func pairOf(a, b value) value { return value{{kind: tuple, args: []value{a, b}}} }

// An env gives values to type parameters and to the receiver. The first entry for one counts.
type env struct {
	of       Def
	position facts.Name
	value    value
	next     *env
}

// receiver is the position under which an env holds the receiver.
const receiver = ^facts.Name(0)

func (e *env) with(of Def, position facts.Name, v value) *env { return &env{of, position, v, e} }

func (e *env) find(of Def, position facts.Name) value {
	for ; e != nil; e = e.next {
		if e.position == position && (e.of == of || position == receiver) {
			return e.value
		}
	}
	return nil
}

// before returns the entries of e, and then those of rest. It keeps a bounded number of e's.
func (e *env) before(rest *env, most int) *env {
	if e == nil || most == 0 {
		return rest
	} else if rest == nil {
		return e
	}
	return e.next.before(rest, most-1).with(e.of, e.position, e.value)
}

// apply returns a value with the type parameters and the receiver in it replaced.
func (e *env) apply(v value) value { return e.applyAt(v, 0) }

func (e *env) applyAt(v value, depth int) value {
	const deepest, mostEntries = 5, 16
	if e == nil {
		return v
	} else if depth > deepest {
		return unknownValue
	}
	return v.each(func(a *atom) value {
		var given value
		if a.kind == parameter {
			given = e.find(a.def, a.name)
		} else if a.self {
			given = e.find(Def{}, receiver)
		}
		if given.isKnown() {
			return given
		}
		b := *a
		if b.kind == function || b.kind == object || b.kind == definition {
			b.env = b.env.before(e, mostEntries)
		}
		if b.args = slices.Clone(b.args); b.kind != outside {
			for i, arg := range b.args {
				b.args[i] = e.applyAt(arg, depth+1)
			}
		}
		return value{b}
	})
}
