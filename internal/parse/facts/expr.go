package facts

import "iter"

// ExprID is the index of an expression in its file. Zero stands for a value of which nothing is known.
type ExprID uint32

// Expr says how a value follows from others. A type stands for a value of that type. Fields that its Op does not
// mention are zero.
type Expr struct {
	Name Name
	A, B ExprID
	// N is the index of a definition or import, or a position.
	N  int32
	Op Op
}

// Op is the form of an expression.
type Op uint8

// The forms of expression. There are at most 32.
const (
	Unknown       Op = iota
	Builtin          // a value of the language's own type Name, such as a literal
	Nothing          // null and its like, which have no members
	Free             // Name, among the members of A and then from the definition N outwards; if nothing has it, B
	Defined          // the definition N
	Module           // what the import N leads to
	Namespace        // the namespace Name
	Enclosing        // the module in which the definition N lies
	Member           // the member Name of A
	Call             // the result of calling A with the List B, of N arguments in all; Name may be MacroCall
	Instance         // a value of the type A, with the List B of type arguments
	Self             // an instance of the type that the definition N is, or is a member of
	Super            // the same, as one of its bases
	TypeOf           // the type of A itself, whose members are the static ones
	Either           // A or B
	Sequence         // an array of A, or a map from B to A
	Element          // what indexing A gives
	Each             // what a loop over A gives
	Await            // what A yields when it is awaited or unwrapped
	Tuple            // the values in the List A
	Part             // the Nth value of the tuple A
	Function         // a function with the result A and the List B of parameters; N is an Arity, and Name holds Labels
	Parameter        // the parameter N%256 of the function that is the argument N/256 of a call of A
	TypeParameter    // the type parameter at position Name of the definition N, with the bound A
	Object           // an object whose members are the List A of Fields
	Field            // the member Name, with the value A
	List             // A, and then the List B
	Given            // the function or type A itself, with the List B of type arguments
	Applied          // A, as the On of a reference that is the Call B
	OpCount
)

// KeptArguments is how many arguments of a Call are kept, since its meaning and type may follow from theirs.
const KeptArguments = 3

// Arity is the least and the most arguments that a function takes, and whether it takes its receiver as a first one.
type Arity struct {
	Least, Most uint8
	Receiver    bool
}

// Pack returns the arity as the N of a Function.
func (a Arity) Pack() int32 {
	packed := int32(a.Least)<<1 | int32(a.Most-a.Least)<<9
	if a.Receiver {
		packed++
	}
	return packed
}

// Arity returns that of a Function.
func (e Expr) Arity() Arity {
	return Arity{Least: uint8(e.N >> 1), Most: uint8(e.N>>1) + uint8(e.N>>9), Receiver: e.N&1 != 0}
}

// PackLabels returns the Name of a Function that accepts some labels and requires some of those.
func PackLabels(accepted, required Labels) Name { return Name(accepted) | Name(required)<<16 }

// Labels returns those that a Function accepts, and those that it requires.
func (e Expr) Labels() (accepted, required Labels) { return Labels(e.Name), Labels(e.Name >> 16) }

// Expr returns an expression, or the zero one if the file has no such.
func (f *File) Expr(id ExprID) Expr {
	if int(id) >= len(f.Exprs) {
		return Expr{}
	}
	return f.Exprs[id]
}

// Items yields the items of a List.
func (f *File) Items(list ExprID) iter.Seq[ExprID] {
	return func(yield func(ExprID) bool) {
		for e := f.Expr(list); e.Op == List && yield(e.A); {
			e = f.Expr(e.B)
		}
	}
}

// LastName returns the name that an expression for a type or value ends in, or zero.
func (f *File) LastName(id ExprID) Name {
	switch e := f.Expr(id); e.Op {
	case Free, Member, Builtin:
		return e.Name
	case Defined:
		return f.Definitions[e.N].Name
	case Instance, TypeOf, Given:
		return f.LastName(e.A)
	}
	return 0
}
