package draft

import (
	"slices"

	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/symbol"
)

// Add adds an expression whose N is no offset.
func (d *Draft) Add(e facts.Expr) Expr {
	d.exprs = append(d.exprs, e)
	return Expr(len(d.exprs) - 1)
}

// Expr returns an expression as it was added.
func (d *Draft) Expr(e Expr) facts.Expr { return d.exprs[e] }

// At adds a Self, Super, Enclosing or TypeParameter that stands at an offset, or the Defined whose name does.
func (d *Draft) At(offset uint32, e facts.Expr) Expr {
	e.N = int32(d.offset(offset))
	return d.Add(e)
}

// Name returns what a name means at an offset.
func (d *Draft) Name(name facts.Name, at uint32, mode Mode) Expr {
	return d.At(at, facts.Expr{Op: opName + facts.Op(mode), Name: name})
}

// Word is Name for the text of a span.
func (d *Draft) Word(word symbol.Span, mode Mode) Expr {
	return d.Name(facts.NameOf(word.Of(d.source)), word.Start, mode)
}

// NameOf returns the name that an expression is or selects, or zero.
func (d *Draft) NameOf(e Expr) facts.Name {
	if x := &d.exprs[e]; x.Op == facts.Member || isName(x.Op) {
		return x.Name
	}
	return 0
}

func isName(op facts.Op) bool { return op >= opName && op < opFirstKnown }

// Member returns a member of a value.
func (d *Draft) Member(of Expr, name facts.Name) Expr {
	return d.Add(facts.Expr{Op: facts.Member, A: of, Name: name})
}

// Apply returns an expression of one operand, of which nothing is known unless something is of that.
func (d *Draft) Apply(op facts.Op, operand Expr) Expr {
	if operand == 0 {
		return 0
	}
	return d.Add(facts.Expr{Op: op, A: operand})
}

// Part returns the value at a position of a tuple.
func (d *Draft) Part(of Expr, position int) Expr {
	return d.Add(facts.Expr{Op: facts.Part, A: of, N: int32(position)})
}

// MacroCall returns the value of a macro that may share its name with a function.
func (d *Draft) MacroCall(macro, argument Expr) Expr {
	return d.Add(facts.Expr{Op: facts.Call, A: macro, B: d.List(argument), N: facts.AnyCount, Name: facts.Name(facts.MacroCall)})
}

// Builtin returns a value of one of the language's own types.
func (d *Draft) Builtin(name string) Expr {
	return d.Add(facts.Expr{Op: facts.Builtin, Name: facts.Named(name)})
}

// Either returns one of two values.
func (d *Draft) Either(a, b Expr) Expr { return d.Add(facts.Expr{Op: facts.Either, A: a, B: b}) }

// FirstKnown returns a, or b if nothing turns out to be known of a.
func (d *Draft) FirstKnown(a, b Expr) Expr {
	if a == 0 || b == 0 {
		return max(a, b)
	}
	return d.Add(facts.Expr{Op: opFirstKnown, A: a, B: b})
}

// List returns a list of some items.
func (d *Draft) List(items ...Expr) (list Expr) {
	for _, item := range slices.Backward(items) {
		list = d.Add(facts.Expr{Op: facts.List, A: item, B: list})
	}
	return list
}

// Root returns the outermost namespace.
func (d *Draft) Root() Expr { return d.Add(facts.Expr{Op: facts.Namespace}) }

// Path returns what a name such as a.b or a<T>::b means. It starts from a value or, if that is zero, is looked up.
func (d *Draft) Path(from Expr, path symbol.Span, mode Mode) Expr {
	for word := range wordsOf(d.source, path) {
		if from == 0 {
			from = d.Word(word, mode)
		} else {
			from = d.Member(from, facts.NameOf(word.Of(d.source)))
		}
	}
	return from
}

// Namespaces returns a list of namespaces, innermost first, with those that a path such as a.b opens inside them.
func (d *Draft) Namespaces(outer Expr, path symbol.Span) Expr {
	name := d.exprs[d.exprs[outer].A].Name
	for word := range wordsOf(d.source, path) {
		name = name.Join(facts.NameOf(word.Of(d.source)))
		outer = d.Add(facts.Expr{Op: facts.List, A: d.Add(facts.Expr{Op: facts.Namespace, Name: name}), B: outer})
	}
	return outer
}

// wordsOf yields the words of a path that are not among type arguments.
func wordsOf(text []byte, path span) func(yield func(span) bool) {
	return func(yield func(span) bool) {
		for at, depth := path.Start, 0; at < path.End; at++ {
			switch c := text[at]; {
			case c == '<' || c == '[':
				depth++
			case c == '>' || c == ']':
				depth--
			case depth == 0 && (chars.IsWordByte(c) || c == '$'):
				word := span{Start: at, End: chars.SkipWord(text, at+1, path.End)}
				if at = word.End - 1; !yield(word) {
					return
				}
			}
		}
	}
}

// Field returns a member for Object. One without a name lends the object all the members of its value.
func (d *Draft) Field(name facts.Name, value Expr) Expr {
	return d.Add(facts.Expr{Op: facts.Field, Name: name, A: value})
}

// Object returns an object that has some fields. Of a large one nothing is known.
func (d *Draft) Object(fields []Expr) Expr {
	const mostFields = 256
	if len(fields) > mostFields {
		return 0
	}
	return d.Add(facts.Expr{Op: facts.Object, A: d.List(fields...)})
}
