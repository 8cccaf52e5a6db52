// Package symbol describes what a source file defines and refers to, in terms shared by every language.
package symbol

// Span is the byte range [Start, End) of a file's text.
type Span struct{ Start, End uint32 }

// Of returns the bytes of text that the span covers.
func (s Span) Of(text []byte) []byte { return text[s.Start:s.End] }

// Empty reports whether the span covers nothing.
func (s Span) Empty() bool { return s.End <= s.Start }

// Range is the numbers [First, End).
type Range struct{ First, End uint32 }

// NoParent is the Parent of a top-level definition, and the From of a reference outside every definition.
const NoParent = -1

// Definition is a named thing that a file declares.
type Definition struct {
	// Span is the whole definition, with the doc comment, decorators and modifiers in front of it.
	Span Span
	// Name is the plain name, without any qualifier.
	Name Span
	// Owner is the type or table named in the definition itself: a Go receiver's type, the A::B of C++'s
	// A::B::f, the M of Lua's M.f. It is empty when only nesting says where the definition belongs.
	Owner Span
	// Signature is the header, without the body.
	Signature Span
	// Doc is the doc comment or docstring, with its markers.
	Doc Span
	// Decorators covers the decorators, annotations or attributes.
	Decorators Span
	// Indexes says which elements of an array, or which repeats of a key, the definition stands for. It counts from 0.
	Indexes Range
	// Parent is the index of the enclosing definition, which comes earlier in the list, or NoParent.
	Parent int32
	Traits Traits
	Kind   Kind
}

// Relation says how a reference uses a name.
type Relation uint8

// The relations.
const (
	Call    Relation = iota // a call, construction or macro invocation
	Import                  // an imported module or file; Name is its path as written, without quotes
	Base                    // a base class, or an implemented interface or trait
	TypeUse                 // any other mention of a type
)

// Reference is a use of a name.
type Reference struct {
	Name Span
	// Qualifier is what stands before the name, such as the a.b of a.b.f().
	Qualifier Span
	// From is the index of the innermost enclosing definition, or NoParent.
	From     int32
	Relation Relation
}

// Table is what one file defines and refers to, each in order of its start.
type Table struct {
	Definitions []Definition
	References  []Reference
}

// Reset empties the table and keeps its memory.
func (t *Table) Reset() {
	t.Definitions, t.References = t.Definitions[:0], t.References[:0]
}

// Include appends the table of a part of the text that starts at an offset, lies inside a definition or NoParent,
// and follows all that the table holds.
func (t *Table) Include(part *Table, offset uint32, parent int32) {
	base := int32(len(t.Definitions))
	renumber := func(definition int32) int32 {
		if definition == NoParent {
			return parent
		}
		return base + definition
	}
	shift := func(spans ...*Span) {
		for _, s := range spans {
			if !s.Empty() {
				s.Start, s.End = s.Start+offset, s.End+offset
			}
		}
	}
	for _, d := range part.Definitions {
		shift(&d.Span, &d.Name, &d.Owner, &d.Signature, &d.Doc, &d.Decorators)
		d.Parent = renumber(d.Parent)
		t.Definitions = append(t.Definitions, d)
	}
	for _, r := range part.References {
		shift(&r.Name, &r.Qualifier)
		r.From = renumber(r.From)
		t.References = append(t.References, r)
	}
}

// LastPart returns the end of a definition's name that has several parts, such as the Repo of MyApp.Repo.
func LastPart(name []byte) []byte {
	for i := len(name) - 2; i >= 0; i-- {
		if c := name[i]; c == '.' || c == ':' || c == '\\' {
			return name[i+1:]
		}
	}
	return name
}
